#pragma once

#include "harness/measure/model_rates.hpp"
#include "soak/results.hpp"

#include <filesystem>

namespace clproof::soak {

/// The rates in the saved output of `soak --json`, from one host or a fleet.
class Baseline {
 public:
  /// Throws InputError for any other file.
  explicit Baseline(const std::filesystem::path& path);

  /// Gives each load that ran a floor: `fraction` of the median rate of the baseline's devices of
  /// this model. If the baseline has no such rate, the device fails, because any rate would pass.
  void set_floors(DeviceResult& device, double fraction) const;

 private:
  ModelRates rates_;
};

}  // namespace clproof::soak

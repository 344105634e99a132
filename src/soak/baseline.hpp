#pragma once

#include "soak/record.hpp"

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

// Sets a device's rates against those of others of its model.

namespace clproof {

/// The rates in a saved report of `soak`, from one host or a fleet.
class SoakBaseline {
 public:
  /// Throws InputError for any other file.
  explicit SoakBaseline(const std::filesystem::path& path);

  /// Gives each load that runs a floor: `fraction` of the median rate of the report's devices of
  /// this model. A device that the report has no such rate for fails, or the gate would be open.
  void set_floors(SoakRecord& record, double fraction) const;

 private:
  /// By model and load.
  std::map<std::pair<std::string, std::string>, std::vector<double>> rates_;
};

/// Sets `peer_rate` in each load that is slow beside the same load of these other devices.
void compare_with_peers(std::span<SoakRecord> records);

}  // namespace clproof

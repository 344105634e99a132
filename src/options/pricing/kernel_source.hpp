#pragma once

#include <clproof/pricing.hpp>

#include <cstddef>
#include <string>

#include "harness/measure/tuning.hpp"
#include "options/pricing/jobs.hpp"

namespace clproof::options {

struct PricingTuning {
  std::size_t width = 1;
  std::size_t group_size = 1;
  /// Whether kernels work on the caller's arrays. This follows from the device.
  bool in_place = false;
};

std::vector<Knob<PricingTuning>> pricing_knobs(Pricer::Job job);

/// The name of a job's benchmark and tuning, such as "pricing/greeks".
std::string workload_name(Pricer::Job job);

/// The device's default, or what is stored in `directory`.
PricingTuning pricing_tuning(const DeviceInfo& device, Pricer::Job job,
                             const std::filesystem::path& directory = {});

std::string pricing_source(Pricer::Job job, const PricingTuning& tuning);

}  // namespace clproof::options

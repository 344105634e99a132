#pragma once

#include <clproof/pricing.hpp>

#include <cstddef>
#include <string>

namespace clproof {

struct PricingTuning {
  std::size_t width = 1;
  std::size_t group_size = 1;
};

PricingTuning default_pricing_tuning(const DeviceInfo& device);

std::string pricing_source(Pricer::Job job, const PricingTuning& tuning);

}  // namespace clproof

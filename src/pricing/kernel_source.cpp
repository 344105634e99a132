#include "pricing/kernel_source.hpp"

#include "coefficients.cl.hpp"
#include "columns.cl.hpp"
#include "implied_vol.cl.hpp"
#include "market.cl.hpp"
#include "maths.cl.hpp"
#include "price.cl.hpp"
#include "pricing/bounds.hpp"
#include "runtime/specialise.hpp"

#include <algorithm>

namespace clproof {

std::vector<Knob<PricingTuning>> pricing_knobs() {
  return {{"width", &PricingTuning::width, {1, 2, 4, 8, 16}},
          {"group_size", &PricingTuning::group_size, {32, 64, 128, 256, 512}}};
}

std::string workload_name(Pricer::Job job) {
  if (job == Pricer::Job::price) return "pricing/price";
  return job == Pricer::Job::greeks ? "pricing/greeks" : "pricing/implied-vol";
}

PricingTuning pricing_tuning(const DeviceInfo& device, Pricer::Job job,
                             const std::filesystem::path& directory) {
  // On a GPU, two options share the instructions that load each constant. More spill registers.
  PricingTuning tuning{.width = job == Pricer::Job::price ? 2U : 1U, .group_size = 64};
  if (device.type == DeviceType::cpu) {
    // The polynomials are long chains, so four registers side by side repay their spills.
    const std::size_t paired = paired_lanes(device, true);
    tuning = {job != Pricer::Job::greeks && paired == 8 ? 16 : paired, 256};
  }
  tuning.in_place = device.shares_host_memory;
  return with_stored(tuning, pricing_knobs(), directory, device, workload_name(job));
}

std::string pricing_source(Pricer::Job job, const PricingTuning& tuning) {
  const auto code = [](Status status) { return static_cast<int>(status); };
  return specialise(true,
                    {{"WIDTH", tuning.width},
                     {"IN_PLACE", tuning.in_place},
                     {"GREEKS", job == Pricer::Job::greeks},
                     {"SMALLEST_AMOUNT", bounds::smallest_amount},
                     {"LARGEST_GROWTH", bounds::largest_growth},
                     {"ABSOLUTE_BOUND", bounds::absolute},
                     {"RELATIVE_BOUND", bounds::relative},
                     {"SMALLEST_RELATIVE_SPREAD", bounds::smallest_relative_spread},
                     {"LARGEST_VOL_ERROR", bounds::largest_vol_error},
                     {"OK", code(Status::ok)},
                     {"OUT_OF_RANGE", code(Status::out_of_range)},
                     {"EXPIRED", code(Status::expired)},
                     {"NO_QUOTE", code(Status::no_quote)},
                     {"BELOW_INTRINSIC", code(Status::below_intrinsic)},
                     {"ABOVE_UPPER_BOUND", code(Status::above_upper_bound)},
                     {"UNDETERMINED", code(Status::undetermined)}},
                    {coefficients_cl, maths_cl, columns_cl, market_cl,
                     job == Pricer::Job::implied_vol ? implied_vol_cl : price_cl});
}

}  // namespace clproof

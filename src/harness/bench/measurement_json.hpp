#pragma once

#include "harness/bench/runner.hpp"

#include <nlohmann/json.hpp>

// How measurements travel between processes. This is not a stored format.

namespace clproof {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RooflineCost, read_bytes, written_bytes, instructions,
                                   instruction_ceiling, from_host)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Samples, median, spread, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measurement, name, unit, cost, outcome, detail, rate, samples,
                                   ceiling, share)

}  // namespace clproof

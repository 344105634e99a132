#pragma once

#include "core/formats/json.hpp"
#include "harness/measure/accuracy.hpp"
#include "harness/measure/verdict.hpp"

#include <nlohmann/json.hpp>

namespace clproof {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Verdict, checked, wrong, set_aside, worst_ratio, worst,
                                   worst_item)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Accuracy, ulps, allowed_ulps, input)

}  // namespace clproof

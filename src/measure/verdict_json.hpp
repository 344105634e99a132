#pragma once

#include "base/optional_json.hpp"
#include "measure/accuracy.hpp"
#include "measure/verdict.hpp"

#include <nlohmann/json.hpp>

namespace clproof {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Verdict, checked, wrong, set_aside, worst_ratio, worst,
                                   worst_item)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Accuracy, ulps, allowed_ulps, input)

}  // namespace clproof

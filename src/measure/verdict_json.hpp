#pragma once

#include "measure/verdict.hpp"

#include <nlohmann/json.hpp>

namespace clproof {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Verdict, checked, wrong, set_aside, worst_ratio, worst,
                                   worst_item)

}  // namespace clproof

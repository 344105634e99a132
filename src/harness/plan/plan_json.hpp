#pragma once

#include "core/runtime/image_json.hpp"
#include "harness/plan/judge.hpp"
#include "harness/plan/plan.hpp"

// How plans travel between processes. This is not a stored format.

namespace clproof {

inline void to_json(nlohmann::json& json, const Array& array) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(array.bytes().data());
  json = {array.type(), nlohmann::json::binary({bytes, bytes + array.bytes().size()})};
}

inline void from_json(const nlohmann::json& json, Array& array) {
  array = Array(std::vector<std::uint8_t>(json.at(1).get_binary()), json.at(0));
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Expected, values, low, high, alternatives)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Layout, offset, length, stride, slack)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PlanBuffer, name, type, count, layout, initial, expected,
                                   launches_needed, use, filler, min_guard_bytes, starts_as_nan,
                                   starts_undefined, unordered, image)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Argument, kind, value, number, part_origin, part_bytes, sampler)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Range, global, local, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Launch, kernel, range, arguments)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CallArgument, kind, number, names, values, spelling)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ApiCall, function, arguments, result, errors, may_lack_memory,
                                   may_defer_error)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TestPlan, source, options, through_binary, buffers, launches,
                                   items, guarded, note, printed, calls)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FailureLocation, buffer, index, symptom)

}  // namespace clproof

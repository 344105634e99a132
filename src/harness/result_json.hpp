#pragma once

#include <clproof/error.hpp>
#include <clproof/timing.hpp>
#include "harness/result.hpp"

#include <nlohmann/json.hpp>

namespace clproof {

inline void to_json(nlohmann::json& json, ResultStatus status) { json = name_of(status); }

inline void from_json(const nlohmann::json& json, ResultStatus& status) {
  const std::optional<ResultStatus> named = status_named(json.get<std::string>());
  if (!named) throw InputError("a result has an unknown status");
  status = *named;
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Samples, median, spread, count)

}  // namespace clproof

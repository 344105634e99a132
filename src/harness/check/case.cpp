#include "harness/check/case.hpp"

#include "core/base/text.hpp"

#include <array>

namespace clproof {
namespace {

constexpr auto status_names = std::to_array<std::string_view>(
    {"pass", "fail", "crash", "timeout", "skip", "error", "flaky", "internal", "advisory"});

}  // namespace

std::string_view name_of(CaseStatus status) {
  return status_names.at(static_cast<std::size_t>(status));
}

std::optional<CaseStatus> status_named(std::string_view name) {
  return enum_named<CaseStatus>(status_names, name);
}

bool CaseResult::fails_as(const CaseResult& seen) const {
  return status == seen.failure_status() &&
         (status == CaseStatus::crash || symptom == seen.symptom);
}

}  // namespace clproof

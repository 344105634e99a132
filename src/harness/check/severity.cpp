#include "harness/check/severity.hpp"

#include <cmath>

namespace clproof {
namespace {

// Whether the failure has that aspect, and all its values pass the test.
bool has_only(const FailureProfile& profile, Aspect aspect, bool (*test)(double)) {
  const auto found = profile.aspects.find(aspect);
  if (found == profile.aspects.end()) return false;
  const ValueSet& values = found->second;
  return (values.words.empty() || test(NAN)) &&
         std::ranges::all_of(values.intervals, [&](const ValueSet::Interval& each) {
           return test(each.low) && test(each.high);
         });
}

Severity severity_of_values(const FailureProfile& profile) {
  const auto is_zero = [](double value) { return value == 0; };
  const auto is_special = [](double value) { return value == 0 || !std::isfinite(value); };
  if (has_only(profile, Aspect::expected, is_zero) && has_only(profile, Aspect::actual, is_zero))
    return Severity::sign_of_zero;
  // Only floats have an error in ULP, and an integer's zero is nothing special.
  const auto is_not_finite = [](double value) { return !std::isfinite(value); };
  for (const Aspect operand : {Aspect::x, Aspect::y, Aspect::z}) {
    if (has_only(profile, operand,
                 profile.aspects.contains(Aspect::ulp) ? +is_special : +is_not_finite))
      return Severity::special_value;
  }
  return Severity::wrong_result;
}

}  // namespace

Severity severity_of(const CaseResult& failure) {
  const ResultStatus status = failure.failure_status();
  if (status == ResultStatus::crash) return Severity::crash;
  if (status == ResultStatus::timeout) return Severity::hang;
  if (status == ResultStatus::error) return Severity::failed_call;
  const FailureProfile& profile = failure.profile;
  if (profile.has(Symptom::missing_write) || profile.has(Symptom::stray_write))
    return Severity::wrong_result;
  if (profile.has(Symptom::wrong_value)) return severity_of_values(profile);
  if (profile.has(Symptom::build_failure)) return Severity::build_failure;
  return profile.has(Symptom::wrong_code) ? Severity::wrong_error_code : Severity::wrong_result;
}

std::string_view name_of(Severity severity) {
  constexpr std::array names{"wrong result",  "crash",         "hang",       "failed call",
                             "build failure", "special value", "error code", "sign of zero"};
  return names.at(static_cast<std::size_t>(severity));
}

}  // namespace clproof

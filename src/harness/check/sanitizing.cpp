#include "harness/check/sanitizing.hpp"

#include "core/base/option_error.hpp"
#include "core/runtime/calls.hpp"

#include <algorithm>

namespace clproof {

void require_valid(const SanitizerOptions& options) {
  if (options.is_strict && !options.is_on)
    throw OptionError("", "strict", " needs the sanitizer, which is turned off");
}

// Few launches come near their timeout, and one that never ends must not take twelve of them. Some
// drivers compile in the first launch, so a build can have no more than a launch does.
Timeouts sanitizer_timeouts(double plain_launch) {
  const double limit = std::max(3 * plain_launch, 20.0);
  return {limit, limit};
}

Sanitization sanitization_after(const Fault& fault) {
  const bool timed_out = fault.kind == Fault::Kind::timeout;
  return {.obstacle = fault.detail + (timed_out ? "; a longer timeout may do" : ""),
          .has_unplaced_error = fault.stage == JobStage::placing_error};
}

BuildComparison comparison_after(const Fault& fault, const OtherBuild& other) {
  using enum BuildComparison::Outcome;
  // The other build has then run to its end, though another device may simply be faster.
  const bool is_tested_launch =
      fault.stage == JobStage::none &&
      (fault.phase == Phase::first_launch || fault.phase == Phase::launch);
  const bool has_hung = fault.kind == Fault::Kind::timeout && !other.is_on_reference_device;
  // On a GPU, a crash is a failed launch. But an optimised build may rightly need more registers.
  const bool has_crashed = fault.kind == Fault::Kind::crash ||
                           (fault.kind == Fault::Kind::api_error && !is_shortage(fault.code) &&
                            fault.code != CL_INVALID_WORK_GROUP_SIZE);
  if (is_tested_launch && (has_crashed || has_hung)) return {differs};
  return {inconclusive,
          "builds could not be compared: " + fault.detail + "; check the kernel on another driver"};
}

Sanitization no_sanitization() {
  return {.obstacle = "the sanitizer was turned off", .is_wanted = false};
}

CaseResult with_sanitization(CaseResult plain, Sanitization found, bool is_strict) {
  // Every symptom joins the profile, so that an expectation of one does not excuse another.
  const auto fail = [&](std::string_view symptom, std::string detail) {
    plain.profile.add(Aspect::symptom, symptom);
    if (!is_pass(plain.status)) return;
    plain.status = ResultStatus::fail;
    plain.detail = std::move(detail);
    plain.symptom = sanitizer_group;
  };
  if (is_pass(plain.status) || is_failure(plain.status)) {
    for (const Finding& finding : found.findings) {
      if (!finding.is_note || is_strict) fail(name_of(finding.kind), summary_of(finding));
    }
    if (found.has_unplaced_error) fail("unplaced-error", found.obstacle);
  }
  if (is_pass(plain.status) && !found.unverified_outputs.empty()) {
    fail("unverified-output",
         found.unverified_outputs[0] +
             " is written and never read, so it is an output that nothing verifies; give it "
             "'expect', output = true or scratch = true");
  }
  if (is_pass(plain.status) && is_strict && !found.is_complete())
    fail("unsanitized", "a strict check needs the sanitizer: " + found.obstacle);
  plain.sanitization = std::move(found);
  return plain;
}

}  // namespace clproof

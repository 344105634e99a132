#include "common/check_settings.hpp"

#include "core/runtime/pipeline.hpp"

#include <algorithm>

namespace clproof {

RunSettings check_settings(const DeviceFlags& flags) {
  // Each process holds a context, which on a GPU takes hundreds of megabytes.
  constexpr std::size_t most_jobs = 16;
  return {.worker_command = worker_command(),
          .flags = flags.build.flags,
          .passes = flags.passes,
          .jobs = flags.timing ? 1 : std::min(host_threads(), most_jobs)};
}

Exit exit_for(CheckOutcome outcome) {
  switch (outcome) {
    case CheckOutcome::failed:
      return Exit::device_wrong;
    case CheckOutcome::incomplete:
      return Exit::internal;
    case CheckOutcome::all_skipped:
      return Exit::unavailable;
    case CheckOutcome::no_cases:
      return Exit::bad_input;
    default:
      return Exit::done;
  }
}

Json json_of(const CaseResult& result, const Expectations& expectations, const DeviceInfo& device) {
  Json json{{"name", result.name}, {"status", name_of(result.status)}, {"seconds", result.seconds}};
  if (!result.detail.empty()) json["detail"] = result.detail;
  if (const std::optional<Accuracy>& accuracy = result.accuracy) {
    json["max_ulp"] = accuracy->ulps;
    if (accuracy->allowed_ulps) json["allowed_ulp"] = *accuracy->allowed_ulps;
    json["worst_input"] = accuracy->input;
  }
  if (!result.build_log.empty()) json["build_log"] = result.build_log;
  if (is_failure(result.status)) json["profile"] = nlohmann::json(result.profile);
  if (const auto excess = excess_over_known(result, device, expectations))
    json["beyond_known"] = *excess;
  if (expectations.excuses(result, device)) json["expected"] = true;
  if (result.status == CaseStatus::flaky) json["first_status"] = name_of(result.first_status);
  if (const auto known = known_faults().note_on(result, device)) json["known"] = *known;
  if (expectations.is_unexpected_pass(result, device)) json["unexpected_pass"] = true;
  return json;
}

Json json_of(const FailureGroup& group, const GroupedResults& run) {
  const CaseResult& first = run.results[group.members[0]];
  Json json{{"status", name_of(first.status)}, {"detail", first.detail}};
  for (const std::size_t member : group.members) json["cases"].push_back(run.results[member].name);
  if (group.expected) json["expected"] = true;
  if (group.known) json["known"] = *group.known;
  if (group.beyond_known) json["beyond_known"] = *group.beyond_known;
  if (group.passed_over) json["not_reduced"] = true;
  if (group.cured_by_opt_disable) json["cured_by_opt_disable"] = *group.cured_by_opt_disable;
  if (group.reproducer) {
    json["reproducer"] = group.reproducer->folder;
    json["kernel_lines"] = group.reproducer->kernel_lines;
    json["reproducer_compiled"] = group.reproducer->compiled;
  }
  return json;
}

}  // namespace clproof

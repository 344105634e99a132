#include "report/printers/json.hpp"

#include "core/base/text.hpp"
#include "harness/check/severity.hpp"
#include "harness/plan/plan_json.hpp"

namespace clproof::report {
namespace {

std::size_t last_device(const Json& report) { return report.at("devices").size() - 1; }

Json settings_json(const Macros& macros, const Tunable& tunable) {
  Json json = Json::object();
  for (const Parameter& parameter : tunable.space.parameters()) {
    const std::string& text = macros.at(parameter.name);
    const bool is_number = parse_number<double>(text) && Json::accept(text);
    json[parameter.name] = is_number ? parse_json<Json>(text) : Json(text);
  }
  return json;
}

void add_samples(Json& json, const Samples& samples) {
  json["seconds"] = samples.median;
  json["spread"] = samples.spread;
  json["samples"] = samples.count;
}

Json step_json(const WorkItemStep& step) {
  Json json{{"action", step.action}, {"work_item", step.work_item}};
  for (const SourceLine& place : step.stack) {
    json["stack"].push_back({{"file", place.file},
                             {"line", place.line},
                             {"function", place.function},
                             {"text", place.text}});
  }
  return json;
}

Json finding_json(const Finding& finding) {
  Json json{{"kind", name_of(finding.kind)},       {"severity", finding.severity()},
            {"file", finding.step.place().file},   {"line", finding.step.place().line},
            {"work_item", finding.step.work_item}, {"message", finding.message}};
  if (finding.other) json["other_line"] = finding.other->place().line;
  json["steps"].push_back(step_json(finding.step));
  if (finding.other) json["steps"].push_back(step_json(*finding.other));
  return json;
}

void add_findings(Json& json, const std::optional<Sanitization>& found,
                  const std::optional<Blame>& blame) {
  if (!found) return;
  json["findings"] = Json::array();
  for (const Finding& finding : found->findings) json["findings"].push_back(finding_json(finding));
  json["sanitized"] = found->is_complete();
  if (!found->is_complete()) json["obstacle"] = found->obstacle;
  if (found->seconds > 0) json["sanitizer_seconds"] = found->seconds;
  if (!blame) return;
  json["blame"] = name_of(blame->party);
  json["blame_reason"] = blame->reason;
}

}  // namespace

Json json_of(const CaseResult& result) {
  Json json{{"name", result.name}, {"status", name_of(result.status)}, {"seconds", result.seconds}};
  if (!result.detail.empty()) json["detail"] = result.detail;
  if (const std::optional<Accuracy>& accuracy = result.accuracy) {
    json["max_ulp"] = accuracy->ulps;
    if (const std::optional<double> allowed = accuracy->allowed_ulps)
      json["allowed_ulp"] = *allowed;
    json["worst_input"] = accuracy->input;
  }
  if (!result.build_log.empty()) json["build_log"] = result.build_log;
  if (is_failure(result.status)) json["profile"] = nlohmann::json(result.profile);
  if (!result.rule.empty()) json["rule"] = result.rule;
  if (result.change != CaseChange::none) json["change"] = name_of(result.change);
  if (result.change == CaseChange::worse) json["how_worse"] = result.how_worse;
  if (result.beyond_known) json["beyond_known"] = *result.beyond_known;
  if (result.expected) json["expected"] = true;
  if (result.status == ResultStatus::flaky) json["first_status"] = name_of(result.first_status);
  if (result.known) json["known"] = *result.known;
  if (result.unexpected_pass) json["unexpected_pass"] = true;
  add_findings(json, result.sanitization, result.blame);
  return json;
}

Json json_of(const FailureGroup& group, const GroupedResults& run) {
  const CaseResult& first = run.first_of(group);
  Json json{{"status", name_of(first.status)}, {"detail", first.detail}};
  for (const std::size_t member : group.members) json["cases"].push_back(run.results[member].name);
  if (!first.sanitization) json["kind"] = name_of(severity_of(first));
  if (!first.rule.empty()) json["rule"] = first.rule;
  if (first.change != CaseChange::none) json["change"] = name_of(first.change);
  if (first.expected) json["expected"] = true;
  if (first.known) json["known"] = *first.known;
  if (first.beyond_known) json["beyond_known"] = *first.beyond_known;
  if (group.passed_over) json["not_reduced"] = true;
  if (group.cured_by_opt_disable) json["cured_by_opt_disable"] = *group.cured_by_opt_disable;
  if (group.reproducer) {
    json["reproducer"] = group.reproducer->folder;
    json["kernel_lines"] = group.reproducer->kernel_lines;
    json["reproducer_compiled"] = group.reproducer->compiled;
  }
  return json;
}

Json json_of(const Measurement& measurement) {
  Json json{{"name", measurement.name}, {"status", name_of(measurement.status)}};
  if (!measurement.detail.empty()) json["detail"] = measurement.detail;
  if (!measurement.passed()) return json;
  json["unit"] = measurement.unit;
  json["per_second"] = measurement.rate;
  add_samples(json, measurement.samples);
  if (!measurement.ceiling.empty()) {
    json["ceiling"] = measurement.ceiling;
    json["share"] = measurement.share;
  }
  if (!measurement.is_users) return json;
  const double bytes = measurement.bytes_per_second();
  const double flops = measurement.flops_per_second();
  if (bytes > 0) json["bytes_per_second"] = bytes;
  if (flops > 0) json["flops_per_second"] = flops;
  if (bytes > 0 && flops > 0) json["flops_per_byte"] = flops / bytes;
  return json;
}

void add_json(Json& report, const CheckResults& run, bool timing) {
  const std::size_t device = last_device(report);
  const std::size_t first_fault = report["faults"].size();
  for (const FailureGroup& group : run.groups)
    report["faults"].emplace_back(json_of(group, run))["device"] = device;
  for (std::size_t index = 0; index < run.results.size(); ++index) {
    const CaseResult& result = run.results[index];
    Json& json = report["cases"].emplace_back(json_of(result));
    json["device"] = device;
    if (timing && result.average_ns > 0) {
      json["average_ns"] = result.average_ns;
      json["best_ns"] = result.best_ns;
    }
    if (const FailureGroup* group = run.group_of(index)) {
      json["fault"] = first_fault + (group - run.groups.data());
      if (group->reproducer) json["reproducer"] = group->reproducer->folder;
    }
  }
}

void add_json(Json& report, const BenchResults& run, const EarlierRates* earlier) {
  const std::size_t device = last_device(report);
  if (run.event_times_wrong) report["devices"].back()["event_times_wrong"] = true;
  for (const Measurement& measurement : run.measurements) {
    Json& json = report["benchmarks"].emplace_back(json_of(measurement));
    json["device"] = device;
    if (earlier == nullptr) continue;
    if (const std::optional<RateChange> found = earlier->compare(measurement)) {
      json["change"] = name_of(found->change);
      json["ratio"] = found->ratio;
    }
  }
}

void add_json(Json& report, const TuneResults& run, const Tunable& tunable) {
  Json json{{"name", tunable.name},
            {"device", last_device(report)},
            {"status", name_of(run.status)},
            {"space", tunable.space.points().size()},
            {"resumed", run.resumed}};
  if (run.best) {
    json["best"] = settings_json(run.candidates[*run.best].macros, tunable);
    json["seconds"] = run.candidates[*run.best].samples.median;
    add_findings(json, run.candidates[*run.best].sanitization, {});
  }
  if (run.speed_up) json["speed_up"] = *run.speed_up;
  if (!run.detail.empty()) json["detail"] = run.detail;
  json["candidates"] = Json::array();
  for (const Candidate& candidate : run.candidates) {
    Json& entry =
        json["candidates"].emplace_back(Json{{"settings", settings_json(candidate.macros, tunable)},
                                             {"status", name_of(candidate.status)}});
    if (candidate.passed())
      add_samples(entry, candidate.samples);
    else
      entry["rejected"] = candidate.detail;
    add_findings(entry, candidate.sanitization, candidate.blame);
  }
  report["workloads"].push_back(json);
}

}  // namespace clproof::report

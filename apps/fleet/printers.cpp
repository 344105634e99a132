#include "member.hpp"

#include "core/base/text.hpp"
#include "core/runtime/identity.hpp"
#include "harness/device_report.hpp"
#include "harness/measure/units.hpp"
#include "report/printers/json.hpp"
#include "report/printers/junit.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof::fleet {
namespace {

std::string detail_with_hint(const Fault& fault) {
  const bool may_be_busy = fault.kind == Fault::Kind::timeout && fault.phase != Phase::host;
  return fault.detail + (may_be_busy ? "; if the work is that long, raise --timeout" : "");
}

std::string line_on(const Member& member, const std::string& text) {
  return fmt::format("{}: {}\n", label_of(member), printable(text));
}

// `first` is a CaseResult or a Measurement.
template <class Result>
std::string failures_line(const Member& member, std::size_t failed, std::size_t total,
                          const Result& first) {
  return line_on(
      member, fmt::format("{} of {} wrong, first {}: {}", failed, total, first.name, first.detail));
}

std::string success_line(const Member& member, const Tally& counts, bool quiet, bool interrupted) {
  if (quiet || !member.is_healthy()) return "";
  if (counts.passed + counts.advisory + counts.expected == 0) return line_on(member, "ran nothing");
  return line_on(member, interrupted ? "ok so far" : "ok");
}

}  // namespace

std::string label_of(const Member& member) {
  return member.device ? device_label(*member.device, member.rank)
                       : printable(fmt::format("{}, rank {}", member.host, member.rank));
}

std::string fault_line(const Member& member) {
  if (!member.fault) return "";
  return fmt::format("{}: {}: {}", label_of(member), name_of(member.fault->kind),
                     printable(detail_with_hint(*member.fault)));
}

std::string check_text(const Member& member, bool quiet, bool interrupted) {
  if (!member.checked) return "";
  const std::vector<CaseResult>& results = member.checked->results;
  const Tally counts = member.checked->tally();
  std::string text;
  for (const CaseResult& result : results) {
    if (result.unexpected_pass) text += line_on(member, "unexpected pass of " + result.name);
  }
  const auto advisory = std::find_if(results.begin(), results.end(), [](const CaseResult& each) {
    return each.status == ResultStatus::advisory;
  });
  if (advisory != results.end())
    text += line_on(member, fmt::format("{} advisory, first {}: {}", counts.advisory,
                                        advisory->name, advisory->detail));
  const auto wrong = std::find_if(results.begin(), results.end(), [](const CaseResult& each) {
    return each.is_unexpected_failure();
  });
  if (wrong == results.end()) return text + success_line(member, counts, quiet, interrupted);
  text += failures_line(member, counts.failed, results.size(), *wrong);
  if (const std::optional<std::string>& beyond = wrong->beyond_known)
    text += "  Not the known failure: " + printable(*beyond) + '\n';
  return text;
}

std::string bench_text(const Member& member, bool quiet) {
  const std::vector<Measurement>& all = member.measured.measurements;
  const Tally counts = member.measured.tally();
  const auto wrong = std::find_if(all.begin(), all.end(),
                                  [](const Measurement& each) { return is_failure(each.status); });
  return wrong == all.end() ? success_line(member, counts, quiet, false)
                            : failures_line(member, counts.failed, all.size(), *wrong);
}

std::string reproducers_text(const Member& member) {
  if (!member.checked) return "";
  const GroupedResults& run = *member.checked;
  std::string text;
  for (const FailureGroup& group : run.groups) {
    const CaseResult& first = run.first_of(group);
    if (first.expected || group.passed_over) continue;
    text += line_on(member, group.reproducer ? fmt::format("the reproducer of {} is {}", first.name,
                                                           group.reproducer->folder.string())
                                             : first.name + " has no reproducer");
  }
  return text;
}

std::string slowness_text(const Member& member) {
  std::string text;
  for (const Measurement& each : member.measured.measurements) {
    if (!member.peer_rates.contains(each.name)) continue;
    text += line_on(member, fmt::format("slow at {}: {}, where others of its model reach {}",
                                        each.name, format_rate(each.rate, each.unit),
                                        format_amount(member.peer_rates.at(each.name))));
  }
  return text;
}

Json rank_json(const Member& member) {
  Json json{{"rank", member.rank}, {"host", member.host}};
  if (member.device) json["device"] = json_of(*member.device);
  if (member.checked) {
    const GroupedResults& run = *member.checked;
    json.update({{"cases", Json::array()}, {"faults", Json::array()}});
    for (const CaseResult& result : run.results) json["cases"].push_back(report::json_of(result));
    for (const FailureGroup& group : run.groups)
      json["faults"].push_back(report::json_of(group, run));
  }
  for (const Measurement& each : member.measured.measurements) {
    json["benchmarks"].push_back(report::json_of(each));
    if (member.peer_rates.contains(each.name)) json["benchmarks"].back()["slow"] = true;
  }
  if (member.pieces) json["pieces"] = *member.pieces;
  if (const std::optional<Fault>& fault = member.fault)
    json.update({{"fault", name_of(fault->kind)}, {"detail", detail_with_hint(*fault)}});
  return json;
}

std::string junit_of(const std::vector<Member>& members, bool interrupted) {
  std::vector<JunitSuite> suites;
  for (const Member& member : members) {
    JunitSuite& suite = suites.emplace_back(JunitSuite{rank_key(member.rank), member.device});
    if (member.checked) suite.cases = report::junit_cases(*member.checked, interrupted);
    if (member.fault)
      suite.cases.push_back({"clproof/rank", 0, JunitCase::Outcome::error, fault_line(member)});
  }
  return junit_xml("check", suites);
}

}  // namespace clproof::fleet

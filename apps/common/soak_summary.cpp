#include "common/soak_summary.hpp"

#include <clproof/table.hpp>
#include "base/text.hpp"
#include "common/fault_exit.hpp"
#include "measure/units.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clproof {
namespace {

Json json_of(const SoakTime& moment) {
  return {{"seconds", moment.seconds}, {"time", moment.timestamp()}};
}

// Words are text, because many readers of JSON lose the low bits of a large number.
Json json_of(const SoakError& error, const std::string& load) {
  const Finding& finding = error.finding;
  Json json{{"load", load}, {"kind", name_of(finding.kind)}, {"pass", finding.pass}};
  json.update(json_of(error.when));
  for (const auto& [key, place] : {std::pair{"address", finding.address},
                                   {"other_address", finding.other_address},
                                   {"work_item", finding.work_item},
                                   {"lane", finding.lane}}) {
    if (place) json[key] = *place;
  }
  if (finding.expected != finding.actual) {
    json["expected"] = word_text(finding, finding.expected);
    json["actual"] = word_text(finding, finding.actual);
    json["bits"] = word_text(finding, finding.expected ^ finding.actual);
  }
  json.update({{"wrong_words", finding.wrong_words},
               {"retries", Finding::retries},
               {"repeats", finding.repeats},
               {"repeats_elsewhere", finding.repeats_elsewhere},
               {"wrong_passes", finding.times},
               {"detail", describe(finding)}});
  return json;
}

Json json_of(const LoadRecord& load) {
  const char* status = load.passes == 0 ? "skip" : "pass";
  Json json{{"name", load.name},
            {"status", load.failures().empty() ? status : "fail"},
            {"unit", load.unit},
            {"passes", load.passes},
            {"wrong_passes", load.wrong_passes}};
  if (!load.skip_reason.empty()) json["detail"] = load.skip_reason;
  if (load.rates.samples().empty()) return json;
  json["per_second"] = load.rates.sustained();
  if (load.floor) json["floor"] = *load.floor;
  if (load.peer_rate) json["slow"] = true;
  if (const std::optional<Slowdown> slowdown = load.rates.slowdown()) {
    json["slowdown"] = {{"ratio", slowdown->ratio}, {"from_seconds", slowdown->from_seconds}};
    if (slowdown->to_seconds) json["slowdown"]["to_seconds"] = *slowdown->to_seconds;
  }
  for (const RateSample& sample : load.rates.samples())
    json["samples"].push_back({{"seconds", sample.seconds}, {"per_second", sample.rate}});
  return json;
}

Json json_of(const SoakRecord& record, std::size_t device) {
  Json json{{"device", device}};
  if (record.rank) json["rank"] = *record.rank;
  json.update({{"passed", record.finished && record.failures().empty()},
               {"seconds", record.seconds},
               {"memory_bytes", record.covered_bytes},
               {"failures", record.failures()},
               {"warnings", record.warnings()},
               {"errors", Json::array()}});
  for (const LoadRecord& load : record.loads) {
    for (const SoakError& error : load.errors) json["errors"].push_back(json_of(error, load.name));
    if (const std::optional<Stoppage>& stoppage = load.stoppage) {
      Json error{{"load", load.name}, {"kind", name_of(stoppage->fault.kind)}};
      error.update(json_of(stoppage->when));
      error["detail"] = stoppage->fault.detail;
      json["errors"].push_back(error);
    }
    json["loads"].push_back(json_of(load));
  }
  return json;
}

std::string rates_over_time(const RateHistory& rates) {
  const std::size_t parts = std::min<std::size_t>(rates.samples().size(), 10);
  std::vector<double> medians;
  for (std::size_t part = 0; part < parts; ++part) medians.push_back(rates.median(part, parts));
  const double best = *std::max_element(medians.begin(), medians.end());
  for (double& median : medians) median *= 100 / best;
  return fmt::format("{:3.0f}", fmt::join(medians, " "));
}

std::string load_table(const SoakRecord& record) {
  Table table({"Load", "Passes", "Wrong", "Rate", "From start to end, % of its best"});
  std::string notes;
  for (const LoadRecord& load : record.loads) {
    if (!load.skip_reason.empty())
      notes += fmt::format("Skipped {}: {}\n", load.name, load.skip_reason);
    if (load.passes == 0) continue;
    const bool timed = !load.rates.samples().empty();
    table.add_row({load.name, std::to_string(load.passes), std::to_string(load.wrong_passes),
                   timed ? format_rate(load.rates.sustained(), load.unit) : "",
                   timed ? rates_over_time(load.rates) : ""});
  }
  if (record.covered_bytes > 0) {
    const auto bytes = static_cast<double>(record.covered_bytes);
    notes += fmt::format("Covered {:.2f} GiB, {:.0f}% of its memory\n", bytes / 0x1p30,
                         100 * bytes / static_cast<double>(record.device.global_memory_bytes));
  }
  return table.text() + notes;
}

Exit exit_of(const SoakRecord& record) {
  const Stoppage* stoppage = record.stoppage();
  // With a wrong result too, the device is at fault whatever stopped it.
  if (stoppage != nullptr && record.failures().size() == 1) return exit_for(stoppage->fault);
  return record.failures().empty() ? Exit::done : Exit::device_wrong;
}

}  // namespace

Exit summarise_soak(const SoakOutcome& outcome, Report& report) {
  report.json["devices"] = report.json["soaks"] = Json::array();
  Exit code = outcome.absences.empty() ? Exit::done : Exit::unavailable;
  std::string lines;
  std::size_t failed = 0;
  std::uint64_t passes = 0;
  double seconds = 0;
  for (const SoakRecord& record : outcome.records) {
    report.json["soaks"].push_back(json_of(record, report.json["devices"].size()));
    report.json["devices"].push_back(json_of(record.device));
    // A fleet may have thousands.
    if (!record.rank || !record.failures().empty() || !record.warnings().empty()) {
      report.chat(fmt::format("Device: {}\n  {}\n{}\n", printable(record.device.name),
                              whereabouts(record.device), load_table(record)));
    }
    const auto add_lines = [&](std::string_view word, const std::vector<std::string>& entries) {
      if (!entries.empty())
        lines += fmt::format("{} {}\n  {}\n", word, record.label(), fmt::join(entries, "\n  "));
    };
    add_lines("Failed:", record.failures());
    add_lines("Warning:", record.warnings());
    failed += record.failures().empty() ? 0 : 1;
    code = worse_of(code, exit_of(record));
    for (const LoadRecord& load : record.loads) passes += load.passes;
    seconds = std::max(seconds, record.seconds);
  }
  for (const std::string& line : outcome.absences) lines += "Failed: " + printable(line) + '\n';
  if (!outcome.absences.empty()) report.json["absences"] = outcome.absences;
  for (const HostCount& count : outcome.hosts) {
    Json& json =
        report.json["hosts"].emplace_back(Json{{"host", count.host}, {"devices", count.found}});
    if (count.expected) json["expected_devices"] = *count.expected;
    if (count.passed()) continue;
    lines += "Failed: " + count.text() + '\n';
    code = worse_of(code, Exit::unavailable);
  }
  const char* word = code == Exit::done ? "Passed!" : "Failed:";
  report.say(fmt::format(
      "{}{} {} of {} sound, after {} verified pass{} in {:.1f} s.\n", lines,
      outcome.interrupted ? "Interrupted:" : word, outcome.records.size() - failed,
      count_of(outcome.records.size(), "device"), passes, passes == 1 ? "" : "es", seconds));
  if (outcome.interrupted) report.json["interrupted"] = true;
  report.json["passed"] = code == Exit::done && !outcome.interrupted;
  return code;
}

}  // namespace clproof

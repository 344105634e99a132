#include "common/soak_summary.hpp"

#include <clproof/table.hpp>
#include "common/exit_codes.hpp"
#include "common/measurements.hpp"
#include "core/base/text.hpp"
#include "harness/measure/units.hpp"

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
  if (load.stall)
    json["stall"] = {{"from_seconds", load.stall->from_seconds}, {"seconds", load.stall->seconds}};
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
  const bool any_verified = std::any_of(record.loads.begin(), record.loads.end(),
                                        [](const LoadRecord& load) { return load.passes > 0; });
  json.update({{"passed", record.finished && any_verified && record.failures().empty()},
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
  medians.reserve(parts);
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

// A fleet may have thousands of devices, so it gets one table for all.
std::string model_table(const std::vector<SoakRecord>& records) {
  RateRanges ranges("Load");
  for (const SoakRecord& record : records) {
    for (const LoadRecord& load : record.loads) {
      if (!load.rates.samples().empty())
        ranges.add(record.device.name, load.name, load.rates.sustained(), load.unit);
    }
  }
  return ranges.text();
}

std::string tables_of(const std::vector<SoakRecord>& records) {
  std::string text;
  std::uint64_t passes = 0;
  double seconds = 0;
  for (const SoakRecord& record : records) {
    if (!record.rank || !record.failures().empty() || !record.warnings().empty()) {
      text += fmt::format("Device: {}\n  {}\n{}\n", printable(record.device.name),
                          whereabouts(record.device), load_table(record));
    }
    for (const LoadRecord& load : record.loads) passes += load.passes;
    seconds = std::max(seconds, record.seconds);
  }
  if (!records.empty() && records[0].rank) text += model_table(records);
  return text + fmt::format("Compared {} pass{} on {}, in {:.1f} s.\n", passes,
                            passes == 1 ? "" : "es", count_of(records.size(), "device"), seconds);
}

std::string entry(std::string_view word, const SoakRecord& record,
                  const std::vector<std::string>& lines) {
  if (lines.empty()) return "";
  return fmt::format("{}: {}\n  {}\n", word, record.label(), fmt::join(lines, "\n  "));
}

Exit exit_of(const SoakRecord& record) {
  const Stoppage* stoppage = record.stoppage();
  // With a wrong result too, the device is at fault whatever stopped it.
  if (stoppage != nullptr && record.failures().size() == 1) return exit_for(stoppage->fault);
  return record.failures().empty() ? Exit::done : Exit::device_wrong;
}

}  // namespace

Exit exit_of(const SoakOutcome& outcome) {
  Exit code = outcome.is_sound() ? Exit::done : Exit::unavailable;
  for (const Fault& absence : outcome.absences) code = worse_of(code, exit_for(absence));
  for (const SoakRecord& record : outcome.records) code = worse_of(code, exit_of(record));
  return code;
}

void summarise_soak(const SoakOutcome& outcome, Report& report) {
  Json& json = report.json;
  json["devices"] = Json::array();
  json["soaks"] = Json::array();
  std::string warnings;
  std::string failures;
  for (const SoakRecord& record : outcome.records) {
    json["soaks"].push_back(json_of(record, json["devices"].size()));
    json["devices"].push_back(json_of(record.device));
    warnings += entry("Warning", record, record.warnings());
    failures += entry(record.is_at_fault() ? "Failed" : "Not tested", record, record.failures());
  }
  for (const Fault& absence : outcome.absences) {
    json["absences"].push_back(absence.detail);
    failures += "Failed: " + printable(absence.detail) + '\n';
  }
  for (const HostCount& count : outcome.hosts) {
    json["hosts"].push_back({{"host", count.host}, {"devices", count.found}});
    if (count.expected) json["hosts"].back()["expected_devices"] = *count.expected;
    if (!count.passed()) failures += "Failed: " + count.text() + '\n';
  }
  if (outcome.interrupted) json["interrupted"] = true;
  json["passed"] = outcome.passed();
  report.info(tables_of(outcome.records));
  report.print(warnings + failures + (outcome.passed() ? "Passed!\n" : "") +
               (outcome.interrupted ? "Interrupted before its time was up.\n" : ""));
}

}  // namespace clproof

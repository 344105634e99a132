#include "report/printers/soak.hpp"

#include <clproof/table.hpp>
#include "core/base/lists.hpp"
#include "core/base/text.hpp"
#include "core/formats/junit_xml.hpp"
#include "harness/device_report.hpp"
#include "harness/measure/units.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clproof::report {
namespace {

// The rate in each tenth of the run, as a percentage of the best of them.
std::string rates_over_time(const soak::RateHistory& history) {
  std::vector<double> medians(std::min<std::size_t>(history.samples().size(), 10));
  for (std::size_t part = 0; part < medians.size(); ++part)
    medians[part] = history.median(part, medians.size());
  const double best = *std::max_element(medians.begin(), medians.end());
  for (double& median : medians) median *= 100 / best;
  return fmt::format("{:3.0f}", fmt::join(medians, " "));
}

std::string load_table(const soak::DeviceResult& device) {
  Table table({"Load", "Passes", "Wrong", "Rate", "From start to end, % of its best"});
  std::string notes;
  for (const soak::LoadResult& load : device.loads) {
    if (!load.skip_reason.empty())
      notes += fmt::format("Skipped {}: {}\n", load.name, load.skip_reason);
    if (load.passes == 0) continue;
    const std::optional<double> rate = load.rate();
    table.add_row({load.name, std::to_string(load.passes), std::to_string(load.wrong_passes),
                   rate ? format_rate(*rate, load.unit) : "",
                   rate ? rates_over_time(load.history) : ""});
  }
  if (device.covered_bytes > 0) {
    const auto bytes = static_cast<double>(device.covered_bytes);
    notes += fmt::format("Covered {:.2f} GiB, {:.0f}% of its memory\n", bytes / 0x1p30,
                         100 * bytes / static_cast<double>(device.info.global_memory_bytes));
  }
  return table.text() + notes;
}

// A fleet may have thousands of devices, so those without problems share one table.
std::string soak_tables(const soak::SoakResults& run) {
  const bool is_fleet = !run.devices.empty() && run.devices[0].rank.has_value();
  std::string text;
  std::uint64_t passes = 0;
  double seconds = 0;
  for (const soak::DeviceResult& device : run.devices) {
    if (!is_fleet || !device.failures().empty() || !device.warnings().empty()) {
      text += fmt::format("Device: {}\n  {}\n{}\n", printable(device.info.name),
                          location_line(device.info), load_table(device));
    }
    for (const soak::LoadResult& load : device.loads) passes += load.passes;
    seconds = std::max(seconds, device.seconds);
  }
  if (is_fleet) text += rate_ranges_text(run.rates(), "Load");
  return text + fmt::format("Compared {} pass{} on {}, in {:.1f} s.\n", passes,
                            passes == 1 ? "" : "es", count_of(run.devices.size(), "device"),
                            seconds);
}

std::string device_problems(std::string_view heading, const soak::DeviceResult& device,
                            const std::vector<std::string>& lines) {
  if (lines.empty()) return "";
  return fmt::format("{}: {}\n  {}\n", heading, device.label(), fmt::join(lines, "\n  "));
}

void add_time(Json& json, const soak::EventTime& when) {
  json.update({{"seconds", when.seconds}, {"time", when.timestamp()}});
}

// Words are text, because many readers of JSON lose the low bits of a large number.
Json error_json(const soak::TimedFinding& error, const std::string& load) {
  const soak::Finding& finding = error.finding;
  Json json{{"load", load}, {"kind", name_of(finding.kind)}, {"pass", finding.pass}};
  add_time(json, error.when);
  for (const auto& [key, location] : {std::pair{"address", finding.address},
                                      {"other_address", finding.other_address},
                                      {"work_item", finding.work_item},
                                      {"lane", finding.lane}}) {
    if (location) json[key] = *location;
  }
  if (finding.expected != finding.actual) {
    json["expected"] = word_text(finding, finding.expected);
    json["actual"] = word_text(finding, finding.actual);
    json["bits"] = word_text(finding, finding.expected ^ finding.actual);
  }
  json.update({{"wrong_words", finding.wrong_words},
               {"retries", soak::Finding::retries},
               {"repeats", finding.repeats},
               {"repeats_elsewhere", finding.repeats_elsewhere},
               {"wrong_passes", finding.wrong_passes},
               {"detail", describe(finding)}});
  return json;
}

Json error_json(const soak::TimedFault& error, const std::string& load) {
  Json json{{"load", load}, {"kind", name_of(error.fault.kind)}};
  add_time(json, error.when);
  json["detail"] = error.fault.detail;
  return json;
}

Json load_json(const soak::LoadResult& load) {
  // The kind of a fault is in "errors".
  Json json{{"name", load.name},
            {"status", name_of(load.ending ? ResultStatus::fail : load.status())},
            {"unit", load.unit},
            {"passes", load.passes},
            {"wrong_passes", load.wrong_passes}};
  if (!load.skip_reason.empty()) json["detail"] = load.skip_reason;
  const std::optional<double> rate = load.rate();
  if (!rate) return json;
  json["per_second"] = *rate;
  if (load.floor) json["floor"] = *load.floor;
  if (const std::optional<soak::Stall>& stall = load.longest_stall)
    json["stall"] = {{"from_seconds", stall->from_seconds}, {"seconds", stall->seconds}};
  if (load.peer_rate) json["slow"] = true;
  if (const std::optional<soak::Slowdown> slowdown = load.history.slowdown()) {
    json["slowdown"] = {{"ratio", slowdown->ratio}, {"from_seconds", slowdown->from_seconds}};
    if (slowdown->to_seconds) json["slowdown"]["to_seconds"] = *slowdown->to_seconds;
  }
  for (const soak::RateSample& sample : load.history.samples())
    json["samples"].push_back({{"seconds", sample.seconds}, {"per_second", sample.rate}});
  return json;
}

Json soak_json(const soak::DeviceResult& device, std::size_t index) {
  Json json{{"device", index}};
  if (device.rank) json["rank"] = *device.rank;
  json.update({{"passed", device.passed()},
               {"seconds", device.seconds},
               {"memory_bytes", device.covered_bytes},
               {"failures", device.failures()},
               {"warnings", device.warnings()},
               {"errors", Json::array()}});
  for (const soak::LoadResult& load : device.loads) {
    for (const soak::TimedFinding& error : load.errors)
      json["errors"].push_back(error_json(error, load.name));
    if (const std::optional<soak::TimedFault> ending = load.ending)
      json["errors"].push_back(error_json(*ending, load.name));
    json["loads"].push_back(load_json(load));
  }
  return json;
}

JunitCase load_case(const soak::LoadResult& load, double seconds) {
  using enum JunitCase::Outcome;
  JunitCase test{"soak/" + load.name, seconds};
  if (const std::vector<std::string> lines = load.failures(); !lines.empty()) {
    test.outcome = load.ending && load.errors.empty() ? error : failure;
    test.message = lines.front();
    test.remarks.assign(lines.begin() + 1, lines.end());
  } else if (load.status() == ResultStatus::skip) {
    test.outcome = skipped;
    test.message = load.skip_reason.empty() ? "the soak ended before its turn" : load.skip_reason;
  }
  append(test.remarks, load.warnings());
  return test;
}

}  // namespace

std::string soak_text(const soak::SoakResults& run, bool quiet) {
  std::string text;
  if (!quiet && run.floor && run.passed())
    text += fmt::format("Every load reached {:g}% of its baseline rate.\n", 100 * *run.floor);
  if (!quiet) text += soak_tables(run);
  for (const soak::DeviceResult& device : run.devices)
    text += device_problems("Warning", device, device.warnings());
  for (const soak::DeviceResult& device : run.devices)
    text +=
        device_problems(device.is_at_fault() ? "Failed" : "Not tested", device, device.failures());
  for (const Fault& absence : run.absences) text += "Failed: " + printable(absence.detail) + '\n';
  for (const soak::HostCount& count : run.hosts) {
    if (!count.passed()) text += "Failed: " + count.text() + '\n';
  }
  if (run.passed()) text += "Passed!\n";
  if (run.interrupted) text += "Interrupted before its time was up.\n";
  return text;
}

std::string rate_ranges_text(const ModelRates& rates, const std::string& heading) {
  Table table({"Model", heading, "Slowest", "Fastest"});
  for (const auto& [key, each] : rates.all()) {
    const auto [slowest, fastest] = std::minmax_element(each.values.begin(), each.values.end());
    table.add_row({printable(key.first), key.second, format_rate(*slowest, each.unit),
                   format_rate(*fastest, each.unit)});
  }
  return table.text();
}

void add_json(Json& report, const soak::SoakResults& run) {
  report.update({{"seed", run.seed},
                 {"duration", run.duration},
                 {"devices", Json::array()},
                 {"soaks", Json::array()}});
  for (const soak::DeviceResult& device : run.devices) {
    const std::size_t index = report["devices"].size();
    report["devices"].push_back(clproof::json_of(device.info));
    report["soaks"].push_back(soak_json(device, index));
  }
  for (const Fault& absence : run.absences) report["absences"].push_back(absence.detail);
  for (const soak::HostCount& count : run.hosts) {
    report["hosts"].push_back({{"host", count.host}, {"devices", count.found}});
    if (count.expected) report["hosts"].back()["expected_devices"] = *count.expected;
  }
  if (run.interrupted) report["interrupted"] = true;
  report["passed"] = run.passed();
}

std::string junit_of(const soak::SoakResults& run) {
  using enum JunitCase::Outcome;
  std::vector<JunitSuite> suites;
  for (const soak::DeviceResult& device : run.devices) {
    JunitSuite& suite = suites.emplace_back();
    suite.key = device.rank ? rank_key(*device.rank) : device_key(device.info);
    suite.device = device.info;
    const double seconds_each = device.seconds / static_cast<double>(device.loads.size());
    for (const soak::LoadResult& load : device.loads)
      suite.cases.push_back(load_case(load, seconds_each));
    if (!device.baseline_failure.empty())
      suite.cases.push_back({"soak/baseline", 0, failure, device.baseline_failure});
  }
  std::vector<JunitCase> others;
  for (const soak::HostCount& count : run.hosts) {
    if (!count.expected) continue;
    others.push_back(
        {"device-count/" + count.host, 0, count.passed() ? passed : failure, count.text()});
  }
  for (const Fault& absence : run.absences)
    others.push_back({fmt::format("absent/{}", others.size()), 0, error, absence.detail});
  if (run.interrupted)
    others.push_back({"clproof/interrupted", 0, error, "the soak was interrupted"});
  if (!others.empty()) suites.push_back({.key = "hosts", .cases = others});
  return junit_xml("soak", suites);
}

}  // namespace clproof::report

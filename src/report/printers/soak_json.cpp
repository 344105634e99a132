#include "harness/device_report.hpp"
#include "report/printers/soak.hpp"

namespace clproof::report {
namespace {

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

}  // namespace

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

}  // namespace clproof::report

#include "core/base/lists.hpp"
#include "core/formats/junit_xml.hpp"
#include "report/printers/soak.hpp"

#include <fmt/core.h>

namespace clproof::report {
namespace {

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

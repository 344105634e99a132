#include "soak/outcome.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof {
namespace {

using Outcome = JunitCase::Outcome;

JunitCase case_of(const LoadRecord& load, const SoakRecord& record) {
  JunitCase test{"soak/" + load.name, record.seconds / static_cast<double>(record.loads.size())};
  if (std::vector<std::string> lines = load.failures(); !lines.empty()) {
    test.outcome = load.stoppage && load.errors.empty() ? Outcome::error : Outcome::failure;
    test.message = lines.front();
    test.remarks.assign(lines.begin() + 1, lines.end());
    for (const std::string& line : load.warnings()) test.remarks.push_back(line);
  } else if (load.passes == 0) {
    test.outcome = Outcome::skipped;
    test.message = load.skip_reason.empty() ? "the soak ended before its turn" : load.skip_reason;
  } else {
    test.remarks = load.warnings();
  }
  return test;
}

}  // namespace

bool SoakOutcome::is_sound() const {
  return absences.empty() &&
         std::all_of(hosts.begin(), hosts.end(), std::mem_fn(&HostCount::passed)) &&
         std::all_of(records.begin(), records.end(),
                     [](const SoakRecord& record) { return record.failures().empty(); });
}

std::vector<JunitSuite> junit_suites(const SoakOutcome& outcome) {
  std::vector<JunitSuite> suites;
  for (const SoakRecord& record : outcome.records) {
    JunitSuite& suite = suites.emplace_back();
    suite.key = record.rank ? rank_key(*record.rank) : device_key(record.device);
    suite.device = record.device;
    for (const LoadRecord& load : record.loads) suite.cases.push_back(case_of(load, record));
    if (!record.baseline_failure.empty())
      suite.cases.push_back({"soak/baseline", 0, Outcome::failure, record.baseline_failure});
  }
  JunitSuite rest{.key = "hosts"};
  for (const HostCount& count : outcome.hosts) {
    if (!count.expected) continue;
    rest.cases.push_back({"device-count/" + count.host, 0,
                          count.passed() ? Outcome::passed : Outcome::failure, count.text()});
  }
  for (const Fault& absence : outcome.absences)
    rest.cases.push_back(
        {fmt::format("absent/{}", rest.cases.size()), 0, Outcome::error, absence.detail});
  if (outcome.interrupted)
    rest.cases.push_back({"clproof/interrupted", 0, Outcome::error, "the soak was interrupted"});
  if (!rest.cases.empty()) suites.push_back(rest);
  return suites;
}

}  // namespace clproof

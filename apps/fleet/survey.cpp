#include <clproof/table.hpp>
#include "base/text.hpp"
#include "benchmarks/runner.hpp"
#include "checks/selection.hpp"
#include "commands.hpp"
#include "common/check_settings.hpp"
#include "common/measurements.hpp"
#include "measure/units.hpp"
#include "suites/suites.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace clproof {
namespace {

// Sound devices of one model differ by a few per cent.
constexpr double slow_ratio = 0.9;

// A line for each member: "ok", or the first of its wrong results and how many there are.
bool report_results(const std::vector<Member>& members, const char* key, const Report& report) {
  bool passed = true;
  for (const Member& member : members) {
    if (!member.is_sound()) continue;
    std::vector<const Json*> wrong;
    for (const Json& result : member.results[key]) {
      if (result["status"] != "pass" && result["status"] != "skip" && !result.contains("expected"))
        wrong.push_back(&result);
      if (result.contains("unexpected_pass"))
        report.say(
            fmt::format("{}: unexpected pass of {}\n", member.label(), result.value("name", "")));
    }
    if (wrong.empty()) {
      report.chat(member.label() + ": ok\n");
      continue;
    }
    passed = false;
    report.say(fmt::format("{}: {} of {} wrong, first {}: {}\n", member.label(), wrong.size(),
                           member.results[key].size(), wrong[0]->value("name", ""),
                           printable(wrong[0]->value("detail", ""))));
  }
  return passed;
}

struct Entrant {
  const Member* member;
  Json* result;
};

void name_slow(const std::vector<Entrant>& entrants, const Report& report) {
  for (const Entrant& own : entrants) {
    std::vector<double> others;
    for (const Entrant& other : entrants) {
      if (&other != &own) others.push_back((*other.result)["per_second"]);
    }
    if (others.empty()) return;
    Json& result = *own.result;
    const double rate = result["per_second"];
    const double usual = summarise_samples(others).median;
    if (rate * (1 + result["spread"].get<double>()) >= slow_ratio * usual) continue;
    result["slow"] = true;
    report.say(fmt::format("{}: slow at {}: {}, where others of its model reach {}\n",
                           own.member->label(), result.value("name", ""),
                           format_rate(rate, result.value("unit", "")), format_amount(usual)));
  }
}

}  // namespace

bool survey_checks(const FleetSettings& settings, std::vector<Member>& members, Report& report) {
  // A bad pattern is no fault of the devices.
  select_cases({.patterns = settings.patterns}, all_suites());
  introduce(members, settings, false);
  ask_all<CheckJob>(
      members,
      [&](const Member& /*member*/) {
        return CheckJob{settings.patterns, settings.quick};
      },
      [&](Member& member, const std::vector<CaseResult>& results) {
        for (const CaseResult& result : results) {
          member.results["cases"].push_back(json_of(result, settings.expectations, *member.device));
          if (result.status == CaseStatus::internal)
            member.fault = {Fault::Kind::internal, result.name + ": " + result.detail};
        }
      });
  return report_results(members, "cases", report);
}

bool survey_benchmarks(const FleetSettings& settings, std::vector<Member>& members,
                       Report& report) {
  select_benchmarks(all_benchmarks(), settings.patterns);
  introduce(members, settings, false);
  ask_all<BenchJob>(
      members,
      [&](const Member& /*member*/) {
        return BenchJob{settings.patterns, settings.scale};
      },
      [](Member& member, const std::vector<Measurement>& measurements) {
        for (const Measurement& measurement : measurements)
          member.results["benchmarks"].push_back(json_of(measurement));
      });
  const bool passed = report_results(members, "benchmarks", report);
  std::map<std::pair<std::string, std::string>, std::vector<Entrant>> contests;
  for (Member& member : members) {
    if (!member.is_sound()) continue;
    const std::string model = member.device->name;
    for (Json& result : member.results["benchmarks"]) {
      if (result["status"] == "pass")
        contests[{model, result["name"]}].push_back({&member, &result});
    }
  }
  Table table({"Model", "Benchmark", "Slowest", "Fastest"});
  for (const auto& [contest, entrants] : contests) {
    const auto rate = [](const Entrant& entrant) {
      return entrant.result->value("per_second", 0.0);
    };
    const auto [slowest, fastest] =
        std::minmax_element(entrants.begin(), entrants.end(),
                            [&](const Entrant& a, const Entrant& b) { return rate(a) < rate(b); });
    const std::string unit = entrants[0].result->value("unit", "");
    table.add_row({printable(contest.first), contest.second, format_rate(rate(*slowest), unit),
                   format_rate(rate(*fastest), unit)});
  }
  report.say(table.text());
  for (const auto& [contest, entrants] : contests) name_slow(entrants, report);
  return passed;
}

}  // namespace clproof

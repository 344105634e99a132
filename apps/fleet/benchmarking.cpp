#include "commands.hpp"
#include "common/measurements.hpp"
#include "core/base/patterns.hpp"
#include "harness/bench/bench.hpp"
#include "harness/measure/sampling.hpp"
#include "harness/measure/units.hpp"
#include "report/printers/json.hpp"
#include "report/products.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

namespace clproof {
namespace {

struct Entrant {
  const Member* member;
  Json* result;
};

void name_slow(const std::vector<Entrant>& entrants, const Report& report) {
  std::vector<double> rates;
  rates.reserve(entrants.size());
  for (const Entrant& entrant : entrants) rates.push_back((*entrant.result)["per_second"]);
  for (std::size_t own = 0; own < entrants.size(); ++own) {
    Json& result = *entrants[own].result;
    const std::optional<double> usual = rate_of_faster_peers(rates, own, result["spread"]);
    if (!usual) continue;
    result["slow"] = true;
    report.print(fmt::format("{}: slow at {}: {}, where others of its model reach {}\n",
                             entrants[own].member->label(), result.value("name", ""),
                             format_rate(rates[own], result.value("unit", "")),
                             format_amount(*usual)));
  }
}

}  // namespace

Exit benchmark_fleet(Fleet& fleet, Report& report) {
  const FleetSettings& settings = fleet.settings;
  std::vector<Member>& members = fleet.members;
  const std::set<std::string> asked =
      matching(settings.patterns,
               names_of(select_benchmarks(report::all_products().benchmarks, settings.patterns)),
               "benchmark", "'clproof bench --list' names them");
  fleet.introduce();
  ask_all<BenchJob>(
      members,
      [&](const Member& /*member*/) {
        return BenchJob{settings.patterns, settings.scale};
      },
      [](Member& member, const std::vector<Measurement>& measurements) {
        for (const Measurement& measurement : measurements)
          member.results["benchmarks"].push_back(report::json_of(measurement));
      });
  fleet.call_roll();
  const bool passed = report_results(members, "benchmarks", report);
  std::map<std::pair<std::string, std::string>, std::vector<Entrant>> contests;
  bool any_verified = false;
  RateRanges ranges("Benchmark");
  for (Member& member : members) {
    if (!member.is_sound()) continue;
    const std::string model = member.device->name;
    for (Json& result : member.results["benchmarks"]) {
      if (result["status"] != "pass") continue;
      any_verified |= asked.contains(result["name"]);
      contests[{model, result["name"]}].push_back({&member, &result});
      ranges.add(model, result["name"], result["per_second"], result["unit"]);
    }
  }
  report.print(ranges.text());
  for (const auto& [contest, entrants] : contests) name_slow(entrants, report);
  return fleet.conclude(report, exit_for_results(!passed, any_verified));
}

}  // namespace clproof

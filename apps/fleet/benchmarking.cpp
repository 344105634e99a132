#include "fleet.hpp"
#include "report/printers/soak.hpp"
#include "report/products.hpp"

namespace clproof::fleet {
namespace {

// A crash or hang ends a rank's benchmarks, and is reported as that rank's fault.
void take_measurements(Member& member, std::vector<Measurement> all) {
  if (!all.empty() && is_crash_or_hang(all.back())) {
    const bool crashed = all.back().status == ResultStatus::crash;
    member.fault = {crashed ? Fault::Kind::crash : Fault::Kind::timeout,
                    all.back().name + ": " + all.back().detail, Phase::launch};
    all.pop_back();
  }
  member.measured.measurements = std::move(all);
}

// Sets each member's `peer_rates`, and returns the rates of all.
ModelRates compare_with_peers(std::vector<Member>& members) {
  const auto for_each_rate = [&](const auto& visit) {
    for (Member& member : members) {
      for (const Measurement& each : member.measured.measurements) {
        if (member.device && each.passed())
          visit(member, ModelRates::Key(member.device->name, each.name), each);
      }
    }
  };
  ModelRates rates;
  for_each_rate([&](Member& /*member*/, const ModelRates::Key& key, const Measurement& each) {
    rates.add(key, each.rate, each.unit);
  });
  for_each_rate([&](Member& member, const ModelRates::Key& key, const Measurement& each) {
    if (const auto rate = rates.rate_of_faster_peers(key, each.rate, each.samples.spread))
      member.peer_rates[each.name] = *rate;
  });
  return rates;
}

}  // namespace

Exit run_bench(Fleet& fleet, Report& report) {
  const FleetSettings& settings = fleet.settings;
  // A bad pattern is refused here, because it is no fault of the devices.
  select_benchmarks(report::all_products().benchmarks, settings.patterns);
  fleet.assign_devices();
  fleet.run_on_all<BenchJob>(
      [&](const Member& /*member*/) {
        return BenchJob{settings.patterns, settings.scale, settings.timeout};
      },
      take_measurements);
  fleet.ping_ranks();

  const ModelRates rates = compare_with_peers(fleet.members);
  Tally counts;
  for (const Member& member : fleet.members) {
    counts += member.measured.tally();
    report.print(bench_text(member, settings.flags.quiet));
  }
  report.print(report::rate_ranges_text(rates, "Benchmark"));
  for (const Member& member : fleet.members) report.print(slowness_text(member));
  return fleet.finish(report, exit_for_results(counts.failed > 0, counts.passed > 0));
}

}  // namespace clproof::fleet

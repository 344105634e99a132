#include "fleet.hpp"

#include "common/console.hpp"
#include "common/process.hpp"
#include "core/base/text.hpp"
#include "printers.hpp"

#include <fmt/core.h>

#include <map>
#include <utility>

namespace clproof::fleet {

Fleet::Fleet(Ranks& ranks, FleetSettings& parsed, std::stop_token stop)
    : settings(parsed), ranks_(ranks), stop_(std::move(stop)) {
  ranks.set_timeout(settings.timeout);
  for (const Ranks::Location& location : ranks.locations())
    members.push_back({static_cast<int>(members.size()), location.host});
}

void Fleet::assign_devices(bool fp64) {
  const BuildOptions& build = settings.flags.build;
  const auto local_rank = [&](const Member& member) {
    return ranks_.locations().at(member.rank).local_rank;
  };
  const auto job_for = [&](const Member& member) {
    return OpenDeviceJob{.choice = settings.flags.choice,
                         .fp64 = fp64,
                         .may_fall_back = settings.command != "soak",
                         .local_rank = local_rank(member),
                         .flags = build.flags,
                         .use_cache = !build.cache_directory.empty(),
                         .use_tuning = !build.tuning_directory.empty()};
  };
  std::map<std::string, std::size_t> ranks_on_host;
  for (const Member& member : members) ++ranks_on_host[member.host];
  const auto take = [&](Member& member, const OpenedDevice& opened) {
    // MPI may shorten the host's name, and a report must have only one form of it.
    member.device.emplace(opened.device).host = member.host;
    if (local_rank(member) == 0 && ranks_on_host[member.host] < opened.devices_on_host &&
        settings.command != "mandelbrot") {
      warn(fmt::format("{} has {} but {}, so some are not tested", member.host,
                       count_of(opened.devices_on_host, "device"),
                       count_of(ranks_on_host[member.host], "rank")));
    }
  };
  try {
    run_on_all<OpenDeviceJob>(job_for, take);
  } catch (const Cancelled&) {
    for (Member& member : members) {
      if (!member.device && member.is_healthy())
        member.fault = {Fault::Kind::unavailable, "it named no device before the interruption"};
    }
  }
}

void Fleet::ping_ranks() {
  // After an interruption, the launcher allows only a moment to report.
  if (is_interrupted()) return;
  const std::vector<std::optional<Fault>> faults = ranks_.ping();
  for (Member& member : members) {
    if (member.is_healthy()) member.fault = faults.at(member.rank);
  }
}

void Fleet::add_json(Report& report) const {
  for (const Member& member : members) report.json["ranks"].push_back(rank_json(member));
  report.json["seconds"] = stopwatch_.seconds();
}

Exit Fleet::finish(Report& report, Exit code, bool has_spares) const {
  Tally ranks;
  for (const Member& member : members) {
    if (!member.fault) {
      ranks.add(ResultStatus::pass);
      continue;
    }
    report.print(fault_line(member) + '\n');
    if (!has_spares || member.fault->kind != Fault::Kind::unavailable) ranks.add(*member.fault);
  }
  code = worse_of(code, exit_for(ranks.conclusion()));
  add_json(report);
  if (is_interrupted()) report.json["interrupted"] = true;
  report.json["passed"] = code == Exit::done && !is_interrupted();
  const char* heading = has_spares ? "Done:" : "Passed!";
  if (code != Exit::done) heading = "Failed:";
  if (code == Exit::unavailable && ranks.passed == members.size()) heading = "Not verified:";
  if (is_interrupted()) heading = "Interrupted:";
  report.print(fmt::format("{} {} of {} answered, in {:.1f} s.\n", heading, ranks.passed,
                           count_of(members.size(), "rank"), stopwatch_.seconds()));
  return report.finish(code);
}

}  // namespace clproof::fleet

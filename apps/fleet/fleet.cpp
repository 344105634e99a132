#include "members.hpp"

#include "common/console.hpp"
#include "common/exit_codes.hpp"
#include "core/base/text.hpp"
#include "core/runtime/identity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace clproof {
namespace {

std::string detail_of(const Fault& fault) {
  const bool may_be_busy = fault.kind == Fault::Kind::timeout && fault.phase != Phase::host;
  return fault.detail + (may_be_busy ? "; if the work is that long, raise --timeout" : "");
}

bool ran_any(const Member& member, const char* key) {
  return member.results.contains(key) &&
         std::any_of(member.results[key].begin(), member.results[key].end(),
                     [](const Json& result) { return result["status"] != "skip"; });
}

}  // namespace

std::string Member::label() const {
  return device ? device_label(*device, rank)
                : printable(fmt::format("{}, rank {}", location.host, rank));
}

std::string Member::fault_line() const {
  return fmt::format("{}: {}: {}", label(), name_of(fault.value().kind),
                     printable(detail_of(fault.value())));
}

Fleet::Fleet(Ranks& ranks, FleetSettings& given, const std::stop_token& stop)
    : settings(given), ranks_(ranks), stop_(stop) {
  ranks.set_timeout(settings.timeout);
  for (const Ranks::Location& location : ranks.locations()) {
    const auto rank = static_cast<int>(members.size());
    members.push_back({rank, location, &ranks.worker_of(rank), settings.timeout, stop});
  }
}

void Fleet::introduce(bool fp64) {
  const BuildOptions& build = settings.flags.build;
  const auto job_for = [&](const Member& member) {
    return IntroduceJob{.choice = settings.flags.choice,
                        .fp64 = fp64,
                        .may_fall_back = settings.command != "soak",
                        .place = member.location.place,
                        .flags = build.flags,
                        .use_cache = !build.cache_directory.empty(),
                        .use_tuning = !build.tuning_directory.empty()};
  };
  std::map<std::string, std::size_t> ranks_of_host;
  for (const Member& member : members) ++ranks_of_host[member.location.host];
  const auto take = [&](Member& member, const Introduction& introduction) {
    const std::string& host = member.location.host;
    // MPI may shorten the name, and a report must have only one.
    member.device.emplace(introduction.device).host = host;
    if (member.location.place == 0 && ranks_of_host[host] < introduction.devices_of_host &&
        settings.command != "mandelbrot") {
      warn(fmt::format("{} has {} but {}, so some are not tested", host,
                       count_of(introduction.devices_of_host, "device"),
                       count_of(ranks_of_host[host], "rank")));
    }
  };
  try {
    ask_all<IntroduceJob>(members, job_for, take);
  } catch (const Cancelled&) {
    for (Member& member : members) {
      if (!member.device && member.is_sound())
        member.fault = {Fault::Kind::unavailable, "it named no device before the interruption"};
    }
  }
}

void Fleet::call_roll() {
  // After an interruption, the launcher gives only a moment to report.
  if (is_interrupted()) return;
  const std::vector<std::optional<Fault>> faults = ranks_.call_roll();
  for (Member& member : members) {
    if (member.is_sound()) member.fault = faults.at(member.rank);
  }
}

void Fleet::add_ranks(Report& report) const {
  for (const Member& member : members) {
    Json json{{"rank", member.rank}, {"host", member.location.host}};
    if (member.device) json["device"] = json_of(*member.device);
    json.update(member.results);
    if (member.fault)
      json.update({{"fault", name_of(member.fault->kind)}, {"detail", detail_of(*member.fault)}});
    report.json["ranks"].push_back(json);
  }
  report.json["seconds"] = stopwatch_.seconds();
}

Exit Fleet::conclude(Report& report, Exit of_results, bool has_spares) const {
  add_ranks(report);
  Exit code = of_results;
  std::size_t sound = 0;
  for (const Member& member : members) {
    if (!member.fault) {
      ++sound;
      continue;
    }
    report.print(member.fault_line() + '\n');
    if (!has_spares || member.fault->kind != Fault::Kind::unavailable)
      code = worse_of(code, exit_for(*member.fault));
  }
  if (is_interrupted()) report.json["interrupted"] = true;
  report.json["passed"] = code == Exit::done && !is_interrupted();
  const char* outcome = has_spares ? "Done:" : "Passed!";
  if (code != Exit::done) outcome = "Failed:";
  if (code == Exit::unavailable && sound == members.size()) outcome = "Not verified:";
  report.print(fmt::format("{} {} of {} answered, in {:.1f} s.\n",
                           is_interrupted() ? "Interrupted:" : outcome, sound,
                           count_of(members.size(), "rank"), stopwatch_.seconds()));
  return report.finish(code);
}

bool report_results(const std::vector<Member>& members, const char* key, const Report& report) {
  bool passed = true;
  for (const Member& member : members) {
    if (!member.is_sound() || !member.results.contains(key)) continue;
    std::vector<const Json*> wrong;
    std::vector<const Json*> advisories;
    for (const Json& result : member.results[key]) {
      if (result["status"] == "advisory") {
        advisories.push_back(&result);
      } else if (result["status"] != "pass" && result["status"] != "skip" &&
                 !result.contains("expected")) {
        wrong.push_back(&result);
      }
      if (result.contains("unexpected_pass"))
        report.print(
            fmt::format("{}: unexpected pass of {}\n", member.label(), result.value("name", "")));
    }
    if (!advisories.empty()) {
      report.print(fmt::format("{}: {} advisory, first {}: {}\n", member.label(), advisories.size(),
                               advisories[0]->value("name", ""),
                               printable(advisories[0]->value("detail", ""))));
    }
    if (wrong.empty()) {
      const char* verdict = member.stop.stop_requested() ? "ok so far" : "ok";
      report.info(
          fmt::format("{}: {}\n", member.label(), ran_any(member, key) ? verdict : "ran nothing"));
      continue;
    }
    passed = false;
    report.print(fmt::format("{}: {} of {} wrong, first {}: {}\n", member.label(), wrong.size(),
                             member.results[key].size(), wrong[0]->value("name", ""),
                             printable(wrong[0]->value("detail", ""))));
    if (wrong[0]->contains("beyond_known"))
      report.print("  Not the known failure: " + printable(wrong[0]->value("beyond_known", "")) +
                   '\n');
  }
  return passed;
}

}  // namespace clproof

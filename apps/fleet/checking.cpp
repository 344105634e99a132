#include "common/console.hpp"
#include "common/process.hpp"
#include "common/signals.hpp"
#include "core/base/lists.hpp"
#include "core/base/text.hpp"
#include "core/formats/junit_xml.hpp"
#include "fleet.hpp"
#include "harness/check/selection.hpp"
#include "report/products.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>

namespace clproof::fleet {
namespace {

void append_results(GroupedResults& all, const GroupedResults& more) {
  for (FailureGroup group : more.groups) {
    for (std::size_t& index : group.members) index += all.results.size();
    all.groups.push_back(group);
  }
  append(all.results, more.results);
  all.not_run += more.not_run;
}

// The files come in a message, because hosts need not share a file system.
bool write_reproducers(CheckedShard& shard, const std::filesystem::path& folder) {
  const bool written = try_to_write([&] {
    for (const auto& [path, text] : shard.reproducer_files) {
      make_folder((folder / path).parent_path());
      write_file(folder / path, text);
    }
  });
  for (FailureGroup& group : shard.results.groups) {
    if (!written) group.reproducer.reset();
    if (group.reproducer) group.reproducer->folder = folder / group.reproducer->folder.filename();
  }
  return written;
}

/// Members that share one check, in as many shards as there are of them. Without --sharded, each
/// member is a team.
struct Team {
  std::size_t shards = 0;
  std::deque<std::size_t> waiting;
  Tally counts;
};

class FleetCheck {
 public:
  explicit FleetCheck(Fleet& fleet) : fleet_(fleet), settings_(fleet.settings) {
    for (const Member& member : fleet.members) {
      if (!member.device) continue;
      // Another version of a driver is another compiler, with faults of its own.
      Team& team = teams_[settings_.sharded
                              ? member.device->name + ", driver " + member.device->driver_version
                              : rank_key(member.rank)];
      team.waiting.push_back(++team.shards);
      states_[member.rank].team = &team;
    }
  }

  /// Runs every shard, unless it is interrupted, and gives each member its results.
  void run(std::size_t cases) {
    ProgressLine progress("Checking", settings_.flags.quiet, true);
    const std::size_t total = cases * teams_.size();
    try {
      fleet_.run<CheckJob>({std::bind_front(&FleetCheck::next_job, this),
                            std::bind_front(&FleetCheck::end_shard, this),
                            std::bind_front(&FleetCheck::take_event, this),
                            [&] { progress.update(std::min(cases_done(), total), total); }});
    } catch (const Cancelled&) {
      // The cases that have finished are still reported.
    }
    for (auto& [rank, state] : states_) conclude(fleet_.members.at(rank), state);
  }

  const std::map<std::string, Team>& teams() const { return teams_; }
  bool wrote_all_reproducers() const { return wrote_all_reproducers_; }

 private:
  struct State {
    Team* team = nullptr;
    std::size_t shard = 0;
    /// The results of its whole shards, and those so far of the one that it is running.
    GroupedResults finished;
    GroupedResults partial;
  };

  std::optional<CheckJob> next_job(const Member& member) {
    State& state = states_.at(member.rank);
    std::deque<std::size_t>& waiting = state.team->waiting;
    if (waiting.empty()) return std::nullopt;
    state.shard = waiting.front();
    waiting.pop_front();
    return CheckJob{.patterns = settings_.patterns,
                    .quick = settings_.quick,
                    .shard = state.shard,
                    .shards = state.team->shards,
                    .expectations = settings_.expectations.text(),
                    .reproducers = !settings_.reproducers.empty()};
  }

  void take_event(const Member& member, const nlohmann::json& event) {
    GroupedResults& partial = states_.at(member.rank).partial;
    partial.not_run = 0;
    append_results(partial, event.get<GroupedResults>());
  }

  void end_shard(const Member& member, std::optional<CheckedShard> shard) {
    State& state = states_.at(member.rank);
    if (!shard) return state.team->waiting.push_back(state.shard);
    wrote_all_reproducers_ &=
        write_reproducers(*shard, settings_.reproducers / rank_key(member.rank));
    append_results(state.finished, shard->results);
    state.partial = {};
  }

  std::size_t cases_done() const {
    std::size_t count = 0;
    for (const auto& [rank, state] : states_)
      count += state.finished.results.size() + state.partial.results.size();
    return count;
  }

  void conclude(Member& member, State& state) const {
    // The failures of a shard that did not end were never grouped.
    for (std::size_t index = 0; index < state.partial.results.size(); ++index) {
      const CaseResult& result = state.partial.results[index];
      if (is_failure(result.status)) state.partial.groups.push_back({{index}, result.name});
    }
    append_results(state.finished, state.partial);
    for (CaseResult& result : state.finished.results) {
      if (member.device) settings_.expectations.annotate(result, *member.device);
      if (result.status == ResultStatus::internal && member.is_healthy())
        member.fault = {Fault::Kind::internal, result.name + ": " + result.detail};
    }
    state.team->counts += state.finished.tally();
    member.checked = std::move(state.finished);
  }

  Fleet& fleet_;
  const FleetSettings& settings_;
  std::map<std::string, Team> teams_;
  /// By rank.
  std::map<int, State> states_;
  bool wrote_all_reproducers_ = true;
};

}  // namespace

Exit run_check(Fleet& fleet, Report& report) {
  const FleetSettings& settings = fleet.settings;
  // A bad pattern or file is refused here, because it is no fault of the devices.
  const std::size_t cases = select_cases({.patterns = settings.patterns, .quick = settings.quick},
                                         report::all_products().suites)
                                .size();
  std::optional<GuardedFile> junit;
  if (!settings.junit.empty()) junit.emplace(settings.junit);
  if (!settings.reproducers.empty()) make_folder(settings.reproducers);
  fleet.assign_devices();
  FleetCheck checker(fleet);
  checker.run(cases);
  fleet.ping_ranks();

  bool all_written = checker.wrote_all_reproducers();
  if (junit) all_written &= junit->try_to_commit(junit_of(fleet.members, fleet.is_interrupted()));
  for (const Member& member : fleet.members) {
    report.print(check_text(member, settings.flags.quiet, fleet.is_interrupted()));
    if (!settings.reproducers.empty()) report.print(reproducers_text(member));
  }
  // A rank's own shard may verify nothing, so long as its team's whole check does.
  Exit code = all_written ? Exit::done : Exit::bad_input;
  for (const auto& [name, team] : checker.teams()) {
    const Conclusion conclusion = team.counts.conclusion();
    if (conclusion == Conclusion::all_skipped)
      report.print(
          fmt::format("{}: nothing verified. {}\n", printable(name), why_unverified(conclusion)));
    // A team has no results only if its members have faults, and those give the code.
    if (conclusion != Conclusion::no_cases) code = worse_of(code, exit_for(conclusion));
  }
  return fleet.finish(report, code);
}

}  // namespace clproof::fleet

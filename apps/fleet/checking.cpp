#include "commands.hpp"
#include "common/console.hpp"
#include "common/exit_codes.hpp"
#include "common/signals.hpp"
#include "core/base/text.hpp"
#include "harness/check/selection.hpp"
#include "report/printers/json.hpp"
#include "report/printers/junit.hpp"
#include "report/products.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>

namespace clproof {
namespace {

/// Members that share one check, in as many shards as there are of them.
struct Team {
  std::size_t shards = 0;
  std::deque<std::size_t> waiting;
  /// What all its members found, once they have concluded.
  Tally counts;
};

/// One member's part in the check.
class Checker {
 public:
  Checker(Member& member, Team& team, const FleetSettings& settings)
      : member_(member), team_(team), settings_(settings) {
    team.waiting.push_back(++team.shards);
  }

  bool has_work() const { return member_.is_sound() && (shard_ || !team_.waiting.empty()); }
  std::size_t cases_done() const { return done_.results.size() + so_far_.results.size(); }
  const GroupedResults& results() const { return done_; }

  void advance() {
    if (!has_work()) return;
    if (!shard_) return start();
    std::optional<CheckedShard> checked =
        member_.poll<CheckJob>([this](const nlohmann::json& event) {
          const auto news = event.get<GroupedResults>();
          so_far_.results.insert(so_far_.results.end(), news.results.begin(), news.results.end());
          so_far_.not_run = news.not_run;
        });
    if (checked) {
      write_reproducers(*checked);
      append(checked->results);
      so_far_ = {};
      shard_.reset();
    } else if (!member_.is_sound()) {
      team_.waiting.push_back(*shard_);
    }
  }

  /// Fills in the member's results, with what there is of a shard that did not end.
  void conclude() {
    const DeviceInfo& device = member_.device.value();
    for (std::size_t index = 0; index < so_far_.results.size(); ++index) {
      const CaseResult& result = so_far_.results[index];
      if (is_failure(result.status)) so_far_.groups.push_back({{index}, result.name});
    }
    append(so_far_);
    for (CaseResult& result : done_.results) settings_.expectations.annotate(result, device);
    team_.counts += done_.tally();
    Json& json = member_.results = {{"cases", Json::array()}, {"faults", Json::array()}};
    for (const CaseResult& result : done_.results) {
      json["cases"].push_back(report::json_of(result));
      if (result.status == ResultStatus::internal && member_.is_sound())
        member_.fault = {Fault::Kind::internal, result.name + ": " + result.detail};
    }
    for (const FailureGroup& group : done_.groups)
      json["faults"].push_back(report::json_of(group, done_));
  }

 private:
  void start() {
    shard_ = team_.waiting.front();
    team_.waiting.pop_front();
    member_.send(CheckJob{.patterns = settings_.patterns,
                          .quick = settings_.quick,
                          .shard = *shard_,
                          .shards = team_.shards,
                          .expectations = settings_.expectations.text(),
                          .reproducers = !settings_.reproducers.empty()});
  }

  // Hosts need share no file system.
  void write_reproducers(CheckedShard& checked) const {
    const std::filesystem::path folder = settings_.reproducers / rank_key(member_.rank);
    for (const auto& [path, text] : checked.files) {
      make_folder((folder / path).parent_path());
      write_file(folder / path, text);
    }
    for (FailureGroup& group : checked.results.groups) {
      if (group.reproducer) group.reproducer->folder = folder / group.reproducer->folder.filename();
    }
  }

  void append(const GroupedResults& more) {
    for (FailureGroup group : more.groups) {
      for (std::size_t& index : group.members) index += done_.results.size();
      done_.groups.push_back(group);
    }
    done_.results.insert(done_.results.end(), more.results.begin(), more.results.end());
    done_.not_run += more.not_run;
  }

  Member& member_;
  Team& team_;
  const FleetSettings& settings_;
  std::optional<std::size_t> shard_;
  GroupedResults so_far_;
  GroupedResults done_;
};

using Checkers = std::map<int, Checker>;

void run_all(Checkers& checkers, std::size_t cases, bool quiet) {
  ProgressLine progress("Checking", quiet, true);
  for (; std::any_of(checkers.begin(), checkers.end(),
                     [](const auto& each) { return each.second.has_work(); });
       doze()) {
    std::size_t done = 0;
    for (auto& [rank, checker] : checkers) {
      checker.advance();
      done += checker.cases_done();
    }
    progress.update(std::min(done, cases), cases);
  }
}

std::vector<JunitSuite> suites_of(const Fleet& fleet, const Checkers& checkers) {
  std::vector<JunitSuite> suites;
  for (const Member& member : fleet.members) {
    JunitSuite& suite = suites.emplace_back(JunitSuite{rank_key(member.rank), member.device});
    if (checkers.contains(member.rank))
      suite.cases = report::junit_cases(checkers.at(member.rank).results(), fleet.is_interrupted());
    if (member.fault)
      suite.cases.push_back({"clproof/rank", 0, JunitCase::Outcome::error, member.fault_line()});
  }
  return suites;
}

void name_reproducers(const Member& member, const GroupedResults& run, const Report& report) {
  for (const FailureGroup& group : run.groups) {
    if (run.first_of(group).expected || group.passed_over) continue;
    const std::string& name = run.results[group.members[0]].name;
    report.print(group.reproducer
                     ? fmt::format("{}: the reproducer of {} is {}\n", member.label(), name,
                                   printable(group.reproducer->folder.string()))
                     : fmt::format("{}: {} has no reproducer\n", member.label(), name));
  }
}

}  // namespace

Exit check_fleet(Fleet& fleet, Report& report) {
  const FleetSettings& settings = fleet.settings;
  // First, because a bad pattern or file is no fault of the devices.
  const std::size_t cases = select_cases({.patterns = settings.patterns, .quick = settings.quick},
                                         report::all_products().suites)
                                .size();
  std::optional<GuardedFile> junit;
  if (!settings.junit.empty()) junit.emplace(settings.junit);
  if (!settings.reproducers.empty()) make_folder(settings.reproducers);
  fleet.introduce();

  // Another version of a driver is another compiler, with faults of its own.
  std::map<std::string, Team> teams;
  Checkers checkers;
  for (Member& member : fleet.members) {
    if (!member.device) continue;
    const std::string team = settings.sharded
                                 ? member.device->name + '\n' + member.device->driver_version
                                 : rank_key(member.rank);
    checkers.try_emplace(member.rank, member, teams[team], settings);
  }
  try {
    run_all(checkers, cases * teams.size(), settings.flags.quiet);
  } catch (const Cancelled&) {
    // What has finished is still reported.
  }
  fleet.call_roll();
  for (auto& [rank, checker] : checkers) checker.conclude();
  if (junit) {
    junit->write(junit_xml("check", suites_of(fleet, checkers)));
    junit->commit();
  }
  const bool right = report_results(fleet.members, "cases", report);
  for (const auto& [rank, checker] : checkers) {
    if (!settings.reproducers.empty())
      name_reproducers(fleet.members[rank], checker.results(), report);
  }
  Exit code = right ? Exit::done : Exit::device_wrong;
  // A rank's own shard may verify nothing, so long as its team's whole check does.
  for (const auto& [name, team] : teams) {
    const Conclusion outcome = team.counts.conclusion();
    if (outcome != Conclusion::all_skipped) continue;
    std::string label = name;
    replace_all(label, "\n", ", driver ");
    report.print(
        fmt::format("{}: nothing verified. {}\n", printable(label), why_unverified(outcome)));
    code = worse_of(code, exit_for(outcome));
  }
  return fleet.conclude(report, code);
}

}  // namespace clproof

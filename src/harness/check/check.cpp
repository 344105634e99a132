#include "check_run.hpp"

#include <clproof/error.hpp>
#include "check_summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace clproof {

CheckRun::CheckRun(DeviceResults& results, const RunSettings& settings, Journal* journal,
                   const Options& options, std::stop_token stop)
    : results_(results),
      settings_(settings),
      journal_(journal),
      options_(options),
      stop_(std::move(stop)),
      progress_("Checking", options.quiet, true) {}

const CaseResult* CheckRun::earlier_result(const CaseInfo& info) const {
  return journal_ == nullptr ? nullptr : journal_->find(results_.device.info(), info);
}

std::size_t CheckRun::count_in_journal(const std::vector<CaseInfo>& cases) const {
  return std::count_if(cases.begin(), cases.end(),
                       [this](const CaseInfo& info) { return earlier_result(info) != nullptr; });
}

void CheckRun::run(const std::vector<CaseInfo>& cases) {
  run_round(cases, false);
  results_.not_run = cases.size() - results_.cases.size();
}

void CheckRun::search(FurtherCases further) {
  // Each round starts fresh processes, which also ends whatever a driver leaks.
  constexpr std::size_t cases_for_a_process = 200;
  while (!stop_.stop_requested() && stopwatch_.seconds() < options_.duration)
    run_round(further.next(cases_for_a_process * settings_.jobs), true);
}

void CheckRun::announce(const CaseResult& result) {
  // A driver that fails everything would fill a log.
  constexpr std::size_t most_announced = 5;
  const bool news = is_failure(result.status) && !settings_.is_expected(result);
  failures_ += news ? 1 : 0;
  if (options_.verbose || (news && !options_.quiet && failures_ <= most_announced)) {
    progress_.clear();
    print_to_stderr(result_line(result) + '\n');
  }
}

void CheckRun::run_round(const std::vector<CaseInfo>& cases, bool until_time_is_up) {
  std::map<std::string, CaseResult> finished;
  std::vector<CaseInfo> remaining;
  std::map<std::string_view, const CaseInfo*> by_name;
  for (const CaseInfo& info : cases) {
    by_name[info.name] = &info;
    if (const CaseResult* earlier = earlier_result(info)) {
      finished[info.name] = *earlier;
    } else {
      remaining.push_back(info);
    }
  }

  const auto on_result = [&](const CaseResult& result) {
    finished[result.name] = result;
    if (journal_ != nullptr && is_journal_whole_ && result.status != CaseStatus::internal) {
      is_journal_whole_ = try_to_write(
          [&] { journal_->add(results_.device.info(), *by_name.at(result.name), result); });
    }
    announce(result);
    progress_.set_detail(
        fmt::format("{}{} cases, {} failed", results_.cases.size() + finished.size(),
                    options_.duration ? "" : fmt::format(" of {}", cases.size()), failures_));
  };
  std::stop_source ending;
  const std::stop_callback interrupt(stop_, [&] { ending.request_stop(); });
  const auto show = progress_.control().progress;
  const auto on_progress = [&](std::uint64_t done, std::uint64_t total) {
    if (options_.duration) {
      const double share = stopwatch_.seconds() / *options_.duration;
      if (until_time_is_up && share >= 1) ending.request_stop();
      const auto by_time =
          static_cast<std::uint64_t>(std::min(share, 1.0) * static_cast<double>(total));
      done = until_time_is_up ? by_time : std::min(done, by_time);
    }
    if (show) show(done, total);
  };
  try {
    run_cases(remaining, results_.device, settings_, {ending.get_token(), on_progress}, on_result);
  } catch (const Cancelled&) {
    // The summary says how many of the chosen cases were not run.
  }
  for (const CaseInfo& info : cases) {
    if (!finished.contains(info.name)) continue;
    results_.cases.push_back(info);
    results_.results.push_back(finished.at(info.name));
  }
}

}  // namespace clproof

#include "harness/check/check.hpp"

#include <clproof/error.hpp>
#include <clproof/timing.hpp>
#include "core/base/option_error.hpp"
#include "core/base/output_file.hpp"
#include "harness/check/case_journal.hpp"
#include "harness/check/diagnosis.hpp"
#include "harness/check/sanitizing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace clproof {
namespace {

class Check {
 public:
  Check(const CheckRequest& request, const DescribedDevice& device, const Observer& observer)
      : request_(request), settings_(request.settings), observer_(observer), run_(device) {
    if (!request.reproducers.empty()) make_folder(request.reproducers);
    if (!request.journal.empty()) journal_.emplace(request.journal, settings_, device.info());
  }

  CheckResults run() {
    const auto resumed =
        std::count_if(request_.cases.begin(), request_.cases.end(),
                      [&](const CaseInfo& info) { return earlier_result(info) != nullptr; });
    if (resumed > 0 && request_.on_resume) request_.on_resume(resumed);
    run_round(request_.cases, false);
    run_.not_run = request_.cases.size() - run_.cases.size();
    if (request_.search) search(*request_.search);
    run_.groups = group_failures(run_);
    if (!observer_.stop.stop_requested()) write_or_warn([&] { diagnose_groups(); });
    run_.interrupted = observer_.stop.stop_requested();
    run_.seconds = stopwatch_.seconds();
    return std::move(run_);
  }

 private:
  const CaseResult* earlier_result(const CaseInfo& info) const {
    return journal_ ? journal_->find(info) : nullptr;
  }

  // The run goes on, so that its other outputs are not lost.
  void write_or_warn(const std::function<void()>& write) {
    try {
      write();
    } catch (const OutputError& error) {
      observer_.on_warning(error.what());
      run_.lost_output = true;
    }
  }

  void search(CheckRequest::Search search) {
    // Each round starts fresh processes, which also ends whatever a driver leaks.
    constexpr std::size_t cases_for_a_process = 200;
    while (!observer_.stop.stop_requested() && stopwatch_.seconds() < search.seconds)
      run_round(search.cases.next(cases_for_a_process * settings_.jobs), true);
  }

  void run_round(const std::vector<CaseInfo>& cases, bool until_time_is_up) {
    std::map<std::string, CaseResult> finished;
    std::vector<CaseInfo> remaining;
    for (const CaseInfo& info : cases) {
      if (const CaseResult* earlier = earlier_result(info)) {
        CaseResult& result = finished[info.name] = *earlier;
        cite_rule(result, info, run_.device.info());
        settings_.expectations.annotate(result, run_.device.info());
      } else {
        remaining.push_back(info);
      }
    }
    const auto on_result = [&](const CaseInfo& info, const CaseResult& result) {
      finished[info.name] = result;
      if (journal_ && !run_.lost_output && result.status != ResultStatus::internal)
        write_or_warn([&] { journal_->add(info, result); });
      if (result.is_unexpected_failure()) ++failures_;
      if (request_.on_result) request_.on_result(result);
    };
    std::stop_source ending;
    const std::stop_callback interrupt(observer_.stop, [&] { ending.request_stop(); });
    const auto on_progress = [&](double fraction) {
      if (request_.search) {
        const double of_time = std::min(stopwatch_.seconds() / request_.search->seconds, 1.0);
        if (until_time_is_up && of_time == 1) ending.request_stop();
        fraction = until_time_is_up ? of_time : std::min(fraction, of_time);
      }
      const std::string total = request_.search ? "" : fmt::format(" of {}", cases.size());
      observer_.on_progress({"Checking", fraction,
                             fmt::format("{}{} cases, {} failed",
                                         run_.cases.size() + finished.size(), total, failures_)});
    };
    try {
      run_cases(remaining, run_.device, settings_, ending.get_token(), on_progress, on_result);
    } catch (const Cancelled&) {
      // The results say how many of the chosen cases were not run.
    }
    for (const CaseInfo& info : cases) {
      if (!finished.contains(info.name)) continue;
      run_.cases.push_back(info);
      run_.results.push_back(finished.at(info.name));
    }
  }

  // A known fault is worth the time only if it is the one that the user is looking at. A user's
  // kernel is worth it only if the driver is to blame, and its hang would take two more timeouts.
  bool is_worth_diagnosing(const FailureGroup& group) const {
    const std::size_t first = group.members[0];
    const std::optional<Blame>& blame = run_.results[first].blame;
    if (blame && (blame->party != Blame::Party::driver ||
                  run_.results[first].status == ResultStatus::timeout))
      return false;
    return request_.diagnose && !run_.results[first].expected &&
           (!run_.results[first].known || run_.groups.size() == 1);
  }

  void diagnose_groups() {
    // A driver that fails everything would take longer to diagnose than to check.
    constexpr std::size_t max_diagnosed = 20;
    const bool wants_reproducers = !request_.reproducers.empty();
    if (wants_reproducers) triage(run_, settings_, observer_);
    std::vector<FailureGroup*> chosen;
    for (FailureGroup& group : run_.groups) {
      if (group.passed_over || run_.first_of(group).symptom == sanitizer_group) continue;
      if (wants_reproducers || (is_worth_diagnosing(group) && chosen.size() < max_diagnosed))
        chosen.push_back(&group);
    }
    diagnose(chosen, run_, settings_, request_.reproducers, observer_);
    for (const FailureGroup* group : chosen) {
      if (!wants_reproducers || group->reproducer || observer_.stop.stop_requested()) continue;
      observer_.on_warning(run_.results[group->members[0]].name +
                           " has no reproducer, because it did not fail again");
    }
  }

  const CheckRequest& request_;
  const RunSettings& settings_;
  const Observer& observer_;
  CheckResults run_;
  std::optional<CaseJournal> journal_;
  Stopwatch stopwatch_;
  std::size_t failures_ = 0;
};

}  // namespace

CheckResults check(const CheckRequest& request, const DescribedDevice& device,
                   const Observer& observer) {
  if (request.search && !(std::isfinite(request.search->seconds) && request.search->seconds > 0))
    throw OptionError("", "duration", " must be a number of seconds above 0");
  require_valid(request.settings.sanitizer);
  return Check(request, device, observer).run();
}

}  // namespace clproof

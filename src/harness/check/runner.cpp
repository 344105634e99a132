#include "harness/check/runner.hpp"

#include <clproof/timing.hpp>
#include "core/base/lists.hpp"
#include "core/base/text.hpp"
#include "harness/check/case_worker.hpp"
#include "harness/check/sanitizing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <set>

namespace clproof {
namespace {

/// Indices of cases.
using Batch = std::vector<std::size_t>;

CaseResult as_flaky(CaseResult failure, std::string_view then = "passed") {
  failure.first_status = std::exchange(failure.status, ResultStatus::flaky);
  failure.detail += fmt::format("; it {} when tried again", then);
  return failure;
}

class Runner {
 public:
  using OnResult = std::function<void(const CaseInfo&, const CaseResult&)>;

  Runner(const std::vector<CaseInfo>& cases, const DescribedDevice& device,
         const RunSettings& settings, const OnResult& on_result)
      : cases_(cases),
        device_(device),
        settings_(settings),
        on_result_(on_result),
        fractions_(cases.size()) {
    std::map<std::string, std::pair<double, Batch>> by_name;
    for (std::size_t index = 0; index < cases.size(); ++index) {
      if (const auto reason = skip_reason(cases[index].requirements, device)) {
        fractions_[index] = 1;  // It is no part of the work.
        record(index, {.status = ResultStatus::skip, .detail = *reason});
        continue;
      }
      auto& [cost, batch] = by_name[cases[index].batch];
      cost += cases[index].cost;
      total_cost_ += cases[index].cost;
      batch.push_back(index);
    }
    // Equal costs keep the cases' order, so that a search that is cut short has favoured no family.
    for (std::size_t index = 0; index < cases.size(); ++index) {
      const auto batch = by_name.find(cases[index].batch);
      if (batch != by_name.end() && batch->second.second[0] == index)
        waiting_.insert(batch->second);
    }
  }

  void run(const std::stop_token& stop, const std::function<void(double)>& on_progress) {
    const std::size_t jobs = std::min(settings_.jobs, waiting_.size());
    for (std::size_t job = 0; job < jobs; ++job) {
      pool_.add([this](const std::stop_token& own_stop) {
        CaseWorker worker(device_, settings_, own_stop);
        while (const std::optional<Batch> batch = take_batch()) run_batch(*batch, worker);
      });
    }
    pool_.run(jobs, stop, [&] { on_progress(total_cost_ > 0 ? done_cost_ / total_cost_ : 1); });
  }

 private:
  std::optional<Batch> take_batch() {
    const std::scoped_lock lock(mutex_);
    if (waiting_.empty()) return std::nullopt;
    return waiting_.extract(waiting_.begin()).mapped();
  }

  std::optional<CaseResult> build(const Batch& batch, CaseWorker& worker) const {
    const auto names = transformed(batch, [&](std::size_t index) { return cases_[index].name; });
    return worker.build(names, cases_[batch[0]].definition);
  }

  void run_batch(const Batch& batch, CaseWorker& worker) {
    std::optional<CaseResult> failure = build(batch, worker);
    if (!failure) return run_built(batch, worker);
    if (const std::optional<CaseResult> again = build(batch, worker))
      return bisect(batch, *again, worker);
    if (batch.size() > 1)
      failure->detail += fmt::format(", in a program that {} cases share", batch.size());
    run_built(batch, worker, as_flaky(*failure));
  }

  // Finds which cases of a batch break its build.
  void bisect(const Batch& batch, CaseResult failure, CaseWorker& worker) {
    if (batch.size() == 1) return record(batch[0], failure);
    const auto middle = batch.begin() + std::ssize(batch) / 2;
    const Batch first(batch.begin(), middle);
    const Batch second(middle, batch.end());
    const std::optional<CaseResult> second_failure = build(second, worker);
    if (const std::optional<CaseResult> first_failure = build(first, worker)) {
      bisect(first, *first_failure, worker);
    } else if (second_failure) {
      run_built(first, worker);
    } else {
      failure.detail += fmt::format(", but only in one program with {}",
                                    count_of(batch.size() - 1, "other case"));
      run_built(first, worker, failure);
    }
    second_failure ? bisect(second, *second_failure, worker) : run_batch(second, worker);
  }

  // A failure of the batch as a whole is charged to its first case.
  void run_built(const Batch& batch, CaseWorker& worker,
                 std::optional<CaseResult> shared_failure = {}) {
    for (const std::size_t index : batch) {
      CaseResult result =
          cases_[index].is_users() ? run_kernel(index, worker) : run_case(index, worker);
      if (shared_failure && (is_pass(result.status) || is_expected(result)))
        result = std::exchange(shared_failure, std::nullopt).value();
      record(index, result);
    }
  }

  CaseResult run_case(std::size_t index, CaseWorker& worker) {
    const bool short_timeout = cases_[index].brief && !is_slow_;
    CaseResult result =
        confirm(index, worker, attempt(index, worker, short_timeout), short_timeout);
    // On a CPU, a miscompiled kernel may damage the process, and the next would be blamed.
    if (cases_[index].numbered && is_failure(result.status)) worker.restart();
    return result;
  }

  // The sanitizer comes first, because the plain build of a kernel with an error may hang the
  // device.
  CaseResult run_kernel(std::size_t index, CaseWorker& worker) {
    const Stopwatch stopwatch;
    const SanitizerRun sanitized = settings_.sanitizer.is_on ? worker.sanitize(cases_[index])
                                                             : SanitizerRun{no_sanitization()};
    CaseResult plain;
    if (!sanitized.found.has_error()) {
      plain = sanitized.unbuilt ? *sanitized.unbuilt : attempt(index, worker, false);
      identify(plain, index);
      const bool has_hung_twice = sanitized.has_hung && plain.status == ResultStatus::timeout;
      if (!has_hung_twice) plain = confirm(index, worker, plain, false);
    }
    CaseResult result =
        judge_kernel(plain, sanitized.found, std::bind_front(&CaseWorker::compare, &worker));
    result.seconds = stopwatch.seconds();
    return result;
  }

  CaseResult judge_kernel(const CaseResult& plain, const Sanitization& found,
                          const CompareBuilds& compare) const {
    const bool is_strict = settings_.sanitizer.is_strict;
    CaseResult result = with_sanitization(plain, found, is_strict);
    if (is_failure(result.status)) result.blame = blame_for(result, is_strict, compare);
    return result;
  }

  // A failure is tried again, to tell whether it is flaky. After a crash that is in a fresh
  // process, which no earlier case can have damaged.
  CaseResult confirm(std::size_t index, CaseWorker& worker, const CaseResult& first,
                     bool short_timeout) {
    if (is_pass(first.status) || first.status == ResultStatus::skip || is_expected(first))
      return first;
    if (short_timeout && first.status == ResultStatus::timeout && first.seconds < settings_.timeout)
      return confirm_hang(index, worker, first);
    CaseResult again = attempt(index, worker, false);
    if (is_pass(again.status)) return as_flaky(first);
    return is_expected(again) ? as_flaky(first, "failed only as expected") : again;
  }

  // For a case that ran out of the short timeout. A function that hangs does so in many cases, so
  // only the first of them gets the whole timeout.
  CaseResult confirm_hang(std::size_t index, CaseWorker& worker, const CaseResult& first) {
    const CaseInfo& info = cases_[index];
    if (known_faults().excuses(first, device_.info()) || (!info.numbered && has_hung(info)))
      return first;
    CaseResult again = attempt(index, worker, false);
    const std::scoped_lock lock(mutex_);
    if (again.status == ResultStatus::timeout) {
      hung_.insert(function_of(info.name));
    } else if (!info.numbered) {
      is_slow_ = true;
    }
    return again;
  }

  CaseResult attempt(std::size_t index, CaseWorker& worker, bool short_timeout) {
    worker.short_timeout = short_timeout;
    CaseResult result = worker.run(cases_[index], [&](double fraction) {
      pool_.deliver([this, index, fraction] { advance(index, fraction); });
    });
    worker.short_timeout = false;
    identify(result, index);
    return result;
  }

  void identify(CaseResult& result, std::size_t index) const {
    result.name = cases_[index].name;
    // The name of a generated kernel means another kernel under another seed.
    if (cases_[index].numbered) result.profile.add(Aspect::seed, std::to_string(settings_.seed));
  }

  bool is_expected(const CaseResult& result) const {
    return settings_.expectations.excuses(result, device_.info());
  }

  bool has_hung(const CaseInfo& info) {
    const std::scoped_lock lock(mutex_);
    return hung_.contains(function_of(info.name));
  }

  void advance(std::size_t index, double fraction) {
    done_cost_ += cases_[index].cost * (fraction - std::exchange(fractions_[index], fraction));
  }

  void record(std::size_t index, CaseResult result) {
    if (cases_[index].is_users() && !result.sanitization) {
      const bool is_wanted = settings_.sanitizer.is_on && result.status != ResultStatus::skip;
      result =
          judge_kernel(result, {.obstacle = "it could not be run", .is_wanted = is_wanted}, {});
    }
    identify(result, index);
    cite_rule(result, cases_[index], device_.info());
    settings_.expectations.annotate(result, device_.info());
    pool_.deliver([this, index, result = std::move(result)] {
      advance(index, 1);
      on_result_(cases_[index], result);
    });
  }

  const std::vector<CaseInfo>& cases_;
  const DescribedDevice& device_;
  const RunSettings& settings_;
  const OnResult& on_result_;
  /// Progress, which only the caller's thread uses: how much of each case is done, and of all.
  std::vector<double> fractions_;
  double total_cost_ = 0;
  double done_cost_ = 0;
  std::mutex mutex_;
  /// The batches that have not started, the costliest first.
  std::multimap<double, Batch, std::greater<>> waiting_;
  /// Functions with a case that gave no answer in the whole timeout.
  std::set<std::string> hung_;
  /// Whether a brief case has needed more than the short timeout.
  std::atomic<bool> is_slow_ = false;
  WorkerPool pool_;
};

}  // namespace

void run_cases(const std::vector<CaseInfo>& cases, const DescribedDevice& device,
               const RunSettings& settings, const std::stop_token& stop,
               const std::function<void(double)>& on_progress,
               const std::function<void(const CaseInfo&, const CaseResult&)>& on_result) {
  Runner(cases, device, settings, on_result).run(stop, on_progress);
}

}  // namespace clproof

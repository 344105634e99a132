#include "harness/check/runner.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"
#include "harness/check/case_worker.hpp"
#include "harness/check/expectations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <thread>

namespace clproof {
namespace {

/// Indices of cases.
using Batch = std::vector<std::size_t>;

CaseResult as_flaky(CaseResult failure, std::string_view then = "passed") {
  failure.first_status = std::exchange(failure.status, CaseStatus::flaky);
  failure.detail += fmt::format("; it {} when tried again", then);
  return failure;
}

// The suite and the function.
std::string function_of(const CaseInfo& info) {
  return info.name.substr(0, info.name.find('/', info.name.find('/') + 1));
}

class Runner {
 public:
  Runner(const std::vector<CaseInfo>& cases, const Device& device, const RunSettings& settings)
      : cases_(cases),
        device_(device),
        settings_(settings),
        results_(cases.size()),
        fractions_(cases.size()) {
    std::map<std::string, std::pair<double, Batch>> by_name;
    for (std::size_t index = 0; index < cases.size(); ++index) {
      if (const auto reason = skip_reason(cases[index].requirements, device)) {
        fractions_[index] = 1;  // It is no part of the work.
        record(index, {.status = CaseStatus::skip, .detail = *reason});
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

  std::vector<CaseResult> run(const Control& control,
                              const std::function<void(const CaseResult&)>& on_result) {
    const std::stop_callback cancel(control.stop, [&] { stop_.request_stop(); });
    const std::size_t jobs = running_ = std::min(settings_.jobs, waiting_.size());
    std::vector<std::jthread> threads;
    try {
      while (threads.size() < jobs) threads.emplace_back([this] { work(); });
      while (deliver(control, on_result)) {
      }
    } catch (...) {
      stop_.request_stop();
      throw;
    }
    if (failure_) std::rethrow_exception(failure_);
    return results_;
  }

 private:
  // Gives whether there may be more to come.
  bool deliver(const Control& control, const std::function<void(const CaseResult&)>& on_result) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, std::chrono::milliseconds(200),
                      [&] { return running_ == 0 || !fresh_.empty(); });
    const bool more = running_ > 0;
    const Batch fresh = std::exchange(fresh_, {});
    const double done = done_cost_;
    lock.unlock();
    for (const std::size_t index : fresh) {
      if (on_result) on_result(results_[index]);
    }
    if (more && control.progress)
      control.progress(static_cast<std::uint64_t>(1000 * done / total_cost_), 1000);
    return more;
  }

  void work() {
    std::exception_ptr failure;
    try {
      CaseWorker worker(device_, settings_, stop_.get_token());
      while (const std::optional<Batch> batch = take_batch()) run_batch(*batch, worker);
    } catch (...) {
      failure = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    if (failure && !failure_) {
      failure_ = failure;
      stop_.request_stop();
    }
    --running_;
    changed_.notify_all();
  }

  std::optional<Batch> take_batch() {
    const std::scoped_lock lock(mutex_);
    if (waiting_.empty()) return std::nullopt;
    return waiting_.extract(waiting_.begin()).mapped();
  }

  std::optional<CaseResult> build(const Batch& batch, CaseWorker& worker) const {
    std::vector<std::string> names;
    for (const std::size_t index : batch) names.push_back(cases_[index].name);
    return worker.build(names);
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
      CaseResult result = run_case(index, worker);
      if (shared_failure && (is_pass(result.status) || is_expected(result)))
        result = *std::exchange(shared_failure, std::nullopt);
      record(index, result);
    }
  }

  // A function that hangs does so in many cases, so only the first gets the whole timeout.
  CaseResult run_case(std::size_t index, CaseWorker& worker) {
    const CaseInfo& info = cases_[index];
    const bool short_timeout = info.brief && !is_slow_;
    CaseResult first = attempt(index, worker, short_timeout);
    if (is_pass(first.status) || first.status == CaseStatus::skip || is_expected(first))
      return first;
    const bool cut_short =
        short_timeout && first.status == CaseStatus::timeout && first.seconds < settings_.timeout;
    if (cut_short &&
        (known_faults().excuses(first, device_.info()) || (!info.numbered && has_hung(info))))
      return first;

    // After a crash this is in a fresh process, which no earlier case can have damaged.
    CaseResult again = attempt(index, worker, false);
    if (!cut_short) {
      if (is_pass(again.status)) return as_flaky(first);
      return is_expected(again) ? as_flaky(first, "failed only as expected") : again;
    }
    const std::scoped_lock lock(mutex_);
    if (again.status == CaseStatus::timeout) {
      hung_.insert(function_of(info));
    } else if (!info.numbered) {
      is_slow_ = true;
    }
    return again;
  }

  CaseResult attempt(std::size_t index, CaseWorker& worker, bool short_timeout) {
    worker.short_timeout = short_timeout;
    CaseResult result = worker.run(cases_[index], [&](double fraction) {
      const std::scoped_lock lock(mutex_);
      advance(index, fraction);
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
    return settings_.is_expected && settings_.is_expected(result);
  }

  bool has_hung(const CaseInfo& info) {
    const std::scoped_lock lock(mutex_);
    return hung_.contains(function_of(info));
  }

  void advance(std::size_t index, double fraction) {
    done_cost_ += cases_[index].cost * (fraction - std::exchange(fractions_[index], fraction));
  }

  void record(std::size_t index, CaseResult result) {
    const std::scoped_lock lock(mutex_);
    identify(result, index);
    results_[index] = std::move(result);
    advance(index, 1);
    fresh_.push_back(index);
    changed_.notify_all();
  }

  const std::vector<CaseInfo>& cases_;
  const Device& device_;
  const RunSettings& settings_;
  std::stop_source stop_;
  std::mutex mutex_;
  std::condition_variable changed_;
  /// By cost, the highest first.
  std::multimap<double, Batch, std::greater<>> waiting_;
  std::size_t running_ = 0;
  std::exception_ptr failure_;
  std::vector<CaseResult> results_;
  std::vector<double> fractions_;
  double total_cost_ = 0;
  double done_cost_ = 0;
  /// Recorded, but not yet delivered.
  Batch fresh_;
  /// Functions with a case that gave no answer in the whole timeout.
  std::set<std::string> hung_;
  /// Whether a brief case has needed more than a short_timeout launch.
  std::atomic<bool> is_slow_ = false;
};

}  // namespace

std::vector<CaseResult> run_cases(const std::vector<CaseInfo>& cases, const Device& device,
                                  const RunSettings& settings, const Control& control,
                                  const std::function<void(const CaseResult&)>& on_result) {
  return Runner(cases, device, settings).run(control, on_result);
}

}  // namespace clproof

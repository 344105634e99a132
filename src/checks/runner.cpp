#include "checks/runner.hpp"

#include <clproof/error.hpp>
#include <clproof/timing.hpp>
#include "checks/child.hpp"
#include "checks/messages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <future>
#include <map>
#include <mutex>
#include <optional>

namespace clproof {
namespace {

struct Batch {
  std::vector<std::size_t> cases;
  std::size_t first = 0;
  double cost = 0;
  /// A crash of the first case to run, which a fresh process is to confirm.
  std::optional<CaseResult> suspected;
};

std::deque<Batch> batches_of(const std::vector<CaseInfo>& cases) {
  std::map<std::string, Batch> by_name;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    by_name[cases[index].batch].cases.push_back(index);
    by_name[cases[index].batch].cost += cases[index].cost;
  }
  std::deque<Batch> batches;
  for (const auto& [name, batch] : by_name) batches.push_back(batch);
  std::stable_sort(batches.begin(), batches.end(),
                   [](const Batch& a, const Batch& b) { return a.cost > b.cost; });
  return batches;
}

class Runner {
 public:
  Runner(const std::vector<CaseInfo>& cases, const Device& device, const RunSettings& settings)
      : cases_(cases),
        device_(device.info()),
        settings_(settings),
        waiting_(batches_of(cases)),
        results_(cases.size()),
        fractions_(cases.size()) {}

  std::vector<CaseResult> run(const Control& control) {
    const std::stop_callback cancel(control.stop, [&] { stop_.request_stop(); });
    std::vector<std::future<void>> threads;
    try {
      for (std::size_t job = 0; job < settings_.jobs; ++job) {
        threads.push_back(std::async(std::launch::async, [this] { work(); }));
      }
      for (std::future<void>& thread : threads) {
        while (thread.wait_for(std::chrono::milliseconds(200)) != std::future_status::ready) {
          if (control.progress) report_progress(control);
        }
        thread.get();
      }
    } catch (...) {
      stop_.request_stop();
      throw;
    }
    return results_;
  }

 private:
  void report_progress(const Control& control) {
    double done = 0;
    double total = 0;
    {
      const std::scoped_lock lock(mutex_);
      for (std::size_t index = 0; index < cases_.size(); ++index) {
        done += cases_[index].cost * fractions_[index];
        total += cases_[index].cost;
      }
    }
    control.progress(static_cast<std::uint64_t>(1000 * done / total), 1000);
  }

  void work() {
    std::optional<Child> child;
    std::unique_lock lock(mutex_);
    // A batch that is still running may yet be split, so an idle thread stays for that.
    while (changed_.wait(lock, stop_.get_token(), [&] {
      return !waiting_.empty() || busy_ == 0;
    }) && !waiting_.empty()) {
      const Batch batch = std::move(waiting_.front());
      waiting_.pop_front();
      ++busy_;
      lock.unlock();
      try {
        if (!child) child.emplace(settings_.worker_command);
        if (!run_batch(batch, *child)) child.reset();
      } catch (...) {
        stop_.request_stop();
        throw;
      }
      lock.lock();
      --busy_;
      changed_.notify_all();
    }
    if (stop_.stop_requested() && !waiting_.empty()) throw Cancelled();
  }

  // The next note, or a fault that says why none came.
  Note listen(Child& child, double patience) {
    const auto line =
        child.socket().receive(std::chrono::duration<double>(patience), stop_.get_token());
    if (line) return decode_note(*line);
    if (child.socket().closed()) {
      return {Note::Kind::fault, {.status = CaseStatus::crash, .detail = child.end()}};
    }
    return {
        Note::Kind::fault,
        {.status = CaseStatus::timeout, .detail = fmt::format("no answer in {:g} s", patience)}};
  }

  // Gives whether the child is still fit to use.
  bool run_batch(const Batch& batch, Child& child) {
    Order order{
        device_.platform_index, device_.index, settings_.flags, settings_.passes, {}, batch.first};
    for (const std::size_t index : batch.cases) order.cases.push_back(cases_[index].name);
    child.socket().send(encode(order));
    const double build_patience =
        settings_.timeout * (2 + static_cast<double>(batch.cases.size()) / 32);
    if (Note note = listen(child, build_patience); note.kind != Note::Kind::built) {
      note.result.detail.insert(0, "while building: ");
      after_failed_build(batch, note.result);
      return false;
    }
    for (std::size_t position = batch.first; position < batch.cases.size(); ++position) {
      const Stopwatch stopwatch;
      Clue clue;
      Note note;
      while ((note = listen(child, settings_.timeout)).kind == Note::Kind::heartbeat) {
        clue = note.result.clue;
        const std::scoped_lock lock(mutex_);
        fractions_[batch.cases[position]] = note.fraction;
      }
      note.result.seconds = stopwatch.seconds();
      if (note.kind != Note::Kind::result) {
        note.result.clue = clue;
        after_fault(batch, position, note.result);
        return false;
      }
      if (batch.suspected && position == batch.first && !is_failure(note.result.status)) {
        note.result = *batch.suspected;
        note.result.detail += ", but not when run again in a fresh process";
      }
      record(batch.cases[position], note.result);
    }
    return true;
  }

  void after_failed_build(const Batch& batch, const CaseResult& result) {
    const std::span rest = std::span(batch.cases).subspan(batch.first);
    if (batch.cases.size() == 1) return record(rest[0], result);
    const auto middle = rest.begin() + static_cast<std::ptrdiff_t>(rest.size() / 2);
    if (middle != rest.begin()) queue({{rest.begin(), middle}});
    queue({{middle, rest.end()}});
  }

  void after_fault(Batch batch, std::size_t position, const CaseResult& result) {
    // An earlier case may have damaged the process. A hang is too slow to try twice.
    if (result.status == CaseStatus::crash && position > batch.first) {
      batch.first = position;
      batch.suspected = result;
      return queue(batch);
    }
    record(batch.cases[position], result);
    batch.first = position + 1;
    batch.suspected.reset();
    if (batch.first < batch.cases.size()) queue(batch);
  }

  void queue(Batch batch) {
    const std::scoped_lock lock(mutex_);
    waiting_.push_front(std::move(batch));
    changed_.notify_all();
  }

  void record(std::size_t index, CaseResult result) {
    if (!settings_.flags.empty() &&
        result.detail.find(error_name(CL_INVALID_BUILD_OPTIONS)) != std::string::npos) {
      throw InputError("the compiler refuses the options in the --flags file; check them");
    }
    const std::scoped_lock lock(mutex_);
    result.name = cases_[index].name;
    results_[index] = std::move(result);
    fractions_[index] = 1;
  }

  const std::vector<CaseInfo>& cases_;
  const DeviceInfo& device_;
  const RunSettings& settings_;
  std::stop_source stop_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Batch> waiting_;
  std::size_t busy_ = 0;
  std::vector<CaseResult> results_;
  std::vector<double> fractions_;
};

}  // namespace

std::vector<CaseResult> run_cases(const std::vector<CaseInfo>& cases, const Device& device,
                                  const RunSettings& settings, const Control& control) {
  return Runner(cases, device, settings).run(control);
}

}  // namespace clproof

#include "core/runtime/pipeline.hpp"

#include <clproof/error.hpp>
#include <clproof/timing.hpp>
#include "core/runtime/pacing.hpp"

#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace clproof {
namespace {

class Pipeline {
 public:
  using Claim = std::function<std::optional<Task>(std::size_t)>;

  Pipeline(std::uint64_t window, const Claim& claim) : window_(window), claim_(claim) {}

  void run(std::size_t thread_count, const std::stop_token& stop) {
    claiming_ = thread_count;
    {
      const std::stop_callback cancel(stop, [&] { fail(std::make_exception_ptr(Cancelled())); });
      std::vector<std::jthread> threads;
      guarded([&] {
        for (std::size_t thread = 0; thread < thread_count; ++thread) {
          threads.emplace_back([this, thread] { guarded([&] { work(thread); }); });
        }
        deliver();
      });
    }
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct Slot {
    std::uint64_t weight = 0;
    bool is_computed = false;
    Delivery delivery{};
  };

  void guarded(const std::function<void()>& body) {
    try {
      body();
    } catch (...) {
      fail(std::current_exception());
    }
  }

  void fail(const std::exception_ptr& failure) {
    {
      const std::scoped_lock lock(mutex_);
      if (!failure_) failure_ = failure;
    }
    abort_.request_stop();
    changed_.notify_all();
  }

  void work(std::size_t thread) {
    while (true) {
      std::unique_lock turn(claim_mutex_);
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return failure_ || undelivered_ < window_; });
      if (failure_) return;
      lock.unlock();
      const std::optional<Task> task = claim_(thread);  // May block on input.
      lock.lock();
      if (!task) {
        --claiming_;
        changed_.notify_all();
        return;
      }
      undelivered_ += task->weight;
      Slot& slot = slots_.emplace_back(Slot{task->weight});
      lock.unlock();
      turn.unlock();

      Delivery delivery = task->compute(abort_.get_token());
      lock.lock();
      slot.delivery = std::move(delivery);
      slot.is_computed = true;
      changed_.notify_all();
    }
  }

  void deliver() {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [&] {
        return failure_ || (slots_.empty() ? claiming_ == 0 : slots_.front().is_computed);
      });
      if (failure_ || slots_.empty()) return;
      Slot slot = std::move(slots_.front());
      slots_.pop_front();
      lock.unlock();
      if (slot.delivery) slot.delivery();
      slot.delivery = nullptr;
      lock.lock();
      undelivered_ -= slot.weight;
      changed_.notify_all();
    }
  }

  const std::uint64_t window_;
  const Claim& claim_;
  std::mutex claim_mutex_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Slot> slots_;
  std::uint64_t undelivered_ = 0;
  std::size_t claiming_ = 0;
  std::exception_ptr failure_;
  std::stop_source abort_;
};

}  // namespace

void run_pipeline(std::size_t threads, std::uint64_t window,
                  const std::function<std::optional<Task>(std::size_t)>& claim,
                  const std::stop_token& stop) {
  Pipeline(window, claim).run(threads, stop);
}

std::size_t host_threads() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

void run_on_host(std::uint64_t total, std::uint64_t chunk_size,
                 const std::function<Delivery(Chunk)>& compute) {
  const Worker core{chunk_size, chunk_size,
                    [&](Chunk chunk, const std::stop_token& /*stop*/) { return compute(chunk); }};
  run_chunks(total, std::vector<Worker>(host_threads(), core));
}

void run_chunks(std::uint64_t total, std::span<const Worker> workers, const Control& control) {
  if (workers.empty()) throw InputError("run_chunks needs at least one worker");
  std::uint64_t window = 0;
  for (const Worker& worker : workers) {
    if (worker.smallest == 0 || worker.smallest > worker.largest) {
      throw InputError("a worker's smallest chunk must be from 1 to its largest");
    }
    window += std::min(worker.largest, total);
  }
  if (control.stop.stop_requested()) throw Cancelled();
  if (total == 0) return;

  std::mutex mutex;
  Pacing pacing(workers, window);
  const auto compute = [&](std::size_t worker, Chunk chunk, const std::stop_token& stop) {
    const Stopwatch stopwatch;
    Delivery delivery = workers[worker].compute(chunk, stop);
    const std::scoped_lock lock(mutex);
    pacing.record(worker, chunk.count, stopwatch.seconds());
    return Delivery([&control, total, chunk, delivery = std::move(delivery)] {
      if (delivery) delivery();
      if (control.progress) control.progress(chunk.first + chunk.count, total);
    });
  };

  // Starting threads would take longer than a small job does.
  if (total <= workers.front().smallest) return compute(0, {0, total}, control.stop)();

  std::uint64_t next = 0;
  const auto claim = [&](std::size_t worker) -> std::optional<Task> {
    const std::scoped_lock lock(mutex);
    const Chunk chunk{next, pacing.next_size(worker, total - next)};
    if (chunk.count == 0) {
      pacing.record(worker, 0, 0);  // The other workers must not count on this one.
      return std::nullopt;
    }
    next += chunk.count;
    return Task{chunk.count, [&compute, worker, chunk](const std::stop_token& stop) {
                  return compute(worker, chunk, stop);
                }};
  };
  run_pipeline(workers.size(), window, claim, control.stop);
}

}  // namespace clproof

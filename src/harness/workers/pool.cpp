#include "harness/workers/pool.hpp"

#include <clproof/error.hpp>
#include "core/runtime/pipeline.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

namespace clproof {
namespace {

// Calls it without the lock, and gives what it threw.
std::exception_ptr call_unlocked(std::unique_lock<std::mutex>& lock,
                                 const std::function<void()>& function) {
  std::exception_ptr failure;
  lock.unlock();
  try {
    function();
  } catch (...) {
    failure = std::current_exception();
  }
  lock.lock();
  return failure;
}

}  // namespace

std::size_t default_jobs() { return std::min<std::size_t>(host_threads(), 16); }

void WorkerPool::add(Task task, std::optional<std::size_t> thread) {
  const std::scoped_lock lock(mutex_);
  if (!failure_) waiting_.push_back({std::move(task), thread});
  changed_.notify_all();
}

void WorkerPool::deliver(std::function<void()> delivery) {
  const std::scoped_lock lock(mutex_);
  deliveries_.push_back(std::move(delivery));
  changed_.notify_all();
}

void WorkerPool::fail(const std::exception_ptr& failure) {
  if (!failure || failure_) return;
  failure_ = failure;
  waiting_.clear();
  stop_.request_stop();
}

void WorkerPool::work(const std::stop_token& closing, std::size_t thread) {
  std::unique_lock lock(mutex_);
  auto next = waiting_.end();
  const auto finds_task = [&] {
    next = std::find_if(waiting_.begin(), waiting_.end(), [&](const Waiting& each) {
      return each.thread.value_or(thread) == thread;
    });
    return is_running_ && next != waiting_.end();
  };
  while (changed_.wait(lock, closing, finds_task)) {
    const Task task = std::move(next->task);
    waiting_.erase(next);
    ++busy_;
    fail(call_unlocked(lock, [&, stop = stop_.get_token()] { task(stop); }));
    --busy_;
    changed_.notify_all();
  }
}

void WorkerPool::run(std::size_t threads, const std::stop_token& stop,
                     const std::function<void()>& tick) {
  while (threads_.size() < threads)
    threads_.emplace_back([this, thread = threads_.size()](const std::stop_token& closing) {
      work(closing, thread);
    });
  const std::stop_callback on_stop(stop, [&] {
    const std::scoped_lock lock(mutex_);
    fail(std::make_exception_ptr(Cancelled()));
    changed_.notify_all();
  });
  std::unique_lock lock(mutex_);
  is_running_ = true;
  changed_.notify_all();
  const auto is_idle = [&] { return busy_ == 0 && waiting_.empty(); };
  while (!is_idle() || !deliveries_.empty()) {
    changed_.wait_for(lock, std::chrono::milliseconds(200),
                      [&] { return is_idle() || !deliveries_.empty(); });
    for (const auto& delivery : std::exchange(deliveries_, {})) fail(call_unlocked(lock, delivery));
    if (!failure_) fail(call_unlocked(lock, tick));
  }
  is_running_ = false;
  stop_ = {};
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void for_each_in_pool(std::size_t count, std::size_t jobs, const std::stop_token& stop,
                      const std::function<void(std::size_t, const std::stop_token&)>& task,
                      const std::function<void(double)>& on_progress) {
  WorkerPool pool;
  double done = 0;
  for (std::size_t index = 0; index < count; ++index) {
    pool.add([&, index](const std::stop_token& own_stop) {
      task(index, own_stop);
      pool.deliver([&] { ++done; });
    });
  }
  pool.run(std::min(jobs, count), stop, [&] { on_progress(done / static_cast<double>(count)); });
}

}  // namespace clproof

#pragma once

#include "core/runtime/pipeline.hpp"

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

namespace clproof {

/// `run_pipeline` on every host core, for a caller that makes the tasks and has other work to do.
/// Deliveries run in the order of adding, on one background thread. Memory is bounded: `add` waits
/// while a few tasks for each core are undelivered. Destroying it drops those that are left.
class BackgroundPipeline {
 public:
  BackgroundPipeline()
      : runner_([this](const std::stop_token& stop) {
          try {
            const std::size_t threads = host_threads();
            run_pipeline(
                threads, 2 * threads, [this](std::size_t /*thread*/) { return claim(); }, stop);
          } catch (...) {
            const std::scoped_lock lock(mutex_);
            failure_ = std::current_exception();
            taken_.notify_all();
          }
        }) {}

  BackgroundPipeline(const BackgroundPipeline&) = delete;
  BackgroundPipeline& operator=(const BackgroundPipeline&) = delete;
  ~BackgroundPipeline() {
    runner_.request_stop();
    close();
  }

  /// This, `add_delivery` and `finish` rethrow the first exception of an earlier task.
  void add(std::function<Delivery()> compute) {
    const std::size_t max_waiting = host_threads();
    std::unique_lock lock(mutex_);
    taken_.wait(lock, [&] { return failure_ || waiting_.size() < max_waiting; });
    if (failure_) std::rethrow_exception(failure_);
    waiting_.push_back(
        {1, [compute = std::move(compute)](const std::stop_token& /*stop*/) { return compute(); }});
    offered_.notify_one();
  }

  void add_delivery(Delivery delivery) {
    add([delivery = std::move(delivery)] { return delivery; });
  }

  /// Waits for every delivery. Nothing may be added afterwards.
  void finish() {
    close();
    runner_.join();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::optional<Task> claim() {
    std::unique_lock lock(mutex_);
    offered_.wait(lock, [&] { return closed_ || !waiting_.empty(); });
    if (waiting_.empty()) return std::nullopt;
    Task task = std::move(waiting_.front());
    waiting_.pop_front();
    taken_.notify_one();
    return task;
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    offered_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable offered_;
  std::condition_variable taken_;
  std::deque<Task> waiting_;
  bool closed_ = false;
  std::exception_ptr failure_;
  std::jthread runner_;
};

}  // namespace clproof

#pragma once

#include "core/runtime/pipeline.hpp"

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>

namespace clproof {

/// `run_pipeline` on every host core, for a caller that makes the tasks and has other work to do.
/// Deliveries run in the order of adding, on one background thread. Memory is bounded: `add` waits
/// while a few tasks for each core are undelivered. Destroying it drops those that are left.
class BackgroundPipeline {
 public:
  BackgroundPipeline();
  BackgroundPipeline(const BackgroundPipeline&) = delete;
  BackgroundPipeline& operator=(const BackgroundPipeline&) = delete;
  ~BackgroundPipeline();

  /// These three rethrow the first exception of an earlier task.
  void add(std::function<Delivery()> compute);
  void add_delivery(Delivery delivery);
  /// Waits for every delivery. Nothing may be added afterwards.
  void finish();

 private:
  std::optional<Task> claim();
  void close();

  std::mutex mutex_;
  std::condition_variable offered_;
  std::condition_variable taken_;
  std::deque<Task> waiting_;
  bool closed_ = false;
  std::exception_ptr failure_;
  std::jthread runner_;
};

}  // namespace clproof

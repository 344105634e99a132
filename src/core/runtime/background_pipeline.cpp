#include "core/runtime/background_pipeline.hpp"

#include <utility>

namespace clproof {

BackgroundPipeline::BackgroundPipeline()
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

BackgroundPipeline::~BackgroundPipeline() {
  runner_.request_stop();
  close();
}

std::optional<Task> BackgroundPipeline::claim() {
  std::unique_lock lock(mutex_);
  offered_.wait(lock, [&] { return closed_ || !waiting_.empty(); });
  if (waiting_.empty()) return std::nullopt;
  Task task = std::move(waiting_.front());
  waiting_.pop_front();
  taken_.notify_one();
  return task;
}

void BackgroundPipeline::add(std::function<Delivery()> compute) {
  const std::size_t max_waiting = host_threads();
  std::unique_lock lock(mutex_);
  taken_.wait(lock, [&] { return failure_ || waiting_.size() < max_waiting; });
  if (failure_) std::rethrow_exception(failure_);
  waiting_.push_back(
      {1, [compute = std::move(compute)](const std::stop_token& /*stop*/) { return compute(); }});
  offered_.notify_one();
}

void BackgroundPipeline::add_delivery(Delivery delivery) {
  add([delivery = std::move(delivery)] { return delivery; });
}

void BackgroundPipeline::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  offered_.notify_all();
}

void BackgroundPipeline::finish() {
  close();
  runner_.join();
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace clproof

#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>
#include <vector>

namespace clproof {

/// One for each core, up to a limit: each process holds a context, which on a GPU takes hundreds of
/// megabytes.
std::size_t default_jobs();

/// Threads that each wait on a worker process. A process dies with the thread that started it, so
/// the threads last as long as the pool does.
class WorkerPool {
 public:
  using Task = std::function<void(const std::stop_token&)>;

  /// The task runs during `run`: on the thread with that number, or else on the first that is free.
  void add(Task task, std::optional<std::size_t> thread = {});
  /// For a task: has `run` call this on its own thread. It may add more tasks.
  void deliver(std::function<void()> delivery);

  /// Runs all tasks and deliveries, on at least that many threads. It calls `tick` after
  /// deliveries, and five times a second. The first exception stops the other tasks, and is
  /// rethrown once they have ended. A stop throws Cancelled in the same way.
  void run(
      std::size_t threads, const std::stop_token& stop, const std::function<void()>& tick = [] {});

 private:
  struct Waiting {
    Task task;
    std::optional<std::size_t> thread;
  };

  void work(const std::stop_token& closing, std::size_t thread);
  /// Needs the mutex.
  void fail(const std::exception_ptr& failure);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::list<Waiting> waiting_;
  std::vector<std::function<void()>> deliveries_;
  std::size_t busy_ = 0;
  bool is_running_ = false;
  std::stop_source stop_;
  std::exception_ptr failure_;
  std::deque<std::jthread> threads_;
};

/// Calls `task` with each index below `count`, on up to `jobs` threads. `on_progress` gets the
/// fraction that is done.
void for_each_in_pool(std::size_t count, std::size_t jobs, const std::stop_token& stop,
                      const std::function<void(std::size_t, const std::stop_token&)>& task,
                      const std::function<void(double)>& on_progress);

}  // namespace clproof

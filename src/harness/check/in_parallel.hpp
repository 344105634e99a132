#pragma once

#include <clproof/scheduler.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <future>
#include <vector>

namespace clproof {

/// Calls `task` with each index below `count`, on up to `jobs` threads. Progress is reported on the
/// caller's.
inline void in_parallel(std::size_t count, std::size_t jobs, const Control& control,
                        const std::function<void(std::size_t)>& task) {
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> done = 0;
  std::vector<std::future<void>> threads(std::min(jobs, count));
  for (std::future<void>& thread : threads) {
    thread = std::async(std::launch::async, [&] {
      for (std::size_t own = next++; own < count; own = next++, ++done) task(own);
    });
  }
  for (std::future<void>& thread : threads) {
    while (thread.wait_for(std::chrono::milliseconds(200)) != std::future_status::ready) {
      if (control.progress) control.progress(done, count);
    }
    thread.get();
  }
}

}  // namespace clproof

#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <thread>
#include <vector>

namespace clproof {

/// Shares out work that takes microseconds, which is less than waking a thread does. Its helpers
/// stay busy for as long as it lives. The caller does any part that no helper has started, so a
/// machine with no idle core loses little.
class SpinningTeam {
 public:
  SpinningTeam(std::size_t parts, std::function<void(std::size_t part)> work);

  /// Does each part once.
  void run();

 private:
  enum class State { free, started, done };
  // The alignment keeps each part in its own cache line.
  struct alignas(128) Part {
    std::atomic<State> state = State::done;
  };
  bool try_part(std::size_t part);

  std::function<void(std::size_t)> work_;
  std::vector<Part> parts_;
  std::vector<std::jthread> helpers_;
};

}  // namespace clproof

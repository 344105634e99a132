#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <thread>
#include <utility>
#include <vector>

namespace clproof {

/// Shares out work that takes microseconds, which is less than waking a thread does. Its helpers
/// stay busy for as long as it lives. The caller does any part that no helper has started, so a
/// machine with no idle core loses little.
class SpinningTeam {
 public:
  SpinningTeam(std::size_t parts, std::function<void(std::size_t part)> work)
      : work_(std::move(work)), parts_(parts) {
    for (std::size_t part = 1; part < parts; ++part) {
      helpers_.emplace_back([this, part](const std::stop_token& stop) {
        while (!stop.stop_requested())
          spin_until([&] { return try_part(part) || stop.stop_requested(); });
      });
    }
  }

  /// Does each part once.
  void run() {
    for (Part& part : parts_) part.state.store(State::free, std::memory_order_release);
    for (std::size_t part = 0; part < parts_.size(); ++part) try_part(part);
    for (const Part& part : parts_) spin_until([&] { return part.state == State::done; });
  }

 private:
  enum class State { free, started, done };
  // The alignment keeps each part in its own cache line.
  struct alignas(128) Part {
    std::atomic<State> state = State::done;
  };

  // Now and then it gives way, in case the thread that it waits for needs this core.
  static void spin_until(const auto& condition) {
    for (unsigned turn = 1; !condition(); ++turn) {
      if (turn % 4096 == 0) std::this_thread::yield();
    }
  }

  bool try_part(std::size_t part) {
    std::atomic<State>& state = parts_[part].state;
    State expected = State::free;
    if (state != expected || !state.compare_exchange_strong(expected, State::started)) return false;
    work_(part);
    state.store(State::done, std::memory_order_release);
    return true;
  }

  std::function<void(std::size_t)> work_;
  std::vector<Part> parts_;
  std::vector<std::jthread> helpers_;
};

}  // namespace clproof

#include "core/runtime/spinning_team.hpp"

#include <utility>

namespace clproof {
namespace {

// Now and then it gives way, in case the thread that it waits for needs this core.
void spin_until(const auto& condition) {
  for (unsigned turn = 1; !condition(); ++turn) {
    if (turn % 4096 == 0) std::this_thread::yield();
  }
}

}  // namespace

SpinningTeam::SpinningTeam(std::size_t parts, std::function<void(std::size_t)> work)
    : work_(std::move(work)), parts_(parts) {
  for (std::size_t part = 1; part < parts; ++part) {
    helpers_.emplace_back([this, part](const std::stop_token& stop) {
      while (!stop.stop_requested())
        spin_until([&] { return try_part(part) || stop.stop_requested(); });
    });
  }
}

bool SpinningTeam::try_part(std::size_t part) {
  std::atomic<State>& state = parts_[part].state;
  State expected = State::free;
  if (state != expected || !state.compare_exchange_strong(expected, State::started)) return false;
  work_(part);
  state.store(State::done, std::memory_order_release);
  return true;
}

void SpinningTeam::run() {
  for (Part& part : parts_) part.state.store(State::free, std::memory_order_release);
  for (std::size_t part = 0; part < parts_.size(); ++part) try_part(part);
  for (const Part& part : parts_) spin_until([&] { return part.state == State::done; });
}

}  // namespace clproof

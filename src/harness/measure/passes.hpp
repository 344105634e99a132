#pragma once

#include <clproof/timing.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

namespace clproof {

/// Seconds for one pass of a job, from host memory to host memory.
struct PassTime {
  double wall = 0;
  DeviceTime device;

  PassTime& operator+=(const PassTime& other) {
    wall += other.wall;
    device += other.device;
    return *this;
  }
};

/// The mean of `passes` passes, after an untimed one if there are several.
PassTime time_passes(std::uint64_t passes, const std::function<DeviceTime()>& pass);

/// The host's work in a job. Stages overlap, and some run on several threads.
enum class Stage { reading, parsing, formatting, encoding, verifying, writing };

inline constexpr auto stage_names = std::to_array<std::string_view>(
    {"reading", "parsing", "formatting", "encoding", "verifying", "writing"});

/// The seconds spent in each stage. Each thread keeps its own, and deliveries add them up.
struct StageTimes {
  /// Runs `work`, and gives its result.
  template <class Work>
  auto time(Stage stage, const Work& work) {
    struct Scope {
      ~Scope() { total += stopwatch.seconds(); }
      double& total;
      Stopwatch stopwatch;
    };
    const Scope scope{seconds.at(static_cast<std::size_t>(stage))};
    return work();
  }

  StageTimes& operator+=(const StageTimes& other) {
    for (std::size_t stage = 0; stage < seconds.size(); ++stage)
      seconds.at(stage) += other.seconds.at(stage);
    return *this;
  }

  std::array<double, stage_names.size()> seconds{};
};

}  // namespace clproof

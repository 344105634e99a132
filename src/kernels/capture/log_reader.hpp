#pragma once

#include "kernels/capture/sources.hpp"

#include <fstream>

namespace clproof::kernels::capture {

/// Makes the files that the recorder writes, and follows them while the program runs.
class LogReader {
 public:
  LogReader(std::filesystem::path folder, const Settings& settings);

  /// Takes in the whole entries that are new.
  void read();
  /// The process of each launch that has begun and not ended, by its number.
  const std::map<std::uint64_t, int>& running() const { return running_; }
  /// Says how one of those ended.
  void set_fault(std::uint64_t launch, const Fault& fault) { launches_.at(launch).fault = fault; }

  /// Call it once, when the program has ended.
  void finish(Capture& capture);

 private:
  struct Build {
    KeptSource kept;
    DeviceRecord device;
    bool has_ended = false;
  };

  void add_build(const BuildRecord& build);
  void add_result(ResultRecord result);

  std::filesystem::path folder_;
  std::ifstream log_;
  std::uint64_t position_ = 0;
  std::map<std::uint64_t, Build> builds_;
  /// By their slots.
  std::map<std::size_t, KernelRecord> kernels_;
  std::map<std::uint64_t, CapturedLaunch> launches_;
  std::map<std::uint64_t, int> running_;
};

}  // namespace clproof::kernels::capture

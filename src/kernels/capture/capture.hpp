#pragma once

#include "core/base/child.hpp"
#include "harness/workers/fault.hpp"
#include "kernels/capture/records.hpp"

#include <stop_token>

// Runs a program with the recorder in it, and gathers what that saw.

namespace clproof::kernels::capture {

struct CaptureRequest {
  /// The program is looked up in PATH.
  std::vector<std::string> command;
  /// The recorder's library.
  std::filesystem::path recorder;
  /// Only the choice of launches, and the limit on disk, are the caller's to set.
  Settings settings;
  /// A process is killed once a captured launch has taken this many seconds.
  double timeout = 60;
};

/// A program that builds from any folder, without the variables that it first had.
struct CapturedSource {
  auto operator<=>(const CapturedSource&) const = default;

  std::string text;
  std::string options;
};

struct CapturedLaunch {
  LaunchRecord record;
  /// What its memory held afterwards. A launch that failed or never ended has nothing.
  std::optional<std::vector<Chunks>> results;
  /// How it failed, if that is known.
  std::optional<Fault> fault;
};

/// A kernel of one source and options, on one device, in any of the program's processes.
struct CapturedKernel {
  /// Whether this stands for a build that never ended. It then has no name and no launches.
  bool is_unbuilt() const { return name.empty(); }

  std::string name;
  DeviceRecord device;
  CapturedSource source;
  std::uint64_t launches = 0;
  std::uint64_t last_number = 0;
  /// The device's time for those launches that were `timed`.
  double seconds = 0;
  std::uint64_t timed = 0;
  std::map<Omission, std::uint64_t> left_out;
  /// The error code of the last launch that the driver refused, or 0.
  int refusal = 0;
  std::vector<CapturedLaunch> captured;
};

struct Capture {
  Child::Ending ending;
  /// Whether some that it started are still running.
  bool has_left_processes = false;
  /// In the order of their first launches.
  std::vector<CapturedKernel> kernels;
  std::uint64_t failed_builds = 0;
  /// The file that the launches' chunks are in.
  std::filesystem::path data;
  /// The bytes that it took on disk, and the time for which the program ran.
  std::uint64_t bytes = 0;
  double seconds = 0;
};

/// The program has this process's standard streams. `folder` must be empty and private, and must
/// outlive the result. A stop ends the program. Throws InputError if that cannot start.
Capture capture_program(const CaptureRequest& request, const std::filesystem::path& folder,
                        const std::stop_token& stop);

/// Why launches were left out, as words that follow their number.
std::string_view reason_for(Omission omission);
/// Such as "not-chosen", for reports.
std::string_view name_of(Omission omission);

}  // namespace clproof::kernels::capture

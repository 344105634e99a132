#pragma once

#include "harness/check/grouping.hpp"
#include "harness/check/runner.hpp"
#include "harness/observer.hpp"
#include "harness/workers/messages.hpp"
#include "kernels/capture/capture.hpp"

// Finds the bad launch in a program that knows nothing of clproof. docs/kernels/diagnosing.md says
// how.

namespace clproof::kernels {

struct DiagnoseRequest {
  capture::CaptureRequest capture;
  /// Only its worker's command, its jobs and its strictness matter.
  RunSettings settings;
  /// Without one, it is a device of another platform, if there is any.
  std::optional<DeviceAddress> reference_device;
  /// Optional: the folder for kernel files and reproducers.
  std::filesystem::path evidence;
};

/// What a case of `diagnose` has besides a case of `check`.
struct DiagnosedKernel {
  std::string name;
  /// Its index among the results' devices, unless only the program could see it.
  std::optional<std::size_t> device;
  std::uint64_t launches = 0;
  std::uint64_t judged = 0;
  std::map<capture::Omission, std::uint64_t> left_out;
  /// The error code of the last launch that the driver refused, or 0.
  int refusal = 0;
  /// The number of the launch that failed, or else of the one in the kernel file. Otherwise 0.
  std::uint64_t launch = 0;
  /// The device's time for all its launches in the program, or 0 if none was timed.
  double seconds = 0;
  /// Optional, and within the folder of evidence.
  std::filesystem::path kernel_file;
};

struct DiagnoseResults {
  std::uint64_t launches() const;
  /// The launches that could not be judged. Those that sampling left out count only if their kernel
  /// has no judged launch.
  std::uint64_t unjudged() const;

  /// A case for each kernel. Failures come first, in the order of their launches.
  CheckResults checks{{}};
  /// In the same order.
  std::vector<DiagnosedKernel> kernels;
  /// Those that the program used, and then any other that it was compared with.
  std::vector<DescribedDevice> devices;
  /// The indices of those that it was compared with.
  std::set<std::size_t> reference_devices;
  Child::Ending ending;
  /// The builds that gave the program an error. Some programs try them on purpose.
  std::uint64_t failed_builds = 0;
  /// The time for which the program ran, and the disk that its capture took.
  double program_seconds = 0;
  std::uint64_t capture_bytes = 0;
};

/// Runs the program, and then judges its launches. A stop while the program runs ends only that.
/// Throws InputError if the program cannot start.
DiagnoseResults diagnose_program(const DiagnoseRequest& request, const Observer& observer);

}  // namespace clproof::kernels

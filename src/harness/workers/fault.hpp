#pragma once

#include <exception>
#include <string>
#include <string_view>

namespace clproof {

/// What a worker is doing. It decides how long that may take, and whose fault a crash is.
enum class Phase {
  /// clproof's own code, such as computing references.
  host,
  build,
  /// Some drivers compile again at a kernel's first launch.
  first_launch,
  launch,
};

/// Work that a job does besides running what it tests. A fault there is not that code's own.
enum class JobStage {
  none,
  /// Computing what the outputs are compared with.
  reference,
  /// Work that later jobs can do without.
  optional,
  /// Looking for the line of a sanitizer's check that has failed.
  placing_error,
};

/// Why a worker gave no result.
struct Fault {
  enum class Kind {
    crash,
    timeout,
    /// An OpenCL call or command failed.
    api_error,
    build_error,
    wrong_result,
    unavailable,
    bad_input,
    /// A bug in clproof, or the host ran out of something.
    internal,
  };

  Kind kind = Kind::internal;
  std::string detail;
  Phase phase = Phase::host;
  /// Unless it is `none`, the detail ends in the worker's words for it.
  JobStage stage = JobStage::none;
  /// The OpenCL function that failed, if one did, and its error code.
  std::string call;
  int code = 0;
  std::string build_log;
  /// The signal that killed the process, such as "SIGSEGV", if one did.
  std::string signal;
};

/// The name that soak and fleet reports use, such as "crash" or "bad input".
std::string_view name_of(Fault::Kind kind);

/// The fault that an exception stands for.
Fault fault_of(const std::exception_ptr& exception);

/// Throws the matching exception for a fault that is the user's or clproof's, not the device's.
void require_device_fault(const Fault& fault);

}  // namespace clproof

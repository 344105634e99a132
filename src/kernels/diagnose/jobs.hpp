#pragma once

#include "harness/check/jobs.hpp"
#include "kernels/capture/capture.hpp"
#include "kernels/sanitizer/parsing/simplifications.hpp"

// What `diagnose` asks of a worker. Any job may lose the process, so each carries all that it
// needs.

namespace clproof {
class Server;
}

namespace clproof::kernels::capture {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CapturedSource, text, options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CapturedLaunch, record, results)
}  // namespace clproof::kernels::capture

namespace clproof::kernels {

/// One launch of a program's, or only a build.
struct Subject {
  DeviceAddress device;
  std::optional<DeviceAddress> reference_device;
  capture::CapturedSource source;
  std::string kernel;
  std::optional<capture::CapturedLaunch> launch;
  /// The capture's file of data.
  std::string data;
};

/// It fails as `unavailable`, outside any stage, if the launch cannot be run again at all.
struct SanitizeLaunchJob {
  static constexpr const char* name = "sanitize launch";
  using Result = Sanitization;

  Subject subject;
};

struct CompareLaunchJob {
  static constexpr const char* name = "compare launch";
  using Result = BuildComparison;

  Subject subject;
  OtherBuild other;
  /// Whether the tested build runs again. Otherwise its results are those that the program got.
  bool replays = false;
};

/// Builds the source as the program did, and makes any launch.
struct ReplayJob {
  static constexpr const char* name = "replay";
  using Result = bool;

  Subject subject;
};

struct ListEditsJob {
  static constexpr const char* name = "list edits";
  using Result = sanitizer::Simplifications;

  Subject subject;
};

/// The launch as a plan, which expects the results of the `witness`, if there is one.
struct PlanLaunchJob {
  static constexpr const char* name = "plan launch";
  using Result = TestPlan;

  Subject subject;
  std::optional<OtherBuild> witness;
};

/// Writes that plan as a kernel file.
struct WriteLaunchJob {
  static constexpr const char* name = "write launch";
  using Result = bool;

  PlanLaunchJob plan;
  std::string path;
  std::string heading;
  /// Whether memory that nothing had written is left without values.
  bool leaves_unset = false;
  /// Whether it passed beside an unoptimised build, whose differences the file must then allow.
  bool has_passed = false;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Subject, device, reference_device, source, kernel, launch, data)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SanitizeLaunchJob, subject)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompareLaunchJob, subject, other, replays)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReplayJob, subject)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ListEditsJob, subject)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PlanLaunchJob, subject, witness)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WriteLaunchJob, plan, path, heading, leaves_unset, has_passed)

/// The worker's side.
void serve_launches(Server& server);

}  // namespace clproof::kernels

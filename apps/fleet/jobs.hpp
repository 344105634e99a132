#pragma once

#include "core/formats/json.hpp"
#include "harness/bench/jobs.hpp"
#include "harness/check/grouping.hpp"
#include "harness/result_json.hpp"
#include "harness/workers/device_json.hpp"
#include "harness/workers/messages.hpp"
#include "mandelbrot/rendering/scene.hpp"

#include <map>
#include <string>
#include <vector>

// What the leader asks of each rank's worker.

namespace clproof {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(View, x, y, size, width, height, flipped, stretch, stretch_angle,
                                   rotation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ColourScale, logarithmic, start, period, cycles)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Scene, view, max_iterations, precision, fma, brute_force,
                                   antialias, palette, colour_scale, colours, shading, light_angle)
namespace mandelbrot {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ResolvedScene, view, max_iterations, precision, fma, brute_force,
                                   antialias, palette, colour_scale, colours, shading, light_angle)
}  // namespace mandelbrot
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RenderOutputs, counts, rgb, first_row, rows, exterior)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reproducer, folder, kernel_lines, compiled, interrupted)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FailureGroup, members, pattern, constructs, passed_over,
                                   cured_by_opt_disable, reproducer)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GroupedResults, results, groups, not_run, interrupted)

}  // namespace clproof

namespace clproof::fleet {

struct OpenedDevice {
  DeviceInfo device;
  std::size_t devices_on_host = 0;
};

/// Gives the worker its device. It comes before any other job.
struct OpenDeviceJob {
  static constexpr const char* name = "open device";
  using Result = OpenedDevice;

  DeviceChoice choice;
  bool fp64 = false;
  /// Whether a CPU will do when a GPU was asked for.
  bool may_fall_back = true;
  /// The rank's number among those of its host.
  int local_rank = 0;
  std::string flags;
  /// These are not paths, because each host has its own folders.
  bool use_cache = true;
  bool use_tuning = true;
};

struct CheckedShard {
  GroupedResults results;
  /// The text of each file, by its path from the folder of reproducers.
  std::map<std::string, std::string> reproducer_files;
};

/// Runs one shard. Each event is a GroupedResults with the cases that have ended since the last.
struct CheckJob {
  static constexpr const char* name = "check";
  using Result = CheckedShard;

  std::vector<std::string> patterns;
  bool quick = false;
  std::size_t shard = 1;
  std::size_t shards = 1;
  std::string expectations;
  bool reproducers = false;
};

inline bool is_crash_or_hang(const Measurement& measurement) {
  return measurement.status == ResultStatus::crash || measurement.status == ResultStatus::timeout;
}

/// Runs benchmarks up to the first crash or hang, because each further hang would take the whole
/// timeout again.
struct BenchJob {
  static constexpr const char* name = "bench";
  using Result = std::vector<Measurement>;

  std::vector<std::string> patterns;
  double scale = 1;
  double timeout = 0;
};

struct ResolveJob {
  static constexpr const char* name = "resolve";
  using Result = mandelbrot::ResolvedScene;

  Scene scene;
  /// Whether also to build its program and its reference orbit.
  bool prepare = false;
};

/// Bytes are strings here, which CBOR carries as they are.
struct RenderedPiece {
  std::string rgb_or_png;
  std::string counts;
  std::string exterior;
  Verdict verdict;
};

struct BandJob {
  static constexpr const char* name = "band";
  using Result = RenderedPiece;

  mandelbrot::ResolvedScene scene;
  RenderOutputs outputs;
  bool verify = false;
};

struct FrameJob {
  static constexpr const char* name = "frame";
  using Result = RenderedPiece;

  mandelbrot::ResolvedScene scene;
  bool verify = false;
};

/// Makes this process a worker: a rank's own, which answers these jobs, or one that
/// such a worker starts to run cases or benchmarks.
void run_worker();

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OpenedDevice, device, devices_on_host)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OpenDeviceJob, choice, fp64, may_fall_back, local_rank, flags,
                                   use_cache, use_tuning)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CheckedShard, results, reproducer_files)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CheckJob, patterns, quick, shard, shards, expectations,
                                   reproducers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BenchJob, patterns, scale, timeout)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ResolveJob, scene, prepare)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RenderedPiece, rgb_or_png, counts, exterior, verdict)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BandJob, scene, outputs, verify)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FrameJob, scene, verify)

}  // namespace clproof::fleet

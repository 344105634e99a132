#pragma once

#include "core/formats/optional_json.hpp"
#include "harness/bench/jobs.hpp"
#include "harness/check/case_json.hpp"
#include "harness/check/grouping.hpp"
#include "harness/measure/verdict_json.hpp"
#include "harness/workers/device_json.hpp"
#include "harness/workers/messages.hpp"
#include "mandelbrot/rendering/resolved_scene.hpp"

#include <map>
#include <string>
#include <vector>

// What the leader asks of each rank's worker.

namespace clproof {

struct Introduction {
  DeviceInfo device;
  std::size_t devices_of_host = 0;
};

/// It comes first, and gives the worker its device.
struct IntroduceJob {
  static constexpr const char* name = "introduce";
  using Result = Introduction;

  DeviceChoice choice;
  bool fp64 = false;
  /// Whether a CPU will do when a GPU was asked for.
  bool may_fall_back = true;
  /// The rank's number among those of its host.
  std::size_t place = 0;
  std::string flags;
  /// Each host has its own folders for these.
  bool use_cache = true;
  bool use_tuning = true;
};

struct CheckedShard {
  GroupedResults results;
  /// Of the reproducers: the text of each, by its path from their folder.
  std::map<std::string, std::string> files;
};

/// Meanwhile each event is a GroupedResults with the cases that have ended since the last.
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

struct BenchJob {
  static constexpr const char* name = "bench";
  using Result = std::vector<Measurement>;

  std::vector<std::string> patterns;
  double scale = 1;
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
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Introduction, device, devices_of_host)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(IntroduceJob, choice, fp64, may_fall_back, place, flags,
                                   use_cache, use_tuning)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reproducer, folder, kernel_lines, compiled)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FailureGroup, members, pattern, constructs, passed_over,
                                   cured_by_opt_disable, reproducer)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GroupedResults, results, groups, not_run, interrupted)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CheckedShard, results, files)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CheckJob, patterns, quick, shard, shards, expectations,
                                   reproducers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BenchJob, patterns, scale)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ResolveJob, scene, prepare)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RenderedPiece, rgb_or_png, counts, exterior, verdict)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BandJob, scene, outputs, verify)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FrameJob, scene, verify)

}  // namespace clproof

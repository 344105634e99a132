#pragma once

#include "core/base/output_file.hpp"
#include "core/runtime/background_pipeline.hpp"
#include "harness/measure/passes.hpp"
#include "harness/measure/verdict.hpp"
#include "mandelbrot/rendering/engine.hpp"

#include <cstdint>
#include <functional>

namespace clproof::mandelbrot {

/// Where a picture's files go. An empty sink is a file that is not wanted.
struct PictureSinks {
  ByteSink png;
  ByteSink counts;
  ByteSink distances;
  OutputFile* exr = nullptr;
};

struct RenderRequest {
  bool verify = false;
  /// Timed passes before the one that is written. With 0, that one is timed, writing and all.
  std::uint64_t timed_passes = 0;
  bool count_iterations = false;
};

struct PictureOutcome {
  PictureOutcome& operator+=(const PictureOutcome& other);

  PassTime time;
  /// What all the timed passes took, warm-up included.
  double timing_seconds = 0;
  StageTimes stages;
  double iterations = 0;
  double longest_launch = 0;
  Verdict verdict;
  /// Whether any pixel escaped before the iteration limit.
  bool shows_anything = false;
};

/// Passes a scene's bands to the sink, from top to bottom.
using BandSource =
    std::function<PictureOutcome(const ResolvedScene&, const RenderOutputs&, const BandSink&)>;

/// Bands from this process's devices, timed and verified as requested.
BandSource rendered_by(RenderEngine& renderer, const RenderRequest& request,
                       const Control& control = {});

/// Streams bands, with their counts, colours and exterior, into an OpenEXR file. The last completes
/// it. The file and the scene must outlive the sink. Failures throw OutputError.
BandSink exr_writer(OutputFile& file, const ResolvedScene& scene);

/// Streams scenes into their files. One is compressed and written while the next is drawn.
class PictureWriter {
 public:
  /// Returns after the last band. The PNG's sink is called from another thread, until `finish`.
  PictureOutcome draw(const ResolvedScene& scene, const PictureSinks& sinks,
                      const BandSource& source);
  /// Runs `action` on that thread, once what has been drawn is written.
  void then(Delivery action) { pipeline_.add_delivery(std::move(action)); }
  /// Waits for the files, and gives the time spent on them in the background.
  StageTimes finish();

 private:
  StageTimes stages_;
  BackgroundPipeline pipeline_;
};

/// Streams one scene into its files, and waits for them.
PictureOutcome write_picture(const ResolvedScene& scene, const PictureSinks& sinks,
                             const BandSource& source);

}  // namespace clproof::mandelbrot

#pragma once

#include <clproof/mandelbrot.hpp>
#include "base/output_file.hpp"
#include "measure/passes.hpp"
#include "measure/verdict.hpp"

#include <cstdint>
#include <functional>

namespace clproof {

/// Where a picture's PNG and NumPy files go. An empty sink is a file that is not wanted.
struct PictureSinks {
  ByteSink png;
  ByteSink counts;
};

struct RenderRequest {
  bool verify = false;
  /// Timed passes before the one that is written. With 0, that one is timed, writing and all.
  std::uint64_t timed_passes = 0;
  bool count_iterations = false;
};

struct PictureOutcome {
  PassTime time;
  double iterations = 0;
  double longest_launch = 0;
  Verdict verdict;
  /// Whether any pixel escaped before the cap.
  bool shows_anything = false;
};

using BandSink = std::function<void(const Band&)>;
/// Passes a resolved scene's bands to the sink, from top to bottom.
using BandSource =
    std::function<PictureOutcome(const Scene&, const RenderOutputs&, const BandSink&)>;

/// Bands from this process's devices, timed and verified as requested.
BandSource rendered_by(Renderer& renderer, const RenderRequest& request,
                       const Control& control = {});

/// Streams a resolved scene into its files.
PictureOutcome write_picture(const Scene& scene, const PictureSinks& sinks,
                             const BandSource& source);

}  // namespace clproof

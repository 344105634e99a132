#pragma once

#include <clproof/mandelbrot.hpp>
#include "base/output_file.hpp"
#include "measure/passes.hpp"
#include "measure/verdict.hpp"

#include <cstdint>

namespace clproof {

struct PictureRequest {
  OutputFile* png = nullptr;
  OutputFile* counts = nullptr;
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

/// Streams a resolved scene into the files, which are flushed but not committed.
PictureOutcome draw_picture(Renderer& renderer, const Scene& scene, const PictureRequest& request,
                            const Control& control = {});

}  // namespace clproof

#pragma once

#include <clproof/mandelbrot.hpp>

#include <cstdint>
#include <filesystem>
#include <vector>

namespace clproof {

inline constexpr std::uint32_t most_frames = 1'000'000;

/// A scale that suited each frame would make the colours flicker, so an automatic one is replaced.
Scene with_steady_colours(Scene scene);

/// Frames from the home view to a target, at a constant rate of zoom.
struct Film {
  /// Resolved.
  Scene frame(std::uint32_t index) const;

  /// "zoom.png" gives "zoom-00042.png", and a folder gives "frame-00042.png" in it.
  std::filesystem::path path(std::uint32_t index) const;

  /// Those whose file is not a whole PNG of just that frame. It makes their folder.
  std::vector<std::uint32_t> missing_frames() const;

  /// Resolved.
  Scene target;
  /// If automatic, each frame takes the cheapest.
  Precision precision;
  std::uint32_t frames;
  std::filesystem::path output;
};

}  // namespace clproof

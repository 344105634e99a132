#pragma once

#include <clproof/mandelbrot.hpp>

#include <cstdint>
#include <filesystem>
#include <vector>

namespace clproof {

inline constexpr std::uint32_t most_frames = 1'000'000;

/// A logarithmic colour scale, in the terms in which two are blended.
struct ColourKey {
  double start = 0;
  double log2_period = 0;
  float cycles = 1;
};

/// Frames from the home view to a target, at a constant rate of zoom.
struct Film {
  /// Resolved.
  Scene frame(std::uint32_t index) const;

  /// For colours that follow the depth, resolve this many keys, and give their colour scales in
  /// order to `follow`. A scale that suited each frame alone would make the colours flicker.
  std::uint32_t key_count() const;
  Scene key(std::uint32_t index) const;
  void follow(const std::vector<ColourScale>& scales);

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
  /// At evenly spaced depths. With none, every frame has the target's colour scale.
  std::vector<ColourKey> colour_keys;
};

}  // namespace clproof

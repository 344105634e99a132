#pragma once

#include "mandelbrot/rendering/scene.hpp"

#include <cstdint>
#include <filesystem>
#include <vector>

namespace clproof::mandelbrot {

inline constexpr std::uint32_t max_frames = 1'000'000;

/// Frames from the home view to a target, at a constant rate of zoom.
struct Film {
  ResolvedScene frame(std::uint32_t index) const;

  /// For colours that follow the depth, resolve each key frame, and give their colour scales in
  /// order to `set_key_scales`. A scale that suited each frame alone would flicker.
  std::uint32_t key_count() const;
  Scene key_frame(std::uint32_t index) const;
  void set_key_scales(std::vector<ColourScale> scales);

  /// "zoom.png" gives "zoom-00042.png", and a folder gives "frame-00042.png" in it.
  std::filesystem::path path(std::uint32_t index) const;

  /// The frames whose file is not an intact PNG of the right scene. It makes their folder.
  std::vector<std::uint32_t> missing_frames() const;

  ResolvedScene target;
  /// If it is automatic, each frame takes the cheapest precision that resolves it.
  Precision precision;
  std::uint32_t frames;
  std::filesystem::path output;
  /// The key frames' scales, at evenly spaced depths. With none, every frame has the target's
  /// colour scale.
  std::vector<ColourScale> key_scales;
};

}  // namespace clproof::mandelbrot

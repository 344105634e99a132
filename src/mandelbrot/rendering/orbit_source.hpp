#pragma once

#include "mandelbrot/rendering/orbit.hpp"
#include "mandelbrot/rendering/resolved_scene.hpp"

#include <cstdint>
#include <filesystem>
#include <memory>
#include <thread>

namespace clproof::mandelbrot {

/// Keeps the latest reference orbit for as long as it serves the scenes that follow.
class OrbitSource {
 public:
  explicit OrbitSource(const std::filesystem::path& cache_directory) : cache_(cache_directory) {}

  /// Starts on a deep scene's orbit in the background, and does nothing for another scene.
  void start(const Scene& scene);

  /// The orbit for a deep scene, and null for another. It takes over from the background, and
  /// throws as `ReferenceOrbit::extend` does.
  const ReferenceOrbit* orbit_for(const ResolvedScene& scene, const Control& control = {},
                                  std::uint64_t max_bytes = UINT64_MAX);

 private:
  OrbitCache cache_;
  std::unique_ptr<ReferenceOrbit> orbit_;
  std::jthread background_;
};

}  // namespace clproof::mandelbrot

#pragma once

#include <clproof/mandelbrot.hpp>
#include "mandelbrot/rendering/orbit.hpp"

#include <cstdint>
#include <filesystem>
#include <memory>
#include <thread>

namespace clproof {

/// Keeps the latest reference orbit for as long as it serves the scenes that follow.
class OrbitSource {
 public:
  explicit OrbitSource(const std::filesystem::path& cache_directory) : cache_(cache_directory) {}

  /// Starts on a deep scene's orbit in the background, and does nothing for another scene. The
  /// scene need not be resolved.
  void start(const Scene& scene);

  /// Gives a source that was started before there was a renderer, while the driver loaded, to one.
  static void install(std::unique_ptr<OrbitSource> source, Renderer& renderer);

  /// As `ReferenceOrbit::extend`. It takes over from the background.
  const ReferenceOrbit& orbit_for(const Scene& scene, const Control& control,
                                  std::uint64_t most_bytes);

 private:
  OrbitCache cache_;
  std::unique_ptr<ReferenceOrbit> orbit_;
  std::jthread background_;
};

}  // namespace clproof

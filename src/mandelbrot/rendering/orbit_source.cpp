#include "mandelbrot/rendering/orbit_source.hpp"

#include "mandelbrot/rendering/limits.hpp"

namespace clproof {

void OrbitSource::start(const Scene& scene) {
  // The device's limit is not known yet, and this is the least that OpenCL allows.
  constexpr std::uint64_t most_bytes = std::uint64_t{128} << 20U;
  validate(scene);
  if (!is_deep(precision_for(scene))) return;
  background_ = {};
  background_ = std::jthread([this, scene](const std::stop_token& stop) {
    try {
      const Geometry geometry(scene.view, scene.antialias);
      orbit_ = std::make_unique<ReferenceOrbit>(geometry, cache_);
      orbit_->extend(geometry, scene.max_iterations.value_or(largest_deep_cap), {stop}, most_bytes);
    } catch (const std::exception&) {
      // `orbit_for` goes on from here, and meets the same trouble if it is real.
    }
    if (orbit_) orbit_->rewind();
  });
}

const ReferenceOrbit& OrbitSource::orbit_for(const Scene& scene, const Control& control,
                                             std::uint64_t most_bytes) {
  background_ = {};
  const Geometry geometry(scene.view, scene.antialias);
  if (!orbit_ || !orbit_->serves(geometry))
    orbit_ = std::make_unique<ReferenceOrbit>(geometry, cache_);
  orbit_->extend(geometry, *scene.max_iterations, control, most_bytes);
  return *orbit_;
}

}  // namespace clproof

#include "mandelbrot/rendering/orbit_source.hpp"

#include "mandelbrot/rendering/limits.hpp"

namespace clproof::mandelbrot {

void OrbitSource::start(const Scene& scene) {
  // The device's limit is not known yet, and this is the least that OpenCL allows.
  constexpr std::uint64_t max_bytes = std::uint64_t{128} << 20U;
  validate(scene);
  if (!is_deep(precision_for(scene))) return;
  background_ = {};
  background_ = std::jthread([this, scene](const std::stop_token& stop) {
    try {
      const Geometry geometry(scene.view, scene.antialias);
      orbit_ = std::make_unique<ReferenceOrbit>(geometry, cache_);
      orbit_->extend(geometry, scene.max_iterations.value_or(max_deep_iterations), {stop},
                     max_bytes);
    } catch (const std::exception&) {
      // `orbit_for` goes on from here, and meets the same trouble if it is real.
    }
    if (orbit_) orbit_->rewind();
  });
}

const ReferenceOrbit* OrbitSource::orbit_for(const ResolvedScene& scene, const Control& control,
                                             std::uint64_t max_bytes) {
  if (!is_deep(scene.precision)) return nullptr;
  background_ = {};
  const Geometry geometry = scene.geometry();
  if (!orbit_ || !orbit_->serves(geometry))
    orbit_ = std::make_unique<ReferenceOrbit>(geometry, cache_);
  orbit_->extend(geometry, scene.max_iterations, control, max_bytes);
  return orbit_.get();
}

}  // namespace clproof::mandelbrot

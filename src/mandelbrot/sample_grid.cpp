#include "mandelbrot/sample_grid.hpp"

#include "mandelbrot/palettes.hpp"

namespace clproof {
namespace {

Perturbation perturbation_of(const Geometry& geometry, const ReferenceOrbit& orbit,
                             const std::stop_token& stop) {
  long exponent = 0;
  const double step = mpfr_get_d_2exp(&exponent, BigFloat(geometry.step, 53).get(), MPFR_RNDN);
  const std::complex<double> reference = geometry.offset_of(orbit.c());
  const ComplexFloatExp reach(step * (geometry.radius() + std::abs(reference)), 0,
                              static_cast<int>(exponent));
  return {orbit.points(),
          build_bla_table(orbit.points(), reach, stop),
          step * (geometry.offset(0, 0) - reference),
          step * geometry.across,
          step * geometry.down,
          static_cast<int>(exponent)};
}

template <class T>
Buffer<T> table_on(const Context& context, std::span<const T> values, bool in_place) {
  return in_place ? Buffer<T>::reading(context, values) : Buffer<T>(context, values);
}

}  // namespace

SampleGrid sample_grid(const Scene& scene, const ReferenceOrbit* orbit,
                       const std::stop_token& stop) {
  const Geometry geometry(scene.view, scene.antialias);
  SampleGrid grid{.columns = geometry.columns,
                  .rows = geometry.rows,
                  .cap = *scene.max_iterations,
                  .extra_steps = palette_named(scene.palette).extra_steps};
  if (scene.precision == Precision::float32) grid.points = geometry.axis_terms<float>();
  if (scene.precision == Precision::float64) grid.points = geometry.axis_terms<double>();
  if (scene.precision == Precision::deep) grid.points = perturbation_of(geometry, *orbit, stop);
  return grid;
}

OrbitBuffers::OrbitBuffers(const Context& context, const SampleGrid& grid, bool in_place) {
  if (const auto* points = std::get_if<Perturbation>(&grid.points)) {
    orbit = table_on(context, points->orbit, in_place);
    bla_table = table_on<BlaStep>(context, points->bla_table, in_place);
  }
}

}  // namespace clproof

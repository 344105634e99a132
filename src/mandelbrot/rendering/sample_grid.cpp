#include "mandelbrot/rendering/sample_grid.hpp"

#include "mandelbrot/rendering/palettes.hpp"
#include "mandelbrot/rendering/scene.hpp"

namespace clproof::mandelbrot {
namespace {

template <class Real>
Perturbation<Real> perturbation_of(const Geometry& geometry, const ReferenceOrbit& orbit,
                                   const std::stop_token& stop) {
  const auto [step, exponent] = split_exponent(geometry.step);
  const std::complex<double> reference = geometry.offset_of(orbit.c());
  const ComplexFloatExp max_dc(step * (geometry.radius() + std::abs(reference)), 0, exponent);
  Perturbation<Real> points{
      .bla_table = build_bla_table<Real>(orbit.points(), max_dc, stop),
      .corner = std::complex<Real>(step * (geometry.offset(0, 0) - reference)),
      .across = std::complex<Real>(step * geometry.across),
      .down = std::complex<Real>(step * geometry.down),
      .exponent = exponent};
  if constexpr (std::is_same_v<Real, double>) {
    points.orbit = orbit.points();
  } else {
    points.orbit = in_floats(orbit.points());
  }
  return points;
}

cl_float4 pixel_axes_of(const ResolvedScene& scene, const Geometry& geometry) {
  const auto [step, exponent] = split_exponent(geometry.step);
  const double pixel = std::ldexp(step * scene.antialias, is_deep(scene.precision) ? 0 : exponent);
  const std::complex<float> across(pixel * geometry.across);
  const std::complex<float> down(pixel * geometry.down);
  return {{across.real(), across.imag(), down.real(), down.imag()}};
}

template <class Values>
Memory table_on(const Context& context, const Values& values, bool in_place) {
  using Table = Buffer<typename Values::value_type>;
  return in_place ? Table::reading(context, values) : Table(context, values);
}

}  // namespace

SampleGrid sample_grid(const ResolvedScene& scene, const ReferenceOrbit* orbit,
                       const std::stop_token& stop) {
  const Geometry geometry = scene.geometry();
  SampleGrid grid{.columns = geometry.columns,
                  .rows = geometry.rows,
                  .max_iterations = scene.max_iterations,
                  .extra_steps = palette_of(scene).extra_steps,
                  .pixel_axes = pixel_axes_of(scene, geometry)};
  if (scene.precision == Precision::float32) grid.points = geometry.axis_terms<float>();
  if (scene.precision == Precision::float64) grid.points = geometry.axis_terms<double>();
  if (scene.precision == Precision::deep)
    grid.points = perturbation_of<double>(geometry, *orbit, stop);
  if (scene.precision == Precision::deep_float32)
    grid.points = perturbation_of<float>(geometry, *orbit, stop);
  return grid;
}

OrbitBuffers::OrbitBuffers(const Context& context, const SampleGrid& grid, bool in_place) {
  const auto upload = [&](const auto* points) {
    if (points == nullptr) return;
    orbit = table_on(context, points->orbit, in_place);
    bla_table = table_on(context, points->bla_table, in_place);
  };
  upload(std::get_if<Perturbation<float>>(&grid.points));
  upload(std::get_if<Perturbation<double>>(&grid.points));
}

}  // namespace clproof::mandelbrot

#include "mandelbrot/rendering/sample_grid.hpp"

#include <clproof/error.hpp>
#include "core/runtime/pipeline.hpp"
#include "mandelbrot/rendering/palettes.hpp"

#include <cstdlib>

namespace clproof::mandelbrot {
namespace {

// delta <- a delta + b dc, for |delta| under `radius`.
struct LinearStep {
  ComplexFloatExp a;
  ComplexFloatExp b;
  ComplexFloatExp radius;
};

// A step may drop delta^2 while that is under 2^-38 of the term that it keeps. The error acts like
// that relative change in a sample's offset: a millionth of a pixel, or less, at usual sizes.
// Floats round at about their own limit in any case.
template <class Real>
constexpr int log2_tolerance = sizeof(Real) == sizeof(float) ? -26 : -38;

template <class Real>
LinearStep one_step(const OrbitPoint& point) {
  const ComplexFloatExp twice(point.x, point.y, point.exponent + 1);
  // A skip must not pass over an escape: |z|^2 is within 5 |delta| of |Z|^2.
  const ComplexFloatExp safe(std::max(point.margin, 0.0) / 5, 0, point.margin_exponent);
  return {twice, ComplexFloatExp(1, 0, 0),
          std::min(twice.size() * ComplexFloatExp(1, 0, log2_tolerance<Real>), safe)};
}

LinearStep followed_by(const LinearStep& first, const LinearStep& second,
                       const ComplexFloatExp& max_dc) {
  const ComplexFloatExp slack = second.radius + -(first.b.size() * max_dc);
  const ComplexFloatExp gain = first.a.size();
  ComplexFloatExp radius;
  if (slack.x > 0 && gain.x > 0) {
    radius = std::min(first.radius,
                      ComplexFloatExp(slack.x / gain.x, 0, slack.exponent - gain.exponent));
  }
  return {second.a * first.a, second.a * first.b + second.b, radius};
}

template <class Real>
BlaStep<Real> packed(const LinearStep& linear) {
  // A normalised delta with exponent e is under 2^(e + 1.5).
  const int limit = linear.radius.exponent - (linear.radius.x >= std::sqrt(2.0) ? 1 : 2);
  return {mantissa_as<Real>(linear.a.x),
          mantissa_as<Real>(linear.a.y),
          mantissa_as<Real>(linear.b.x),
          mantissa_as<Real>(linear.b.y),
          linear.a.exponent,
          linear.b.exponent,
          limit,
          0};
}

// Fills a table upwards from one level, as in counting in binary: each level holds a first half
// until its second half is made.
template <class Real>
class LevelFiller {
 public:
  LevelFiller(std::span<BlaStep<Real>> table, std::span<const std::size_t> level_starts,
              const ComplexFloatExp& max_dc)
      : table_(table),
        level_starts_(level_starts),
        max_dc_(max_dc),
        first_halves_(level_starts.size()) {}

  // Entries come in order. Gives the entry of level `top` that this one completes, and leaves that.
  std::optional<LinearStep> add(LinearStep linear, std::size_t level, std::size_t index,
                                std::size_t top) {
    for (; level < top; ++level, index /= 2) {
      table_[level_starts_[level] + index] = packed<Real>(linear);
      if (index % 2 == 0) {
        first_halves_[level] = linear;
        return std::nullopt;
      }
      linear = followed_by(first_halves_[level], linear, max_dc_);
    }
    return linear;
  }

 private:
  std::span<BlaStep<Real>> table_;
  std::span<const std::size_t> level_starts_;
  ComplexFloatExp max_dc_;
  std::vector<LinearStep> first_halves_;
};

// Bivariate linear approximations along an orbit, level after level, for samples whose c is within
// `max_dc` of the orbit's. Throws Cancelled if stopped.
template <class Real>
std::vector<BlaStep<Real>> build_bla_table(std::span<const OrbitPoint> orbit,
                                           const ComplexFloatExp& max_dc,
                                           const std::stop_token& stop) {
  const std::size_t blocks = (orbit.size() - 2) / bla_block;
  std::vector<std::size_t> level_starts{0};
  for (std::size_t size = blocks; size > 0; size /= 2) {
    level_starts.push_back(level_starts.back() + size);
  }
  std::vector<BlaStep<Real>> table(level_starts.back());
  // Each thread fills the lower levels for its part of the orbit.
  constexpr std::size_t lower_levels = 11;
  LevelFiller<Real> upper(table, level_starts, max_dc);
  run_on_host(blocks, 1U << lower_levels, [&](Chunk part) -> Delivery {
    if (stop.stop_requested()) throw Cancelled();
    LevelFiller<Real> lower(table, level_starts, max_dc);
    std::optional<LinearStep> whole;
    for (std::size_t block = part.first; block < part.first + part.count; ++block) {
      const auto points = orbit.subspan(1 + block * bla_block, bla_block);
      LinearStep linear = one_step<Real>(points[0]);
      for (const OrbitPoint& point : points.subspan(1)) {
        linear = followed_by(linear, one_step<Real>(point), max_dc);
      }
      whole = lower.add(linear, 0, block, lower_levels);
    }
    return [&, whole, index = part.first >> lower_levels] {
      if (whole) upper.add(*whole, lower_levels, index, level_starts.size());
    };
  });
  return table;
}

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

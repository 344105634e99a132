#include "mandelbrot/rendering/reference.hpp"

#include "core/base/multiversion.hpp"
#include "mandelbrot/rendering/kernel_source.hpp"

#include <algorithm>
#include <numbers>

namespace clproof::mandelbrot {
namespace {

template <class Real>
struct DefaultRounding {
  static Real add(Real a, Real b) { return a + b; }
  static Real multiply(Real a, Real b) { return a * b; }
  static Real fused(Real a, Real b, Real c) { return std::fma(a, b, c); }
};

// Float arithmetic that flushes subnormals, rounds toward zero, or both.
struct EmulatedRounding {
  float add(float a, float b) const { return fused(a, 1, b); }
  float multiply(float a, float b) const { return fused(a, b, 0); }

  float fused(float a, float b, float c) const {
    a = flushed(a);
    b = flushed(b);
    c = flushed(c);
    float result = std::fma(a, b, c);
    if (mode.toward_zero) {
      // The product is exact in a double, and Knuth's two-sum gives what the addition loses.
      const double product = static_cast<double>(a) * b;
      const double sum = product + c;
      const double lost = (product - (sum - (sum - product))) + (c - (sum - product));
      if (((sum - result) + lost) * result < 0) result = std::nextafter(result, 0.0F);
    }
    return flushed(result);
  }

  float flushed(float value) const {
    return mode.flush_subnormals && std::fpclassify(value) == FP_SUBNORMAL ? 0 : value;
  }

  FloatMode mode;
};

struct ReplayJob {
  std::size_t column = 0;
  std::size_t row = 0;
  std::uint32_t max_iterations = 0;
  bool fused = true;
  bool exterior = false;
};

struct Replayed {
  Escape escape;
  std::complex<double> far_z;
  std::complex<double> far_derivative;
  std::uint32_t far_steps = 0;
};

template <class Real, class Rounding>
Replayed replay_as(const AxisTerms<Real>& terms, const ReplayJob job, Rounding rounding) {
  const auto multiply_add = [&](Real a, Real b, Real c) {
    return job.fused ? rounding.fused(a, b, c) : rounding.add(rounding.multiply(a, b), c);
  };
  const Real cx = rounding.add(terms.columns[job.column], terms.rows[job.row]);
  const Real cy = rounding.add(terms.columns[terms.columns.size() / 2 + job.column],
                               terms.rows[terms.rows.size() / 2 + job.row]);
  const Real half_cy = rounding.multiply(cy, 0.5F);
  Real x = cx;
  Real y = cy;
  Real dx = 1;
  Real dy = 0;
  const auto norm = [&] { return multiply_add(x, x, rounding.multiply(y, y)); };
  const auto step = [&] {
    if (job.exterior) {
      const Real next_dx = multiply_add(2 * x, dx, multiply_add(-2 * y, dy, 1));
      dy = multiply_add(2 * x, dy, rounding.multiply(2 * y, dx));
      dx = next_dx;
    }
    const Real next_x = multiply_add(x, x, multiply_add(-y, y, cx));
    y = 2 * multiply_add(x, y, half_cy);
    x = next_x;
  };
  std::uint32_t count = 0;
  for (; count < job.max_iterations && norm() <= 4; ++count) step();
  const Escape escape{count, {x, y}, {cx, cy}};
  std::uint32_t far_steps = 0;
  for (; job.exterior && far_steps < max_steps_past_escape && norm() < smooth_norm; ++far_steps)
    step();
  return {escape, {x, y}, {dx, dy}, far_steps};
}

// Lets std::fma be one instruction where the CPU has it, not a call.
CLPROOF_ALSO_WITH("fma")
Replayed replay_floats(const AxisTerms<float>& terms, const ReplayJob& job) {
  return replay_as(terms, job, DefaultRounding<float>());
}

CLPROOF_ALSO_WITH("fma")
Replayed replay_doubles(const AxisTerms<double>& terms, const ReplayJob& job) {
  return replay_as(terms, job, DefaultRounding<double>());
}

double plain(const BigFloat& value) { return mpfr_get_d(value.get(), MPFR_RNDN); }

class ExactOrbit {
 public:
  ExactOrbit(const ExactPoint& c, long bits, bool derivative)
      : derivative_(derivative),
        cx_(c.x, bits),
        cy_(c.y, bits),
        x_(c.x, bits),
        y_(c.y, bits),
        xx_(bits),
        yy_(bits),
        norm_(bits) {}

  /// Gives the steps taken.
  std::uint32_t run_until(unsigned long norm, std::uint32_t max_steps) {
    for (std::uint32_t steps = 0; steps < max_steps; ++steps) {
      mpfr_sqr(xx_.get(), x_.get(), MPFR_RNDN);
      mpfr_sqr(yy_.get(), y_.get(), MPFR_RNDN);
      mpfr_add(norm_.get(), xx_.get(), yy_.get(), MPFR_RNDN);
      if (mpfr_cmp_ui(norm_.get(), norm) > 0) return steps;
      if (derivative_) step_derivative();
      mpfr_add(x_.get(), x_.get(), x_.get(), MPFR_RNDN);
      mpfr_mul(y_.get(), x_.get(), y_.get(), MPFR_RNDN);
      mpfr_add(y_.get(), y_.get(), cy_.get(), MPFR_RNDN);
      mpfr_sub(x_.get(), xx_.get(), yy_.get(), MPFR_RNDN);
      mpfr_add(x_.get(), x_.get(), cx_.get(), MPFR_RNDN);
    }
    return max_steps;
  }

  std::complex<double> z() const { return {plain(x_), plain(y_)}; }
  std::complex<double> c() const { return {plain(cx_), plain(cy_)}; }

  /// dz/dc times 2^exponent. It changes the orbit's own.
  std::complex<double> scaled_derivative(int exponent) {
    for (BigFloat* part : {&dx_, &dy_}) mpfr_mul_2si(part->get(), part->get(), exponent, MPFR_RNDN);
    return {plain(dx_), plain(dy_)};
  }

 private:
  void step_derivative() {
    mpfr_fmms(spare_.get(), x_.get(), dx_.get(), y_.get(), dy_.get(), MPFR_RNDN);
    mpfr_fmma(dy_.get(), x_.get(), dy_.get(), y_.get(), dx_.get(), MPFR_RNDN);
    mpfr_mul_2ui(dy_.get(), dy_.get(), 1, MPFR_RNDN);
    mpfr_mul_2ui(spare_.get(), spare_.get(), 1, MPFR_RNDN);
    mpfr_add_ui(dx_.get(), spare_.get(), 1, MPFR_RNDN);
  }

  static constexpr long derivative_bits = 63;
  bool derivative_;
  BigFloat cx_, cy_, x_, y_, xx_, yy_, norm_;
  BigFloat dx_{1, derivative_bits};
  BigFloat dy_{0, derivative_bits};
  BigFloat spare_{derivative_bits};
};

double palette_position(const Escape& sample, const ColourScale& scale, const Palette& palette) {
  std::complex<double> z = sample.z;
  std::uint32_t extra = 0;
  for (; extra < palette.extra_steps && std::norm(z) < smooth_norm; ++extra) z = z * z + sample.c;
  const double smooth =
      1.0 + sample.count + extra - std::log2(std::log2(std::max(std::norm(z), 2.0)));
  const double position = (smooth - scale.start) / scale.period;
  if (!scale.logarithmic) return position;
  return scale.cycles * std::copysign(std::log2(1 + std::abs(position)), position);
}

ColourRange unshaded_colour(const Escape& sample, const ResolvedScene& scene,
                            const Palette& palette) {
  if (sample.count == scene.max_iterations) return {};
  const double position = palette_position(sample, scene.colour_scale, palette);
  if (scene.colours.empty()) {
    const Colour colour = palette.at(position);
    return {colour, colour};
  }
  const double entry = std::floor(position * palette_size);
  ColourRange range{palette.at(entry / palette_size), palette.at((entry + 1) / palette_size)};
  for (std::size_t channel = 0; channel < range.low.size(); ++channel) {
    if (range.low[channel] > range.high[channel])
      std::swap(range.low[channel], range.high[channel]);
  }
  return range;
}

// A sample's light is multiplied by the first, and the second is added.
std::pair<double, double> shading_of(const Escape& sample, const ResolvedScene& scene) {
  if (scene.shading == Shading::none || sample.count == scene.max_iterations) return {1, 0};
  const std::complex<double> away(sample.exterior.distance_x, -sample.exterior.distance_y);
  const double distance = std::abs(away);
  double lit = 0;
  if (scene.shading != Shading::distance) {
    const double reach = 1.0 * slope_reach_in_widths * scene.view.width;
    lit = std::cos(std::arg(away) - std::fmod(scene.light_angle, 360) * std::numbers::pi / 180) *
          distance / (distance + slope_onset) * reach / (reach + distance);
  }
  const double filament =
      scene.shading == Shading::slope
          ? 1
          : std::lerp(1.0 * filament_light, 1.0, distance / (distance + filament_width));
  const double highlight = lit > 0 ? highlight_strength * lit * lit : 0;
  const double kept = lit > 0 ? 1 - highlight : std::pow(1 + shadow_depth * lit, 2);
  return {kept * filament, highlight * filament};
}

}  // namespace

SampleReference::SampleReference(const ResolvedScene& scene, bool exterior)
    : scene_(scene),
      geometry_(scene.geometry()),
      exterior_(exterior || scene.shading != Shading::none),
      pixel_(split_exponent(geometry_.step * scene.antialias)) {
  if (scene.precision == Precision::float32) terms_ = geometry_.axis_terms<float>();
  if (scene.precision == Precision::float64) terms_ = geometry_.axis_terms<double>();
}

long SampleReference::exact_bits() const {
  return std::max(0L, static_cast<long>(-geometry_.log2_spacing())) + 96;
}

// The orbit passed |z| = 256 at `z`, `steps` after its escape. `derivative` is dz/dc there, scaled
// by the pixel's exponent.
Exterior SampleReference::exterior_at(std::complex<double> z, std::complex<double> derivative,
                                      std::uint32_t steps) const {
  const double norm = std::max(std::norm(z), 2.0);
  const std::complex<double> by_c = pixel_.first * derivative / z;
  std::complex<double> slope((by_c * geometry_.across).real(), (by_c * geometry_.down).real());
  if (!(std::abs(slope) < 1e15)) slope = 1e15;
  if (std::abs(slope) < 1e-15) slope = 1e-15;
  const std::complex<float> away(std::log(norm) / 2 / std::conj(slope));
  const double turns = std::arg(z) / (2 * std::numbers::pi);
  return {static_cast<float>(steps + 1 - std::log2(std::log2(norm))),
          static_cast<float>(turns - std::floor(turns)), away.real(), away.imag()};
}

Escape SampleReference::replay(std::size_t column, std::size_t row, FloatMode mode) const {
  const ReplayJob job{column, row, scene_.max_iterations, scene_.fma, exterior_};
  const auto* floats = std::get_if<AxisTerms<float>>(&terms_);
  Replayed end = floats == nullptr     ? replay_doubles(std::get<AxisTerms<double>>(terms_), job)
                 : mode == FloatMode{} ? replay_floats(*floats, job)
                                       : replay_as(*floats, job, EmulatedRounding{mode});
  if (exterior_ && end.escape.count < scene_.max_iterations) {
    end.escape.exterior =
        exterior_at(end.far_z, end.far_derivative * std::ldexp(1.0, pixel_.second), end.far_steps);
  }
  return end.escape;
}

Escape SampleReference::exactly(double column, double row) const {
  ExactOrbit orbit(geometry_.point(column, row), exact_bits(), exterior_);
  Escape escape{.count = orbit.run_until(4, scene_.max_iterations), .z = orbit.z(), .c = orbit.c()};
  if (exterior_ && escape.count < scene_.max_iterations) {
    const std::uint32_t steps = orbit.run_until(static_cast<unsigned long>(smooth_norm),
                                                static_cast<std::uint32_t>(exact_bits()));
    escape.exterior = exterior_at(orbit.z(), orbit.scaled_derivative(pixel_.second), steps);
  }
  return escape;
}

ColourRange reference_colour(std::span<const Escape> samples, const ResolvedScene& scene,
                             const Palette& palette) {
  if (samples.size() == 1 && scene.shading == Shading::none)
    return unshaded_colour(samples[0], scene, palette);
  ColourRange mean;
  const auto count = static_cast<double>(samples.size());
  for (const Escape& sample : samples) {
    const ColourRange own = unshaded_colour(sample, scene, palette);
    const auto [factor, added] = shading_of(sample, scene);
    for (std::size_t channel = 0; channel < mean.low.size(); ++channel) {
      mean.low[channel] += (light_of(own.low[channel]) * factor + added) / count;
      mean.high[channel] += (light_of(own.high[channel]) * factor + added) / count;
    }
  }
  for (Colour* colour : {&mean.low, &mean.high}) {
    for (double& channel : *colour) channel = level_of(channel);
  }
  return mean;
}

}  // namespace clproof::mandelbrot

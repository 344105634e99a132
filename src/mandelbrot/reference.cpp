#include "mandelbrot/reference.hpp"

#include <cmath>

// Lets std::fma be one instruction where the CPU has it, not a call.
#if defined(__x86_64__) && !defined(__clang__)
#define CLPROOF_ALSO_WITH_FMA __attribute__((target_clones("fma", "default"), flatten))
#else
#define CLPROOF_ALSO_WITH_FMA
#endif

namespace clproof {
namespace {

template <class Real>
Escape replay_as(Real cx, Real cy, std::uint32_t cap, bool fused) {
  const auto multiply_add = [fused](Real a, Real b, Real c) {
    return fused ? std::fma(a, b, c) : a * b + c;
  };
  Real x = cx;
  Real y = cy;
  std::uint32_t count = 0;
  for (; count < cap && multiply_add(x, x, y * y) <= 4; ++count) {
    const Real next_x = multiply_add(x, x, multiply_add(-y, y, cx));
    y = 2 * multiply_add(x, y, cy / 2);
    x = next_x;
  }
  return {count, {x, y}, {cx, cy}};
}

Colour sample_colour(const Escape& sample, const Scene& scene, const Palette& palette) {
  if (sample.count == scene.max_iterations) return {0, 0, 0};
  std::complex<double> z = sample.z;
  std::uint32_t extra = 0;
  for (; extra < palette.extra_steps && std::norm(z) < smooth_norm; ++extra) z = z * z + sample.c;
  const double smooth =
      1.0 + sample.count + extra - std::log2(std::log2(std::max(std::norm(z), 2.0)));
  const ColourScale& scale = *scene.colour_scale;
  const double place = (smooth - scale.start) / scale.period;
  return palette.at(scale.logarithmic ? std::copysign(std::log2(1 + std::abs(place)), place)
                                      : place);
}

}  // namespace

CLPROOF_ALSO_WITH_FMA Escape replay(float cx, float cy, std::uint32_t cap, bool fused) {
  return replay_as(cx, cy, cap, fused);
}

CLPROOF_ALSO_WITH_FMA Escape replay(double cx, double cy, std::uint32_t cap, bool fused) {
  return replay_as(cx, cy, cap, fused);
}

Escape iterate_exactly(const ExactPoint& c, std::uint32_t cap, long bits) {
  const BigFloat cx(c.x, bits);
  const BigFloat cy(c.y, bits);
  BigFloat x(c.x, bits);
  BigFloat y(c.y, bits);
  BigFloat xx(bits);
  BigFloat yy(bits);
  BigFloat norm(bits);
  std::uint32_t count = 0;
  for (; count < cap; ++count) {
    mpfr_sqr(xx.get(), x.get(), MPFR_RNDN);
    mpfr_sqr(yy.get(), y.get(), MPFR_RNDN);
    mpfr_add(norm.get(), xx.get(), yy.get(), MPFR_RNDN);
    if (mpfr_cmp_ui(norm.get(), 4) > 0) break;
    mpfr_add(x.get(), x.get(), x.get(), MPFR_RNDN);
    mpfr_mul(y.get(), x.get(), y.get(), MPFR_RNDN);
    mpfr_add(y.get(), y.get(), cy.get(), MPFR_RNDN);
    mpfr_sub(x.get(), xx.get(), yy.get(), MPFR_RNDN);
    mpfr_add(x.get(), x.get(), cx.get(), MPFR_RNDN);
  }
  const auto plain = [](const BigFloat& value) { return mpfr_get_d(value.get(), MPFR_RNDN); };
  return {count, {plain(x), plain(y)}, {plain(cx), plain(cy)}};
}

Colour reference_colour(std::span<const Escape> samples, const Scene& scene) {
  const Palette& palette = palette_named(scene.palette);
  if (samples.size() == 1) return sample_colour(samples[0], scene, palette);
  Colour mean{};
  for (const Escape& sample : samples) {
    const Colour colour = sample_colour(sample, scene, palette);
    for (std::size_t channel = 0; channel < mean.size(); ++channel) {
      mean[channel] += light_of(colour[channel]) / static_cast<double>(samples.size());
    }
  }
  for (double& channel : mean) channel = level_of(channel);
  return mean;
}

}  // namespace clproof

#include "mandelbrot/verify.hpp"

#include <clproof/fill.hpp>
#include "mandelbrot/reference.hpp"
#include "runtime/pipeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <set>

namespace clproof {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();
constexpr double shift_pixels = 1e-4;
constexpr std::uint64_t spot_seed = 6;

long exact_bits(const Geometry& geometry) {
  return std::max(0L, static_cast<long>(-geometry.log2_spacing())) + 96;
}

// About as many as two cores can iterate in ten seconds, if all reach the cap.
std::size_t spot_count(const Geometry& geometry, const Scene& scene) {
  const double limbs = static_cast<double>(exact_bits(geometry)) / 64;
  const double nanoseconds =
      (150 + limbs * limbs) * *scene.max_iterations * scene.antialias * scene.antialias;
  return static_cast<std::size_t>(std::clamp(2e10 / nanoseconds, 16.0, 256.0));
}

// A device that may flush subnormals need not.
std::vector<FloatMode> allowed_modes(const std::vector<Device>& devices) {
  std::vector<FloatMode> modes;
  for (const Device& device : devices) {
    const FloatMode own = float_mode(device);
    for (const FloatMode mode : {FloatMode{.toward_zero = own.toward_zero}, own}) {
      if (std::find(modes.begin(), modes.end(), mode) == modes.end()) modes.push_back(mode);
    }
  }
  return modes;
}

template <class Levels>
double colour_error_ratio(const Colour& expected, const Levels& actual) {
  double worst = 0;
  for (std::size_t channel = 0; channel < actual.size(); ++channel) {
    worst = std::max(worst, std::abs(actual[channel] - std::round(expected[channel])));
  }
  return worst / colour_levels;
}

std::string wrong_count(std::size_t column, std::size_t row, std::uint32_t actual,
                        std::uint32_t expected) {
  return fmt::format("the count at column {}, row {} is {}, and should be {}", column, row, actual,
                     expected);
}

std::string wrong_colour(std::size_t column, std::size_t row, std::span<const std::uint8_t> actual,
                         const Colour& expected) {
  return fmt::format("the colour at column {}, row {} is ({}), and should be ({:.0f})", column, row,
                     fmt::join(actual, ", "), fmt::join(expected, ", "));
}

}  // namespace

ExactPixel exact_pixel(const Scene& scene, const Geometry& geometry, std::uint32_t column,
                       std::uint32_t row, std::complex<double> shift) {
  const std::uint32_t side = scene.antialias;
  ExactPixel pixel;
  std::vector<Escape> samples;
  for (std::uint32_t down = row * side; down < (row + 1) * side; ++down) {
    for (std::uint32_t across = column * side; across < (column + 1) * side; ++across) {
      samples.push_back(iterate_exactly(geometry.point(across + shift.real(), down + shift.imag()),
                                        *scene.max_iterations, exact_bits(geometry)));
      pixel.counts.push_back(samples.back().count);
    }
  }
  pixel.colour = reference_colour(samples, scene);
  return pixel;
}

Stability stability_of(const ExactPixel& pixel, const Scene& scene, const Geometry& geometry,
                       std::uint32_t column, std::uint32_t row) {
  using Shift = std::complex<double>;
  Stability stability;
  for (const Shift shift : {Shift(shift_pixels, 0), Shift(0, shift_pixels), Shift(-shift_pixels, 0),
                            Shift(0, -shift_pixels)}) {
    const ExactPixel moved = exact_pixel(scene, geometry, column, row, shift);
    if (moved.counts != pixel.counts) return {false, false};
    stability.colour &= colour_error_ratio(pixel.colour, moved.colour) <= 0.5;
  }
  return stability;
}

PictureVerifier::PictureVerifier(const Scene& scene, const std::vector<Device>& devices)
    : scene_(scene), geometry_(scene.view, scene.antialias), modes_(allowed_modes(devices)) {
  if (scene.precision == Precision::float32) terms_ = geometry_.axis_terms<float>();
  if (scene.precision == Precision::float64) terms_ = geometry_.axis_terms<double>();
  if (scene.precision != Precision::deep) return;
  const std::uint64_t width = scene.view.width;
  const std::uint64_t pixels = width * scene.view.height;
  std::set<std::uint64_t> chosen;
  for (std::uint64_t draw = 0; chosen.size() < std::min(pixels, spot_count(geometry_, scene));) {
    chosen.insert(random_bits(spot_seed, draw++) % pixels);
  }
  for (const std::uint64_t pixel : chosen) {
    spots_.push_back(
        {static_cast<std::uint32_t>(pixel % width), static_cast<std::uint32_t>(pixel / width)});
  }
}

template <class Real>
void PictureVerifier::replay_band(const Band& band, const AxisTerms<Real>& terms) {
  const std::size_t side = scene_.antialias;
  const std::size_t width = scene_.view.width;
  const auto check_pixel = [&](std::size_t pixel, std::vector<Escape>& samples, Verdict& verdict) {
    const std::size_t pixel_row = band.first_row + pixel / width;
    for (std::size_t sample = 0; sample < samples.size(); ++sample) {
      const std::size_t column = pixel % width * side + sample % side;
      const std::size_t row = pixel_row * side + sample / side;
      const std::uint32_t actual =
          band.counts[(row - band.first_row * side) * geometry_.columns + column];
      const auto matches = [&](FloatMode mode) {
        samples[sample] = replay(terms, column, row, scene_, mode);
        return samples[sample].count == actual;
      };
      if (std::any_of(modes_.begin(), modes_.end(), matches)) continue;
      return verdict.add(unbounded,
                         [&] { return wrong_count(column, row, actual, samples[sample].count); });
    }
    const auto rgb =
        band.rgb.empty() ? std::span(band.rgb) : std::span(band.rgb).subspan(3 * pixel, 3);
    const Colour expected = rgb.empty() ? Colour{} : reference_colour(samples, scene_);
    verdict.add(colour_error_ratio(expected, rgb),
                [&] { return wrong_colour(pixel % width, pixel_row, rgb, expected); });
  };
  run_on_host(width * band.rows, 1024, [&](Chunk chunk) {
    Verdict part;
    std::vector<Escape> samples(side * side);
    for (std::size_t pixel = chunk.first; pixel < chunk.first + chunk.count; ++pixel) {
      part.item = band.first_row * width + pixel;
      check_pixel(pixel, samples, part);
    }
    return [this, part] { verdict_ += part; };
  });
}

void PictureVerifier::collect_spots(const Band& band) {
  const std::size_t side = scene_.antialias;
  for (Spot& spot : spots_) {
    if (spot.row < band.first_row || spot.row >= band.first_row + band.rows) continue;
    const std::size_t row = spot.row - band.first_row;
    for (std::size_t sample = 0; sample < side * side; ++sample) {
      spot.counts.push_back(band.counts[(row * side + sample / side) * geometry_.columns +
                                        spot.column * side + sample % side]);
    }
    if (band.rgb.empty()) continue;
    const auto rgb = std::span(band.rgb).subspan(3 * (row * scene_.view.width + spot.column), 3);
    spot.rgb.assign(rgb.begin(), rgb.end());
  }
}

void PictureVerifier::check(const Band& band) {
  if (const auto* floats = std::get_if<AxisTerms<float>>(&terms_)) replay_band(band, *floats);
  if (const auto* doubles = std::get_if<AxisTerms<double>>(&terms_)) replay_band(band, *doubles);
  collect_spots(band);
}

Verdict PictureVerifier::check_spot(const Spot& spot) const {
  const ExactPixel exact = exact_pixel(scene_, geometry_, spot.column, spot.row);
  Verdict verdict{.item = std::uint64_t{spot.row} * scene_.view.width + spot.column};
  const std::uint32_t side = scene_.antialias;
  for (std::uint32_t sample = 0; sample < exact.counts.size(); ++sample) {
    if (spot.counts[sample] == exact.counts[sample]) continue;
    // That sample alone: an unstable neighbour in its pixel is no excuse.
    Scene samples = scene_;
    samples.antialias = 1;
    const std::uint32_t column = spot.column * side + sample % side;
    const std::uint32_t row = spot.row * side + sample / side;
    if (!stability_of({{exact.counts[sample]}}, samples, geometry_, column, row).counts)
      return {.set_aside = 1};
    verdict.add(unbounded, [&] {
      return wrong_count(spot.column, spot.row, spot.counts[sample], exact.counts[sample]);
    });
    return verdict;
  }
  const double ratio = colour_error_ratio(exact.colour, spot.rgb);
  if (ratio > 1 && !stability_of(exact, scene_, geometry_, spot.column, spot.row).colour)
    return {.set_aside = 1};
  verdict.add(ratio, [&] { return wrong_colour(spot.column, spot.row, spot.rgb, exact.colour); });
  return verdict;
}

Verdict PictureVerifier::finish() {
  std::erase_if(spots_, [](const Spot& spot) { return spot.counts.empty(); });
  run_on_host(spots_.size(), 1, [&](Chunk chunk) {
    return [this, part = check_spot(spots_[chunk.first])] { verdict_ += part; };
  });
  return verdict_;
}

}  // namespace clproof

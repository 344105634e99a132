#include "mandelbrot/rendering/verify.hpp"

#include <clproof/fill.hpp>
#include "core/runtime/pipeline.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clproof::mandelbrot {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();
constexpr std::uint64_t spot_seed = 6;
constexpr double distance_share = 0.01;
// These bounds are in iterations and in turns.
constexpr double smoothing_bound = 0.02;
constexpr double phase_bound = 0.02;

// The pixels of a deep picture to check: about as many as two cores can iterate in ten seconds, if
// all reach the iteration limit.
std::size_t spot_count(const SampleReference& reference) {
  const ResolvedScene& scene = reference.scene();
  const double limbs = static_cast<double>(reference.exact_bits()) / 64;
  const double nanoseconds =
      (150 + limbs * limbs) * scene.max_iterations * scene.antialias * scene.antialias;
  return static_cast<std::size_t>(std::clamp(2e10 / nanoseconds, 16.0, 256.0));
}

// A device that may flush subnormals need not.
std::vector<FloatMode> allowed_modes(const std::vector<Device>& devices) {
  std::vector<FloatMode> modes;
  for (const Device& device : devices) {
    const FloatMode own = float_mode(device);
    for (const FloatMode mode : {FloatMode{.toward_zero = own.toward_zero}, own}) {
      if (std::ranges::find(modes, mode) == modes.end()) modes.push_back(mode);
    }
  }
  return modes;
}

template <class Levels>
double colour_error_ratio(const ColourRange& expected, const Levels& actual) {
  double worst = 0;
  for (std::size_t channel = 0; channel < actual.size(); ++channel) {
    worst = std::max({worst, std::round(expected.low[channel]) - actual[channel],
                      actual[channel] - std::round(expected.high[channel])});
  }
  return worst / colour_levels;
}

double exterior_error_ratio(const Exterior& expected, const Exterior& actual) {
  // Beyond these, an estimate says only that it is tiny or huge.
  constexpr double min_pixels = 1e-9;
  constexpr double max_pixels = 1e9;
  const std::complex<double> wanted(expected.distance_x, expected.distance_y);
  const std::complex<double> found(actual.distance_x, actual.distance_y);
  if (!std::isfinite(std::abs(found) + actual.smoothing + actual.phase)) return unbounded;
  const double distance =
      std::min(std::abs(wanted), std::abs(found)) > max_pixels
          ? 0
          : std::abs(found - wanted) / (distance_share * std::abs(wanted) + min_pixels);
  // The phase doubles where one more step is taken, which is where the smoothing is whole.
  const bool at_seam = std::abs(std::remainder(expected.smoothing, 1.0)) < smoothing_bound;
  const double turns = at_seam ? 0 : std::remainder(actual.phase - expected.phase, 1.0);
  return std::max({distance, std::abs(actual.smoothing - expected.smoothing) / smoothing_bound,
                   std::abs(turns) / phase_bound});
}

std::string wrong_count(std::size_t column, std::size_t row, std::uint32_t actual,
                        std::uint32_t expected) {
  return fmt::format("the count at column {}, row {} is {}, and should be {}", column, row, actual,
                     expected);
}

std::string exterior_text(const Exterior& exterior) {
  return fmt::format("({:.5g}, {:.5g}) with smoothing {:.3f} and phase {:.3f}", exterior.distance_x,
                     exterior.distance_y, exterior.smoothing, exterior.phase);
}

// The worst of a pixel's colour and its samples' exteriors, as a share of its bound.
struct WorstError {
  WorstError(std::span<const Escape> samples, std::span<const Exterior> exterior,
             const ColourRange& colour, std::span<const std::uint8_t> rgb)
      : ratio(colour_error_ratio(colour, rgb)) {
    for (std::size_t index = 0; index < exterior.size(); ++index) {
      const double own = exterior_error_ratio(samples[index].exterior, exterior[index]);
      if (own <= ratio) continue;
      ratio = own;
      sample = index;
    }
  }

  double ratio;
  /// The sample whose exterior is worst, or nothing if the colour is.
  std::optional<std::size_t> sample;
};

std::string wrong_value(const auto& pixel, const WorstError& error, std::span<const Escape> samples,
                        const ColourRange& colour) {
  if (const auto sample = error.sample) {
    return fmt::format("the distance at column {}, row {} is {}, and should be {}", pixel.column,
                       pixel.row, exterior_text(pixel.exterior[*sample]),
                       exterior_text(samples[*sample].exterior));
  }
  return fmt::format("the colour at column {}, row {} is ({}), and should be ({:.0f})",
                     pixel.column, pixel.row, fmt::join(pixel.rgb, ", "),
                     fmt::join(colour.low, ", "));
}

// A deep sample may be wrong by as much as a move of this many samples would make it.
std::array<std::complex<double>, 4> allowed_shifts(const SampleReference& reference) {
  const Geometry& geometry = reference.geometry();
  // A float's error is in proportion to a sample's offset from the reference.
  const bool floats = reference.scene().precision == Precision::deep_float32;
  const double shift = std::max(1e-4, floats ? 0x1p-14 * geometry.radius() * geometry.stretch : 0);
  return {{{shift, 0}, {0, shift}, {-shift, 0}, {0, -shift}}};
}

}  // namespace

std::set<std::uint64_t> random_pixels(const View& view, std::size_t count, std::uint64_t seed) {
  const std::uint64_t pixels = std::uint64_t{view.width} * view.height;
  std::set<std::uint64_t> chosen;
  for (std::uint64_t draw = 0; chosen.size() < std::min(pixels, count); ++draw)
    chosen.insert(random_bits(seed, draw) % pixels);
  return chosen;
}

ExactPixel exact_pixel(const SampleReference& reference, std::uint64_t index,
                       std::complex<double> shift) {
  const ResolvedScene& scene = reference.scene();
  const std::uint32_t side = scene.antialias;
  const auto left = static_cast<std::uint32_t>(index % scene.view.width * side);
  const auto top = static_cast<std::uint32_t>(index / scene.view.width * side);
  ExactPixel pixel{index};
  for (std::uint32_t row = top; row < top + side; ++row) {
    for (std::uint32_t column = left; column < left + side; ++column)
      pixel.samples.push_back(reference.exactly(column + shift.real(), row + shift.imag()));
  }
  pixel.colour = reference_colour(pixel.samples, scene, palette_of(scene));
  return pixel;
}

Stability stability_of(const ExactPixel& pixel, const SampleReference& reference) {
  Stability stability;
  for (const std::complex<double> shift : allowed_shifts(reference)) {
    const ExactPixel moved = exact_pixel(reference, pixel.index, shift);
    for (std::size_t sample = 0; sample < moved.samples.size(); ++sample) {
      const Escape& own = pixel.samples[sample];
      if (moved.samples[sample].count != own.count) return {false, false, false};
      stability.exterior &=
          exterior_error_ratio(own.exterior, moved.samples[sample].exterior) <= 0.5;
    }
    stability.colour &= colour_error_ratio(pixel.colour, moved.colour.low) <= 0.5 &&
                        colour_error_ratio(pixel.colour, moved.colour.high) <= 0.5;
  }
  return stability;
}

PictureVerifier::PictureVerifier(const ResolvedScene& scene, const std::vector<Device>& devices,
                                 bool exterior)
    : scene_(scene),
      palette_(palette_of(scene_)),
      reference_(scene, exterior),
      exterior_(exterior),
      modes_(allowed_modes(devices)) {
  if (!is_deep(scene.precision)) return;
  const std::uint64_t width = scene.view.width;
  for (const std::uint64_t pixel : random_pixels(scene.view, spot_count(reference_), spot_seed)) {
    spots_.push_back(
        {static_cast<std::uint32_t>(pixel % width), static_cast<std::uint32_t>(pixel / width)});
  }
}

void PictureVerifier::take_from(const Band& band, DevicePixel& pixel) const {
  const std::size_t side = scene_.antialias;
  const std::size_t row = pixel.row - band.first_row;
  pixel.counts.resize(side * side);
  pixel.exterior.resize(exterior_ ? side * side : 0);
  for (std::size_t sample = 0; sample < side * side; ++sample) {
    const std::size_t index = (row * side + sample / side) * reference_.geometry().columns +
                              pixel.column * side + sample % side;
    pixel.counts[sample] = band.counts[index];
    if (exterior_) pixel.exterior[sample] = band.exterior.at(index);
  }
  if (band.rgb.empty()) return;
  const auto rgb = std::span(band.rgb).subspan(3 * (row * scene_.view.width + pixel.column), 3);
  pixel.rgb.assign(rgb.begin(), rgb.end());
}

void PictureVerifier::replay_pixel(const DevicePixel& pixel, std::vector<Escape>& samples,
                                   Verdict& verdict) const {
  const std::size_t side = scene_.antialias;
  for (std::size_t sample = 0; sample < samples.size(); ++sample) {
    const std::size_t column = pixel.column * side + sample % side;
    const std::size_t row = pixel.row * side + sample / side;
    const auto matches = [&](FloatMode mode) {
      samples[sample] = reference_.replay(column, row, mode);
      return samples[sample].count == pixel.counts[sample];
    };
    if (std::ranges::any_of(modes_, matches)) continue;
    return verdict.add(unbounded, [&] {
      return wrong_count(column, row, pixel.counts[sample], samples[sample].count);
    });
  }
  const ColourRange colour =
      pixel.rgb.empty() ? ColourRange{} : reference_colour(samples, scene_, palette_);
  const WorstError error(samples, pixel.exterior, colour, pixel.rgb);
  verdict.add(error.ratio, [&] { return wrong_value(pixel, error, samples, colour); });
}

void PictureVerifier::check(const Band& band) {
  for (DevicePixel& spot : spots_) {
    if (spot.row >= band.first_row && spot.row < band.first_row + band.rows) take_from(band, spot);
  }
  if (is_deep(scene_.precision)) return;
  const std::size_t width = scene_.view.width;
  run_on_host(width * band.rows, 1024, [&](Chunk chunk) {
    Verdict part;
    DevicePixel pixel;
    std::vector<Escape> samples(std::size_t{scene_.antialias} * scene_.antialias);
    for (std::size_t index = chunk.first; index < chunk.first + chunk.count; ++index) {
      part.item = band.first_row * width + index;
      pixel.column = static_cast<std::uint32_t>(index % width);
      pixel.row = band.first_row + static_cast<std::uint32_t>(index / width);
      take_from(band, pixel);
      replay_pixel(pixel, samples, part);
    }
    return [this, part] { verdict_ += part; };
  });
}

Verdict PictureVerifier::check_spot(const DevicePixel& spot) const {
  Verdict verdict{.item = std::uint64_t{spot.row} * scene_.view.width + spot.column};
  const ExactPixel exact = exact_pixel(reference_, verdict.item);
  const std::uint32_t side = scene_.antialias;
  for (std::uint32_t sample = 0; sample < exact.samples.size(); ++sample) {
    const std::uint32_t count = exact.samples[sample].count;
    if (spot.counts[sample] == count) continue;
    // Only that sample is shifted: an unstable neighbour in its pixel is no excuse.
    const std::uint32_t column = spot.column * side + sample % side;
    const std::uint32_t row = spot.row * side + sample / side;
    for (const std::complex<double> shift : allowed_shifts(reference_)) {
      if (reference_.exactly(column + shift.real(), row + shift.imag()).count != count)
        return {.set_aside = 1};
    }
    verdict.add(unbounded,
                [&] { return wrong_count(spot.column, spot.row, spot.counts[sample], count); });
    return verdict;
  }
  const WorstError error(exact.samples, spot.exterior, exact.colour, spot.rgb);
  if (error.ratio > 1) {
    const Stability stable = stability_of(exact, reference_);
    if (!(error.sample ? stable.exterior : stable.colour)) return {.set_aside = 1};
  }
  verdict.add(error.ratio, [&] { return wrong_value(spot, error, exact.samples, exact.colour); });
  return verdict;
}

Verdict PictureVerifier::finish() {
  std::erase_if(spots_, [](const DevicePixel& spot) { return spot.counts.empty(); });
  run_on_host(spots_.size(), 1, [&](Chunk chunk) {
    return [this, part = check_spot(spots_[chunk.first])] { verdict_ += part; };
  });
  return verdict_;
}

Verdict verify_picture(const ResolvedScene& scene, const std::vector<Device>& devices,
                       const Band& band) {
  PictureVerifier verifier(scene, devices, !band.exterior.empty());
  verifier.check(band);
  return verifier.finish();
}

}  // namespace clproof::mandelbrot

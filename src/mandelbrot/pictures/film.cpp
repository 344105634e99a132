#include "mandelbrot/pictures/film.hpp"

#include <clproof/error.hpp>
#include "core/base/file_identity.hpp"
#include "core/base/output_file.hpp"
#include "mandelbrot/locations/location.hpp"
#include "mandelbrot/locations/png_reader.hpp"
#include "mandelbrot/locations/scene_json.hpp"
#include "mandelbrot/rendering/geometry.hpp"
#include "mandelbrot/rendering/limits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace clproof {

namespace {

constexpr double doublings_a_key = 2;

mpq_class home_size() { return parse_decimal(View{}.size, ""); }

double log2_scale_of(const View& view) {
  return log2_of(parse_decimal(view.size, "the size") / home_size());
}

View view_of_frame(const View& target, std::uint32_t index, std::uint32_t count) {
  if (index + 1 == count) return target;
  const double progress = index / (count - 1.0);
  const double log2_scale = progress * log2_scale_of(target);
  // The centre closes on the target faster than the view shrinks, so the target stays in sight
  // and glides to the middle.
  const mpq_class left = two_to_the(1.5 * std::min(log2_scale, 0.0)) * mpq_class(1 - progress);
  const ExactPoint centre = Geometry(target).centre;
  return moved(target, {centre.x * (1 - left), centre.y * (1 - left)},
               home_size() * two_to_the(log2_scale));
}

Scene scene_of_frame(const Film& film, std::uint32_t index, std::uint32_t count) {
  Scene scene = film.target;
  scene.view = view_of_frame(film.target.view, index, count);
  scene.precision = film.precision;
  scene.precision = precision_for(scene, film.target.precision != Precision::deep_float32);
  return scene;
}

// A fraction of few bits, so that it is short as text, and the same when read again.
std::pair<std::uint32_t, float> whole_and_fraction(double value) {
  constexpr double parts = 256;
  const double rounded = std::min<double>(std::round(value * parts) / parts, UINT32_MAX);
  return {static_cast<std::uint32_t>(rounded), static_cast<float>(rounded - std::floor(rounded))};
}

ColourScale scale_between(const std::vector<ColourKey>& keys, double progress) {
  const double place = progress * static_cast<double>(keys.size() - 1);
  const auto index = static_cast<std::size_t>(place);
  const ColourKey& before = keys[index];
  const ColourKey& after = keys[std::min(index + 1, keys.size() - 1)];
  const double part = place - static_cast<double>(index);
  ColourScale scale{.logarithmic = true,
                    .cycles = std::lerp(before.cycles, after.cycles, static_cast<float>(part))};
  std::tie(scale.start, scale.start_fraction) =
      whole_and_fraction(std::lerp(before.start, after.start, part));
  std::tie(scale.period, scale.period_fraction) =
      whole_and_fraction(std::exp2(std::lerp(before.log2_period, after.log2_period, part)));
  return scale;
}

bool is_rendered(const std::filesystem::path& path, const Scene& scene) {
  try {
    // clproof never leaves half a picture, but an interrupted copy or a power cut can.
    InputFile file(path);
    return is_intact_png(file) && scene_to_json(read_location(path).scene) == scene_to_json(scene);
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

Scene Film::frame(std::uint32_t index) const {
  Scene scene = scene_of_frame(*this, index, frames);
  if (!colour_keys.empty())
    scene.colour_scale = scale_between(colour_keys, index / std::max(frames - 1.0, 1.0));
  return scene;
}

std::uint32_t Film::key_count() const {
  const double doublings = std::abs(log2_scale_of(target.view));
  return std::min(frames, 2 + static_cast<std::uint32_t>(doublings / doublings_a_key));
}

Scene Film::key(std::uint32_t index) const {
  Scene scene = scene_of_frame(*this, index, key_count());
  if (index + 1 < key_count()) scene.colour_scale.reset();
  return scene;
}

void Film::follow(const std::vector<ColourScale>& scales) {
  colour_keys.clear();
  for (const ColourScale& scale : scales) {
    // A view that is all black has no scale of its own.
    colour_keys.push_back(scale.logarithmic || colour_keys.empty()
                              ? ColourKey{1.0 * scale.start + scale.start_fraction,
                                          std::log2(1.0 * scale.period + scale.period_fraction),
                                          scale.cycles}
                              : colour_keys.back());
  }
  // Where keys are close, a period that swung from one to the next would make the colours pulse.
  if (key_count() == frames) return;
  const std::vector<ColourKey> rough = colour_keys;
  for (std::size_t index = 1; index + 1 < rough.size(); ++index) {
    colour_keys[index].log2_period =
        (rough[index - 1].log2_period + rough[index].log2_period + rough[index + 1].log2_period) /
        3;
  }
}

std::filesystem::path Film::path(std::uint32_t index) const {
  const bool named = extension_of(output) == ".png";
  return (named ? output.parent_path() : output) /
         fmt::format("{}-{:05}.png", named ? output.stem().string() : "frame", index);
}

std::vector<std::uint32_t> Film::missing_frames() const {
  if (const std::filesystem::path folder = path(0).parent_path(); !folder.empty())
    make_folder(folder);
  std::vector<std::uint32_t> missing;
  for (std::uint32_t index = 0; index < frames; ++index) {
    if (!is_rendered(path(index), frame(index))) missing.push_back(index);
  }
  return missing;
}

}  // namespace clproof

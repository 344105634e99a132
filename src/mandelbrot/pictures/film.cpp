#include "mandelbrot/pictures/film.hpp"

#include <clproof/error.hpp>
#include "core/base/file_identity.hpp"
#include "core/base/output_file.hpp"
#include "mandelbrot/locations/location.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof::mandelbrot {
namespace {

constexpr double doublings_per_key = 2;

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
  return recentred(target, {centre.x * (1 - left), centre.y * (1 - left)},
                   home_size() * two_to_the(log2_scale));
}

ResolvedScene scene_of_frame(const Film& film, std::uint32_t index, std::uint32_t count) {
  ResolvedScene scene = film.target;
  scene.view = view_of_frame(film.target.view, index, count);
  const Scene request{
      .view = scene.view, .precision = film.precision, .antialias = scene.antialias};
  scene.precision = precision_for(request, film.target.precision != Precision::deep_float32);
  return scene;
}

// A multiple of 1/256 is short as text, and the same when it is read again.
double with_short_fraction(double value) {
  return std::min<double>(std::round(value * 256) / 256, UINT32_MAX);
}

ColourScale scale_between(const std::vector<ColourScale>& keys, double progress) {
  const double position = progress * static_cast<double>(keys.size() - 1);
  const auto index = static_cast<std::size_t>(position);
  const ColourScale& before = keys[index];
  const ColourScale& after = keys[std::min(index + 1, keys.size() - 1)];
  const double part = position - static_cast<double>(index);
  return {
      .logarithmic = true,
      .start = with_short_fraction(std::lerp(before.start, after.start, part)),
      .period = with_short_fraction(before.period * std::pow(after.period / before.period, part)),
      .cycles = std::lerp(before.cycles, after.cycles, static_cast<float>(part))};
}

bool is_rendered(const std::filesystem::path& path, const ResolvedScene& scene) {
  try {
    // clproof never leaves half a picture, but an interrupted copy or a power cut can.
    InputFile file(path);
    if (!is_intact_png(file)) return false;
    // The two are compared as they are read back, so that a frame of an older version counts.
    Scene stored = read_location(path).scene;
    const Scene wanted = scene_from_json(scene_to_json(scene));
    if (!stored.colours.empty()) stored.palette = wanted.palette;
    return stored == wanted;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

ResolvedScene Film::frame(std::uint32_t index) const {
  ResolvedScene scene = scene_of_frame(*this, index, frames);
  if (!key_scales.empty())
    scene.colour_scale = scale_between(key_scales, index / std::max(frames - 1.0, 1.0));
  return scene;
}

std::uint32_t Film::key_count() const {
  const double doublings = std::abs(log2_scale_of(target.view));
  return std::min(frames, 2 + static_cast<std::uint32_t>(doublings / doublings_per_key));
}

Scene Film::key_frame(std::uint32_t index) const {
  Scene scene = scene_of_frame(*this, index, key_count()).as_scene();
  if (index + 1 < key_count()) scene.colour_scale.reset();
  return scene;
}

void Film::set_key_scales(std::vector<ColourScale> scales) {
  // A view that is all black has no scale of its own.
  for (std::size_t index = 1; index < scales.size(); ++index) {
    if (!scales[index].logarithmic) scales[index] = scales[index - 1];
  }
  key_scales = scales;
  // Where keys are close, a period that swung from one to the next would make the colours pulse.
  if (key_count() == frames) return;
  for (std::size_t index = 1; index + 1 < scales.size(); ++index)
    key_scales[index].period =
        std::cbrt(scales[index - 1].period * scales[index].period * scales[index + 1].period);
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

}  // namespace clproof::mandelbrot

#include "pictures/film.hpp"

#include <clproof/error.hpp>
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "locations/location.hpp"
#include "locations/scene_json.hpp"
#include "mandelbrot/geometry.hpp"
#include "mandelbrot/limits.hpp"

#include <fmt/core.h>

#include <fstream>

namespace clproof {

namespace {

// clproof never leaves half a picture, but an interrupted copy or a power cut can.
bool ends_as_png(const std::filesystem::path& path) {
  constexpr std::string_view last_chunk = "IEND\xae\x42\x60\x82";
  std::ifstream file(path, std::ios::binary);
  std::string end(last_chunk.size(), '\0');
  file.seekg(-std::ssize(end), std::ios::end).read(end.data(), std::ssize(end));
  return end == last_chunk;
}

View view_of_frame(const View& target, std::uint32_t index, std::uint32_t count) {
  if (index + 1 == count) return target;
  const mpq_class home_size = parse_decimal(View{}.size, "");
  const double progress = index / (count - 1.0);
  const double log2_scale = progress * log2_of(parse_decimal(target.size, "the size") / home_size);
  // The centre closes on the target faster than the view shrinks, so the target stays in sight
  // and glides to the middle.
  const mpq_class left = two_to_the(1.5 * std::min(log2_scale, 0.0)) * mpq_class(1 - progress);
  const ExactPoint centre = Geometry(target).centre;
  return moved(target, {centre.x * (1 - left), centre.y * (1 - left)},
               home_size * two_to_the(log2_scale));
}

bool is_rendered(const std::filesystem::path& path, const Scene& scene) {
  try {
    return scene_to_json(read_location(path).scene) == scene_to_json(scene);
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

Scene with_steady_colours(Scene scene) {
  scene.colour_scale = scene.colour_scale.value_or(ColourScale{});
  return scene;
}

Scene Film::frame(std::uint32_t index) const {
  Scene scene = target;
  scene.view = view_of_frame(target.view, index, frames);
  scene.precision = precision;
  scene.precision = precision_for(scene);
  return scene;
}

std::filesystem::path Film::path(std::uint32_t index) const {
  const bool named = lower_case(output.extension().string()) == ".png";
  return (named ? output.parent_path() : output) /
         fmt::format("{}-{:05}.png", named ? output.stem().string() : "frame", index);
}

std::vector<std::uint32_t> Film::missing_frames() const {
  if (const std::filesystem::path folder = path(0).parent_path(); !folder.empty())
    make_folder(folder);
  std::vector<std::uint32_t> missing;
  for (std::uint32_t index = 0; index < frames; ++index) {
    if (!ends_as_png(path(index)) || !is_rendered(path(index), frame(index)))
      missing.push_back(index);
  }
  return missing;
}

}  // namespace clproof

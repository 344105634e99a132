#include "locations/film.hpp"

#include <clproof/error.hpp>
#include "base/text.hpp"
#include "locations/location.hpp"
#include "locations/scene_json.hpp"
#include "mandelbrot/geometry.hpp"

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

}  // namespace

View film_frame(const View& target, std::uint32_t index, std::uint32_t count) {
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

std::filesystem::path frame_path(const std::filesystem::path& output, std::uint32_t index) {
  const bool named = lower_case(output.extension().string()) == ".png";
  return (named ? output.parent_path() : output) /
         fmt::format("{}-{:05}.png", named ? output.stem().string() : "frame", index);
}

bool is_rendered(const std::filesystem::path& path, const Scene& scene) {
  try {
    return scene_to_json(read_location(path).scene) == scene_to_json(scene) && ends_as_png(path);
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace clproof

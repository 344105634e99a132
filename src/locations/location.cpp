#include "locations/location.hpp"

#include <clproof/error.hpp>
#include "base/input_file.hpp"
#include "base/text.hpp"
#include "io/png_text.hpp"
#include "locations/scene_json.hpp"

#include <fmt/core.h>

namespace clproof {
namespace {

constexpr long size_digits = 17;
constexpr std::size_t largest_text = std::size_t{4} << 20U;

std::string extension_of(const std::filesystem::path& path) {
  return lower_case(path.extension().string());
}

Location parse(InputFile& file, const std::string& extension) {
  std::string text = file.read(largest_text + 1);
  if (text.starts_with("\x89PNG")) {
    const auto json = read_png_text(text, scene_keyword);
    if (!json) throw InputError("this PNG has no view in it; only those that clproof made do");
    return {scene_from_json(*json)};
  }
  if (text.size() > largest_text) throw InputError("it is over 4 MiB, the limit for a location");
  require_text(text, "it");
  if (extension == ".kfr") return parse_kalles(text);
  if (extension == ".toml") return parse_fraktaler(text);
  throw InputError("a location must be a .kfr or .f3.toml file, or a PNG that clproof made");
}

}  // namespace

void Location::fit_size() {
  View& view = scene.view;
  if (!view_height || view.height == 0) return;
  view.size = to_decimal(*view_height * view.width / view.height, size_digits);
}

mpq_class height_at_zoom(std::string_view zoom) {
  const mpq_class value = parse_decimal(zoom, "the zoom");
  if (value <= 0) throw InputError(fmt::format("the zoom {} must be above 0", quote(zoom)));
  return 4 / value;
}

std::string zoom_of(const View& view) {
  return to_decimal(4 / parse_decimal(view.size, "the view's size") * view.width / view.height,
                    size_digits);
}

Location read_location(const std::filesystem::path& path) {
  InputFile file(path);
  try {
    Location location = parse(file, extension_of(path));
    location.fit_size();
    return location;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.name(), error.what()));
  }
}

std::string location_text(const std::filesystem::path& path, const Scene& scene) {
  if (extension_of(path) == ".kfr") return kalles_text(scene);
  if (extension_of(path) == ".toml") return fraktaler_text(scene);
  throw InputError(fmt::format("cannot tell what format {} is to be; end it in .kfr or .f3.toml",
                               quote(path.string())));
}

}  // namespace clproof

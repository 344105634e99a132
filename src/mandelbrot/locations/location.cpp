#include "mandelbrot/locations/location.hpp"

#include <clproof/error.hpp>
#include "core/base/file_identity.hpp"
#include "core/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clproof::mandelbrot {
namespace {

constexpr long size_digits = 17;
constexpr std::size_t max_location_bytes = std::size_t{4} << 20U;

Location parse(InputFile& file, const std::string& extension) {
  std::string text = file.read(png_signature.size());
  if (text == png_signature) return parse_png(file);
  if (extension != ".kfr" && extension != ".toml")
    throw InputError("a location must be a .kfr or .toml file, or a PNG with a view in it");
  text += file.read(max_location_bytes);
  if (text.size() > max_location_bytes)
    throw InputError("it is over 4 MiB, the limit for a location");
  require_text(text, "it");
  return extension == ".kfr" ? parse_kalles(text) : parse_toml_location(text);
}

// Fractint's format has red, green and blue on each line, and then any remark. DOS ended a file
// with Ctrl-Z.
std::vector<std::uint32_t> parse_map(std::string_view text) {
  std::vector<std::uint32_t> colours;
  for (const auto& [number, line] : numbered_lines(text.substr(0, text.find('\x1a')))) {
    const std::vector<std::string> words = split(line.substr(0, line.find_first_of(";#")), " \t,");
    if (words.empty()) continue;
    std::uint32_t colour = 0;
    for (std::size_t channel = 0; channel < 3; ++channel) {
      const auto level =
          channel < words.size() ? parse_number<std::uint8_t>(words[channel]) : std::nullopt;
      if (!level) {
        throw InputError(fmt::format("line {} is {}, not red, green and blue from 0 to 255", number,
                                     quote(line)));
      }
      colour = colour << 8U | *level;
    }
    colours.push_back(colour);
  }
  return colours;
}

std::vector<std::uint32_t> read_colours_of(const std::filesystem::path& path) {
  constexpr std::size_t limit_mib = 4;
  const std::string text = read_text_file(path, limit_mib);
  try {
    auto colours = extension_of(path) == ".map" ? parse_map(text) : kalles_colours(text);
    if (colours.empty()) throw InputError("it has no colours");
    return colours;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", quote(path.string()), error.what()));
  }
}

}  // namespace

void refuse_formula(const std::string& cause) {
  throw InputError(cause + ", and clproof draws only the plain Mandelbrot set, z^2 + c");
}

void Location::set_max_iterations(double max_iterations, std::string_view key) {
  if (!(max_iterations >= 1) || max_iterations != std::floor(max_iterations))
    throw InputError(fmt::format("{} must be a whole number from 1", key));
  scene.max_iterations = static_cast<std::uint32_t>(std::min<double>(max_iterations, UINT32_MAX));
}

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
    if (!location.is_own) location.scene.colour_scale.reset();
    if (!location.scene.colours.empty()) location.scene.palette = path.string();
    return location;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.name(), error.what()));
  }
}

std::string location_text(const std::filesystem::path& path, const ResolvedScene& scene) {
  if (extension_of(path) == ".kfr") return kalles_text(scene);
  if (extension_of(path) == ".toml") return fraktaler_text(scene);
  throw InputError(fmt::format("cannot tell what format {} is to be; end it in .kfr or .f3.toml",
                               quote(path.string())));
}

void choose_palette(Scene& scene, const std::string& name_or_path) {
  const std::vector<std::string> names = palette_names();
  const std::string extension = extension_of(name_or_path);
  scene.palette = name_or_path;
  scene.colours.clear();
  if (extension == ".map" || extension == ".kfp" || extension == ".kfr") {
    scene.colours = read_colours_of(name_or_path);
  } else if (extension == ".png") {
    const Location picture = read_location(name_or_path);
    if (!picture.is_own && picture.scene.colours.empty())
      throw InputError(quote(name_or_path) + " has no palette in it");
    scene.palette = picture.scene.palette;
    scene.colours = picture.scene.colours;
  } else if (std::ranges::find(names, name_or_path) == names.end()) {
    throw InputError(
        fmt::format("there is no palette {}; use one of {}, or a .map, .kfp, .kfr or .png file",
                    quote(name_or_path), fmt::join(names, ", ")));
  }
}

}  // namespace clproof::mandelbrot

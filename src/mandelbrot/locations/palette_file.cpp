#include "mandelbrot/locations/location.hpp"

#include <clproof/error.hpp>
#include "core/base/file_identity.hpp"
#include "core/base/input_file.hpp"
#include "core/base/text.hpp"
#include "mandelbrot/locations/kalles_settings.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clproof::mandelbrot {
namespace {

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
    auto colours = extension_of(path) == ".map" ? parse_map(text) : KallesSettings(text).colours();
    if (colours.empty()) throw InputError("it has no colours");
    return colours;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", quote(path.string()), error.what()));
  }
}

}  // namespace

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
  } else if (std::find(names.begin(), names.end(), name_or_path) == names.end()) {
    throw InputError(
        fmt::format("there is no palette {}; use one of {}, or a .map, .kfp, .kfr or .png file",
                    quote(name_or_path), fmt::join(names, ", ")));
  }
}

}  // namespace clproof::mandelbrot

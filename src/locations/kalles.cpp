#include "locations/location.hpp"

#include <clproof/error.hpp>
#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

// Kalles Fraktaler's .kfr files. docs/deep-zoom.md gives the meaning of each key.

namespace clproof {
namespace {

constexpr double neutral_ratio = 360;

class Settings {
 public:
  explicit Settings(std::string_view text) {
    std::string* last = nullptr;
    for (auto [number, line] : numbered_lines(text)) {
      const std::size_t colon = line.find(':');
      if (colon != std::string::npos) {
        last = &values_[lower_case(trim(line.substr(0, colon)))].emplace_back(
            trim(line.substr(colon + 1)));
        continue;
      }
      // Forums and mail wrap long lines, and put spaces in them.
      std::erase_if(line, [](char c) { return c == ' ' || c == '\t'; });
      if (last != nullptr && (line.find_first_of("0123456789") == 0 ||
                              line.find_first_not_of("0123456789.eE+-") == std::string::npos)) {
        *last += line;
      }
    }
  }

  bool has(std::string_view key) const { return values_.contains(lower_case(key)); }

  const std::string& text(std::string_view key) const {
    if (!has(key))
      throw InputError(fmt::format("it has no line '{}: ...', which a .kfr needs", key));
    const std::vector<std::string>& given = values_.at(lower_case(key));
    if (std::count(given.begin(), given.end(), given[0]) != std::ssize(given)) {
      throw InputError(fmt::format("it gives {} a second value; keep one", key));
    }
    return given[0];
  }

  double number(std::string_view key, double absent) const {
    if (!has(key)) return absent;
    const auto value = parse_number<double>(text(key));
    if (!value || !std::isfinite(*value)) {
      throw InputError(fmt::format("{} is {}, which is not a number", key, quote(text(key))));
    }
    return *value;
  }

 private:
  std::map<std::string, std::vector<std::string>> values_;
};

void require_mandelbrot(const Settings& settings) {
  for (const auto& [key, plain] :
       std::initializer_list<std::pair<const char*, double>>{{"FractalType", 0},
                                                             {"Power", 2},
                                                             {"UseHybridFormula", 0},
                                                             {"SeedR", 0},
                                                             {"SeedI", 0},
                                                             {"ExponentialMap", 0}}) {
    const double value = settings.number(key, plain);
    if (value == plain) continue;
    const bool ship = std::string_view(key) == "FractalType" && value == 1;
    throw InputError(
        fmt::format("{} is {}{}, and clproof draws only the plain Mandelbrot set, z^2 + c ({}: {})",
                    key, value, ship ? " (Burning Ship)" : "", key, plain));
  }
}

void read_transform(const Settings& settings, Location& location) {
  View& view = location.scene.view;
  view.flipped = settings.number("ImagPointsUp", 0) == 0;
  if (settings.has("RotateAngle") || settings.has("StretchAmount")) {
    // It rotates before it stretches, and clproof after.
    view.rotation = settings.number("RotateAngle", 0);
    view.stretch = std::exp2(settings.number("StretchAmount", 0));
    if (view.stretch != 1) view.stretch_angle = settings.number("StretchAngle", 0) - view.rotation;
    return;
  }
  // The older keys: clockwise radians, and a widening that leaves the height alone.
  const double ratio = settings.number("Ratio", neutral_ratio);
  if (ratio < 1e-9) throw InputError("Ratio must be above 0");
  view.rotation = 0 - settings.number("Rotate", 0) * 180 / std::numbers::pi;
  view.stretch = std::sqrt(neutral_ratio / ratio);
  *location.view_height *= mpq_class(view.stretch);
}

}  // namespace

Location parse_kalles(std::string_view text) {
  const Settings settings(text);
  require_mandelbrot(settings);
  Location location;
  location.scene.view = {.x = settings.text("Re"), .y = settings.text("Im")};
  location.view_height = height_at_zoom(settings.text("Zoom"));
  location.has_colours = settings.has("Colors") || settings.has("IterDiv");
  const double cap = settings.number("Iterations", *location.scene.max_iterations);
  if (cap < 1 || cap > UINT32_MAX || cap != std::floor(cap)) {
    throw InputError(fmt::format("Iterations must be a whole number from 1 to {}", UINT32_MAX));
  }
  location.scene.max_iterations = static_cast<std::uint32_t>(cap);
  read_transform(settings, location);
  return location;
}

std::string kalles_text(const Scene& scene) {
  const View& view = scene.view;
  return fmt::format(
      "Re: {}\r\nIm: {}\r\nZoom: {}\r\nIterations: {}\r\nPower: 2\r\nFractalType: 0\r\n"
      "RotateAngle: {}\r\nStretchAngle: {}\r\nStretchAmount: {}\r\nImagPointsUp: {:d}\r\n",
      trim(view.x), trim(view.y), zoom_of(view), *scene.max_iterations, view.rotation,
      view.stretch_angle + view.rotation, std::log2(view.stretch), !view.flipped);
}

}  // namespace clproof

#include "mandelbrot/locations/location.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <numbers>
#include <set>

// Kalles Fraktaler's .kfr files. docs/mandelbrot/deep-zoom.md gives the meaning of each key.

namespace clproof::mandelbrot {
namespace {

constexpr double neutral_ratio = 360;
constexpr std::size_t max_key_colours = 1024;

// The lines of a file, each `Key: value`. Failures throw InputError.
class KallesSettings {
 public:
  explicit KallesSettings(std::string_view text) {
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
                              line.find_first_not_of("0123456789.,eE+-") == std::string::npos)) {
        *last += line;
      }
    }
  }

  bool has(std::string_view key) const { return values_.contains(lower_case(key)); }
  std::size_t key_count() const { return values_.size(); }

  const std::string& text(std::string_view key) const {
    if (!has(key)) throw InputError(fmt::format("it has no line '{}: ...', which it needs", key));
    const std::vector<std::string>& given = values_.at(lower_case(key));
    if (std::ranges::count(given, given[0]) != std::ssize(given)) {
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

  // Gives the line `Colors`, as 0xRRGGBB.
  std::vector<std::uint32_t> colours() const {
    std::string list = text("Colors");
    std::erase_if(list, [](char c) { return c == ' ' || c == '\t'; });
    const std::vector<std::string> levels = split(list, ",");
    if (levels.size() % 3 != 0) {
      throw InputError(fmt::format("Colors has {}, and needs three for each colour",
                                   count_of(levels.size(), "number")));
    }
    std::vector<std::uint32_t> keys(levels.size() / 3);
    for (std::size_t index = 0; index < levels.size(); ++index) {
      const auto level = parse_number<std::uint8_t>(levels[index]);
      if (!level)
        throw InputError("Colors has " + quote(levels[index]) + ", which is not from 0 to 255");
      // Blue comes first, as in a Windows bitmap.
      keys[index / 3] |= std::uint32_t{*level} << (8 * (index % 3));
    }
    return keys;
  }

 private:
  std::map<std::string, std::vector<std::string>> values_;
};

// A hybrid is a start and then stanzas, after slashes. A stanza is a count of repeats and then
// lines, after bars. A line is two terms and how they combine; a term is four flags, a power and a
// factor.
bool is_plain_hybrid(const std::string& formula) {
  const std::vector<double> square_plus_nothing{0, 0, 0, 0, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0};
  const auto is_plain = [&](const std::string& stanza) {
    const std::vector<std::string> lines = split(stanza, "|");
    if (lines.size() != 2) return false;
    std::vector<double> numbers;
    for (const std::string& word : split(lines[1], ",; "))
      numbers.push_back(parse_number<double>(word).value_or(NAN));
    const bool adds = numbers.size() == square_plus_nothing.size() + 1 &&
                      (numbers.back() == 0 || numbers.back() == 1);
    return adds &&
           std::equal(square_plus_nothing.begin(), square_plus_nothing.end(), numbers.begin());
  };
  const std::vector<std::string> stanzas = split(formula, "/");
  return stanzas.size() > 1 && std::all_of(stanzas.begin() + 1, stanzas.end(), is_plain);
}

void require_mandelbrot(const KallesSettings& settings) {
  const auto require_value = [&](std::string_view key, double plain) {
    const double value = settings.number(key, plain);
    if (value == plain) return;
    const bool ship = key == "FractalType" && value == 1;
    refuse_formula(
        fmt::format("{} is {}{}, not {}", key, value, ship ? " (Burning Ship)" : "", plain));
  };
  // A hybrid takes the place of the type and the power.
  if (settings.number("UseHybridFormula", 0) == 0) {
    require_value("FractalType", 0);
    require_value("Power", 2);
  } else if (!is_plain_hybrid(settings.text("HybridFormula"))) {
    refuse_formula("HybridFormula is " + quote(settings.text("HybridFormula")));
  }
  for (const std::string_view key : {"SeedR", "SeedI", "ExponentialMap"}) require_value(key, 0);
}

// Release 0.1 wrote just these keys, and did not turn its angles round when the axis pointed up.
bool is_from_first_release(const KallesSettings& settings) {
  constexpr std::array keys{
      "Re",          "Im",          "Zoom",         "Iterations",    "Power",
      "FractalType", "RotateAngle", "StretchAngle", "StretchAmount", "ImagPointsUp"};
  return settings.key_count() == keys.size() &&
         std::ranges::all_of(keys, [&](const char* key) { return settings.has(key); });
}

// Kalles Fraktaler reflects last, and clproof first.
double signed_angle(double angle, bool reflected) { return reflected ? 0 - angle : angle; }

void read_transform(const KallesSettings& settings, Location& location) {
  View& view = location.scene.view;
  mpq_class height = height_at_zoom(settings.text("Zoom"));
  view.flipped = settings.number("ImagPointsUp", 0) == 0;
  if (settings.has("RotateAngle") || settings.has("StretchAmount")) {
    // It rotates before it stretches, and clproof after.
    view.rotation = settings.number("RotateAngle", 0);
    view.stretch = std::exp2(settings.number("StretchAmount", 0));
    if (view.stretch != 1) view.stretch_angle = settings.number("StretchAngle", 0) - view.rotation;
  } else {
    // The older keys: clockwise radians, and a widening that leaves the height alone.
    const double ratio = settings.number("Ratio", neutral_ratio);
    if (ratio < 1e-9) throw InputError("Ratio must be above 0");
    view.rotation = 0 - settings.number("Rotate", 0) * 180 / std::numbers::pi;
    view.stretch = std::sqrt(neutral_ratio / ratio);
    height *= mpq_class(view.stretch);
  }
  location.view_height = height;
  const bool reflected = !view.flipped && !is_from_first_release(settings);
  view.rotation = signed_angle(view.rotation, reflected);
  view.stretch_angle = signed_angle(view.stretch_angle, reflected);
}

void read_colours(const KallesSettings& settings, Location& location) {
  Scene& scene = location.scene;
  if (settings.has("Colors")) scene.colours = settings.colours();
  // With one colour, the picture came from a shader or a texture.
  if (std::set(scene.colours.begin(), scene.colours.end()).size() == 1 ||
      scene.colours.size() > max_colours) {
    scene.colours.clear();
    location.unused_colours = true;
  }
  location.unused_colours |= settings.number("MultiColor", 0) != 0;
  const double method = settings.number("ColorMethod", 0);
  const bool distance = method >= 5 && method <= 8;
  if (settings.number("Slopes", 0) == 0) {
    scene.shading = distance ? Shading::distance : Shading::none;
    return;
  }
  scene.shading = distance ? Shading::both : Shading::slope;
  scene.light_angle = 180 - settings.number("SlopeAngle", 45);
}

std::string colour_lines(const ResolvedScene& scene) {
  std::string lines;
  if (!scene.colours.empty() && scene.colours.size() <= max_key_colours) {
    lines = "Colors: ";
    for (const std::uint32_t key : scene.colours)
      lines += fmt::format("{},{},{},", key & 0xffU, key >> 8U & 0xffU, key >> 16U & 0xffU);
    lines += "\r\n";
  }
  if (has_filaments(scene.shading)) lines += "ColorMethod: 7\r\n";
  if (has_slopes(scene.shading)) {
    const double angle = std::remainder(0 - scene.light_angle, 360) + 180;
    lines += fmt::format("Slopes: 1\r\nSlopeAngle: {}\r\n", std::lround(angle) % 360);
  }
  return lines;
}

}  // namespace

bool has_kalles_view(std::string_view text) { return KallesSettings(text).has("Re"); }

std::vector<std::uint32_t> kalles_colours(std::string_view text) {
  return KallesSettings(text).colours();
}

Location parse_kalles(std::string_view text) {
  const KallesSettings settings(text);
  require_mandelbrot(settings);
  Location location;
  location.scene.view = {.x = settings.text("Re"), .y = settings.text("Im")};
  location.set_max_iterations(settings.number("Iterations", default_max_iterations), "Iterations");
  read_transform(settings, location);
  try {
    Location coloured = location;
    read_colours(settings, coloured);
    return coloured;
  } catch (const InputError&) {
    // A forum may have cut the long line short. The view is still good.
    location.unused_colours = true;
  }
  return location;
}

std::string kalles_text(const ResolvedScene& scene) {
  const View& view = scene.view;
  // The last key distinguishes it from a file of release 0.1.
  return fmt::format(
      "Re: {}\r\nIm: {}\r\nZoom: {}\r\nIterations: {}\r\nPower: 2\r\nFractalType: 0\r\n"
      "RotateAngle: {}\r\nStretchAngle: {}\r\nStretchAmount: {}\r\nImagPointsUp: {:d}\r\n"
      "{}ClproofLocation: 2\r\n",
      trim(view.x), trim(view.y), zoom_of(view), scene.max_iterations,
      signed_angle(view.rotation, !view.flipped),
      signed_angle(view.stretch_angle + view.rotation, !view.flipped), std::log2(view.stretch),
      !view.flipped, colour_lines(scene));
}

}  // namespace clproof::mandelbrot

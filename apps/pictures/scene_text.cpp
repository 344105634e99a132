#include "pictures/scene_text.hpp"

#include <clproof/error.hpp>
#include "common/arguments.hpp"
#include "core/base/text.hpp"
#include "mandelbrot/rendering/limits.hpp"
#include "mandelbrot/rendering/palettes.hpp"

#include <fmt/core.h>

#include <cmath>

namespace clproof {
namespace {

void parse_iterations(const std::string& text, std::uint32_t least, std::uint32_t& whole,
                      float& fraction) {
  const double value = real_number(text);
  if (value < least || value > UINT32_MAX)
    throw InputError(fmt::format("{} is not from {} to {}", quote(text), least, UINT32_MAX));
  whole = static_cast<std::uint32_t>(value);
  fraction = std::min(static_cast<float>(value - whole), std::nextafter(1.0F, 0.0F));
}

std::string scale_text(const ColourScale& scale) {
  return fmt::format("{}:{}:{}{}", scale.logarithmic ? "log" : "linear",
                     1.0 * scale.start + scale.start_fraction,
                     1.0 * scale.period + scale.period_fraction,
                     scale.cycles == 1 ? "" : fmt::format(":{}", scale.cycles));
}

std::string shell_word(std::string text) {
  if (is_identifier(text)) return text;
  replace_all(text, "'", R"('\'')");
  return "'" + text + "'";
}

}  // namespace

std::optional<ColourScale> parse_colour_scale(const std::string& text) {
  if (text == "auto") return std::nullopt;
  const std::vector<std::string> parts = split(text, ":");
  if (parts.size() == 1) return ColourScale{.period = whole_number32(text, 1)};
  if (parts.size() == 3 && parts[0] == "linear")
    return ColourScale{false, whole_number32(parts[1], 0), whole_number32(parts[2], 1)};
  if (parts.size() < 3 || parts.size() > 4 || parts[0] != "log")
    throw InputError(quote(text) + " is not auto, PERIOD or log:START:PERIOD[:CYCLES]");
  ColourScale scale{.logarithmic = true};
  parse_iterations(parts[1], 0, scale.start, scale.start_fraction);
  parse_iterations(parts[2], 1, scale.period, scale.period_fraction);
  if (parts.size() == 4)
    scale.cycles = static_cast<float>(std::min(positive_number(parts[3]), 2.0));
  return scale;
}

std::string command_for(const Scene& scene) {
  const View& view = scene.view;
  std::string command =
      fmt::format("clproof mandelbrot -x {} -y {} -xs {} -W {} -H {} --max-iterations {}",
                  trim(view.x), trim(view.y), trim(view.size), view.width, view.height,
                  scene.max_iterations ? std::to_string(*scene.max_iterations) : "auto");
  const auto add = [&](bool needed, std::string_view flag, const auto& value) {
    if (needed) command += fmt::format(" --{} {}", flag, value);
  };
  add(view.rotation != 0, "rotate", view.rotation);
  add(view.stretch != 1, "stretch", view.stretch);
  add(view.stretch != 1, "stretch-angle", view.stretch_angle);
  add(view.flipped, "imaginary", "down");
  add(scene.precision != Precision::automatic, "precision", name_of(scene.precision));
  add(scene.antialias != 1, "antialias", scene.antialias);
  add(scene.palette != Scene{}.palette, "palette", shell_word(scene.palette));
  add(scene.colour_scale != usual_scale_of(scene), "colour-scale",
      scene.colour_scale ? scale_text(*scene.colour_scale) : "auto");
  add(scene.shading != Shading::none, "shading", name_of(scene.shading));
  add(scene.light_angle != Scene{}.light_angle, "light", scene.light_angle);
  if (scene.fma) command += *scene.fma ? " --fma" : " --no-fma";
  return command;
}

}  // namespace clproof

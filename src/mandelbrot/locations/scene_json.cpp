#include "mandelbrot/locations/location.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"
#include "core/formats/json.hpp"

#include <fmt/core.h>

#include <limits>

namespace clproof::mandelbrot {
namespace {

constexpr std::uint32_t latest_version = 2;

std::uint32_t whole(const Json& object, const char* key) {
  const Json& value = object.at(key);
  if (!value.is_number_unsigned() || value > std::numeric_limits<std::uint32_t>::max()) {
    throw InputError(std::string("its scene has a bad ") + key);
  }
  return value;
}

// `start` and `period` are each stored as a whole number and a fraction. Version 1 has no
// fractions.
Json scale_to_json(const ColourScale& scale) {
  return {{"logarithmic", scale.logarithmic},
          {"start", static_cast<std::uint32_t>(scale.start)},
          {"period", static_cast<std::uint32_t>(scale.period)},
          {"start_fraction", scale.start - std::floor(scale.start)},
          {"period_fraction", scale.period - std::floor(scale.period)},
          {"cycles", scale.cycles}};
}

ColourScale scale_from_json(const Json& json) {
  return {json.at("logarithmic"), whole(json, "start") + json.value("start_fraction", 0.0),
          whole(json, "period") + json.value("period_fraction", 0.0), json.value("cycles", 1.0F)};
}

std::uint32_t parse_colour(const std::string& text) {
  if (text.size() != 6 || text.find_first_not_of("0123456789abcdef") != std::string::npos)
    throw InputError("its scene has a bad colour, " + quote(text));
  return static_cast<std::uint32_t>(std::stoul(text, nullptr, 16));
}

}  // namespace

std::string scene_to_json(const ResolvedScene& scene) {
  const View& view = scene.view;
  Json json{{"format", "clproof-scene"},
            {"version", latest_version},
            {"xpos", trim(view.x)},
            {"ypos", trim(view.y)},
            {"xsize", trim(view.size)},
            {"width", view.width},
            {"height", view.height},
            {"flipped", view.flipped},
            {"stretch", view.stretch},
            {"stretch_angle", view.stretch_angle},
            {"rotation", view.rotation},
            {"max_iterations", scene.max_iterations},
            {"precision", name_of(scene.precision)},
            {"fma", scene.fma},
            {"antialias", scene.antialias},
            // The path of a palette file is private.
            {"palette", scene.colours.empty() ? scene.palette : "own"},
            {"colour_scale", scale_to_json(scene.colour_scale)},
            {"shading", name_of(scene.shading)},
            {"light_angle", scene.light_angle}};
  for (const std::uint32_t colour : scene.colours)
    json["colours"].push_back(fmt::format("{:06x}", colour & 0xffffffU));
  return json_text(json);
}

Scene scene_from_json(std::string_view text) {
  try {
    const Json json = parse_json<Json>(text);
    if (whole(json, "version") > latest_version) {
      throw InputError("it was made by a later clproof; upgrade to read it");
    }
    // Named, because GCC 12 destroys a nested aggregate twice if a later initialiser throws.
    const View view{json.at("xpos"),      json.at("ypos"),          json.at("xsize"),
                    whole(json, "width"), whole(json, "height"),    json.at("flipped"),
                    json.at("stretch"),   json.at("stretch_angle"), json.at("rotation")};
    Scene scene{.view = view,
                .max_iterations = whole(json, "max_iterations"),
                .precision = precision_named(json.at("precision").get<std::string>()),
                .fma = json.at("fma").get<bool>(),
                .antialias = whole(json, "antialias"),
                .palette = json.at("palette"),
                .colour_scale = scale_from_json(json.at("colour_scale"))};
    // Version 1 has none of the rest.
    for (const auto& colour : json.value("colours", std::vector<std::string>()))
      scene.colours.push_back(parse_colour(colour));
    scene.shading = shading_named(json.value("shading", "none"));
    scene.light_angle = json.value("light_angle", scene.light_angle);
    return scene;
  } catch (const Json::exception& error) {
    throw InputError("its scene is malformed: " + quote(error.what()));
  }
}

}  // namespace clproof::mandelbrot

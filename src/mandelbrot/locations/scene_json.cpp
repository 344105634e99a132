#include "mandelbrot/locations/scene_json.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"
#include "core/formats/json_text.hpp"
#include "mandelbrot/rendering/limits.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <limits>

namespace clproof {
namespace {

using Json = nlohmann::ordered_json;
constexpr std::uint32_t latest_version = 2;

std::uint32_t whole(const Json& object, const char* key) {
  const Json& value = object.at(key);
  if (!value.is_number_unsigned() || value > std::numeric_limits<std::uint32_t>::max()) {
    throw InputError(std::string("its scene has a bad ") + key);
  }
  return value;
}

// Gives whether there were any.
bool add_second_version(const Scene& scene, Json& json) {
  const std::size_t keys_before = json.size();
  if (!scene.colours.empty()) {
    json["palette"] = "own";  // Not the path that it came from, which is private.
    for (const std::uint32_t colour : scene.colours)
      json["colours"].push_back(fmt::format("{:06x}", colour & 0xffffffU));
  }
  if (scene.shading != Shading::none) {
    json["shading"] = name_of(scene.shading);
    json["light_angle"] = scene.light_angle;
  }
  const ColourScale& scale = *scene.colour_scale;
  const bool fine = scale != ColourScale{scale.logarithmic, scale.start, scale.period};
  if (fine) {
    json["colour_scale"].update({{"start_fraction", scale.start_fraction},
                                 {"period_fraction", scale.period_fraction},
                                 {"cycles", scale.cycles}});
  }
  return fine || json.size() > keys_before || scene.precision == Precision::deep_float32;
}

void read_second_version(const Json& json, Scene& scene) {
  for (const auto& text : json.value("colours", std::vector<std::string>())) {
    if (text.size() != 6 || text.find_first_not_of("0123456789abcdef") != std::string::npos)
      throw InputError("its scene has a bad colour, " + quote(text));
    scene.colours.push_back(static_cast<std::uint32_t>(std::stoul(text, nullptr, 16)));
  }
  scene.shading = shading_named(json.value("shading", "none"));
  scene.light_angle = json.value("light_angle", scene.light_angle);
  const Json& scale = json.at("colour_scale");
  scene.colour_scale->start_fraction = scale.value("start_fraction", 0.0F);
  scene.colour_scale->period_fraction = scale.value("period_fraction", 0.0F);
  scene.colour_scale->cycles = scale.value("cycles", 1.0F);
}

}  // namespace

std::string scene_to_json(const Scene& scene) {
  const View& view = scene.view;
  const ColourScale& scale = *scene.colour_scale;
  Json json{
      {"format", "clproof-scene"},
      {"version", 1},
      {"xpos", trim(view.x)},
      {"ypos", trim(view.y)},
      {"xsize", trim(view.size)},
      {"width", view.width},
      {"height", view.height},
      {"flipped", view.flipped},
      {"stretch", view.stretch},
      {"stretch_angle", view.stretch_angle},
      {"rotation", view.rotation},
      {"max_iterations", *scene.max_iterations},
      {"precision", name_of(scene.precision)},
      {"fma", *scene.fma},
      {"antialias", scene.antialias},
      {"palette", scene.palette},
      {"colour_scale",
       {{"logarithmic", scale.logarithmic}, {"start", scale.start}, {"period", scale.period}}}};
  // The lowest version that holds it, so that older releases open all that they can draw.
  if (add_second_version(scene, json)) json["version"] = 2;
  return json.dump();
}

Scene scene_from_json(std::string_view text) {
  try {
    const Json json = Json::parse(shallow_json(text));
    if (whole(json, "version") > latest_version) {
      throw InputError("it was made by a later clproof; upgrade to read it");
    }
    const Json& scale = json.at("colour_scale");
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
                .colour_scale = ColourScale{scale.at("logarithmic"), whole(scale, "start"),
                                            whole(scale, "period")}};
    read_second_version(json, scene);
    return scene;
  } catch (const Json::exception& error) {
    throw InputError("its scene is malformed: " + quote(error.what()));
  }
}

}  // namespace clproof

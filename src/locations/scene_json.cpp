#include "locations/scene_json.hpp"

#include <clproof/error.hpp>
#include "base/text.hpp"
#include "mandelbrot/limits.hpp"

#include <nlohmann/json.hpp>

#include <limits>

namespace clproof {
namespace {

using Json = nlohmann::ordered_json;
constexpr int format_version = 1;

std::uint32_t whole(const Json& object, const char* key) {
  const Json& value = object.at(key);
  if (!value.is_number_unsigned() || value > std::numeric_limits<std::uint32_t>::max()) {
    throw InputError(std::string("its scene has a bad ") + key);
  }
  return value;
}

}  // namespace

std::string scene_to_json(const Scene& scene) {
  const View& view = scene.view;
  const ColourScale& scale = *scene.colour_scale;
  return Json{
      {"format", "clproof-scene"},
      {"version", format_version},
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
       {{"logarithmic", scale.logarithmic}, {"start", scale.start}, {"period", scale.period}}}}
      .dump();
}

Scene scene_from_json(std::string_view text) {
  try {
    const Json json = Json::parse(text);
    if (whole(json, "version") != format_version) {
      throw InputError("it was made by a later clproof; upgrade to read it");
    }
    const Json& scale = json.at("colour_scale");
    // Named, because GCC 12 destroys a nested aggregate twice if a later initialiser throws.
    const View view{json.at("xpos"),      json.at("ypos"),          json.at("xsize"),
                    whole(json, "width"), whole(json, "height"),    json.at("flipped"),
                    json.at("stretch"),   json.at("stretch_angle"), json.at("rotation")};
    return {.view = view,
            .max_iterations = whole(json, "max_iterations"),
            .precision = precision_named(json.at("precision").get<std::string>()),
            .fma = json.at("fma").get<bool>(),
            .antialias = whole(json, "antialias"),
            .palette = json.at("palette"),
            .colour_scale = ColourScale{scale.at("logarithmic"), whole(scale, "start"),
                                        whole(scale, "period")}};
  } catch (const Json::exception& error) {
    throw InputError("its scene is malformed: " + quote(error.what()));
  }
}

}  // namespace clproof

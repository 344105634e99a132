#include "common/scene_flags.hpp"

#include <clproof/error.hpp>
#include "base/text.hpp"
#include "common/console.hpp"
#include "locations/location.hpp"
#include "mandelbrot/limits.hpp"
#include "mandelbrot/palettes.hpp"

#include <fmt/format.h>

#include <cmath>

namespace clproof {
namespace {

using Text = const std::string&;

std::optional<ColourScale> parse_colour_scale(Text text) {
  if (text == "auto") return std::nullopt;
  const std::vector<std::string> parts = split(text, ":");
  if (parts.size() == 3 && (parts[0] == "log" || parts[0] == "linear")) {
    return ColourScale{parts[0] == "log", whole_number32(parts[1], 0), whole_number32(parts[2], 1)};
  }
  if (parts.size() != 1) throw InputError(quote(text) + " is not auto, PERIOD or log:START:PERIOD");
  return ColourScale{.period = whole_number32(text, 1)};
}

std::uint32_t in_proportion(std::uint32_t side, std::uint32_t other_now,
                            std::uint32_t other_before) {
  const double scaled = std::round(static_cast<double>(side) * other_now / other_before);
  return static_cast<std::uint32_t>(std::clamp<double>(scaled, 1, UINT32_MAX));
}

}  // namespace

void SceneFlags::declare(Arguments& arguments) {
  arguments.option("LOCATION", "", "A PNG that clproof made, or a .kfr or .f3.toml file",
                   [this](Text text) { location_ = text; });
  declare_view(arguments);
  declare_arithmetic(arguments);
  declare_colour(arguments);
}

void SceneFlags::declare_view(Arguments& arguments) {
  const auto set = [this](auto View::*member, auto value) {
    changes_.emplace_back([member, value](Scene& scene) { scene.view.*member = value; });
  };
  const auto decimal = [](Text text) {
    parse_decimal(text, "the value");
    return std::string(trim(text));
  };
  arguments.section("View");
  arguments.option("-W,--width", "N", "In pixels (1024)",
                   [this](Text text) { width_ = whole_number32(text, 1, largest_side); });
  arguments.option("-H,--height", "N", "In pixels (1024)",
                   [this](Text text) { height_ = whole_number32(text, 1, largest_side); });
  arguments.option("-x,--xpos", "DECIMAL", "The centre's real part, of any length (0)",
                   [=](Text text) { set(&View::x, decimal(text)); });
  arguments.option("-y,--ypos", "DECIMAL", "The centre's imaginary part (0)",
                   [=](Text text) { set(&View::y, decimal(text)); });
  arguments.option("--xsize", "DECIMAL", "Or -xs: the width of the view (4)",
                   [=, this](Text text) { size_ = decimal(text); });
  arguments.option("--rotate", "DEGREES", "Turn the view anticlockwise on the plane (0)",
                   [=](Text text) { set(&View::rotation, real_number(text)); });
  arguments.option("--stretch", "FACTOR", "Widen the view, and lower it, by a factor (1)",
                   [=](Text text) { set(&View::stretch, real_number(text)); });
  arguments.option("--stretch-angle", "DEGREES", "The direction of that widening (0)",
                   [=](Text text) { set(&View::stretch_angle, real_number(text)); });
  arguments.option("--imaginary", "up|down", "Where the imaginary axis points (up)",
                   [=](Text text) {
                     set(&View::flipped, one_of(text, {"up", "down"}) == 1);
                   });
}

void SceneFlags::declare_arithmetic(Arguments& arguments) {
  const auto set = [this](auto Scene::*member, auto value) {
    changes_.emplace_back([member, value](Scene& scene) { scene.*member = value; });
  };
  arguments.section("Arithmetic");
  arguments.option("--max-iterations", "N|auto", "The cap (1024)", [=](Text text) {
    set(&Scene::max_iterations,
        text == "auto" ? std::nullopt : std::optional(whole_number32(text, 1)));
  });
  arguments.option("--precision", "NAME", "auto, float, double or deep (auto)",
                   [this](Text text) { precision_ = precision_named(text); });
  arguments.flag("--double", "The same as --precision double",
                 [this] { precision_ = Precision::float64; });
  arguments.flag("--fma", "Fuse multiply-adds (if all devices do so in hardware)",
                 [=] { set(&Scene::fma, true); });
  arguments.flag("--no-fma", "Round products separately", [=] { set(&Scene::fma, false); });
  arguments.flag("--brute-force", "No interior shortcuts", [=] { set(&Scene::brute_force, true); });
  arguments.exclusive("--double", "--precision");
  arguments.exclusive("--fma", "--no-fma");
}

void SceneFlags::declare_colour(Arguments& arguments) {
  arguments.section("Colour");
  arguments.option(
      "--antialias", "N", "Average N x N samples for each pixel (1)", [this](Text text) {
        changes_.emplace_back([side = whole_number32(text, 1, largest_antialias)](Scene& scene) {
          scene.antialias = side;
        });
      });
  arguments.option("--palette", "NAME", fmt::format("{}", fmt::join(palette_names(), ", ")),
                   [this](Text text) { palette_ = text; });
  arguments.option("--colour-scale", "SCALE",
                   "auto, iterations a cycle, or log:START:PERIOD (classic: 256; others: auto)",
                   [this](Text text) {
                     changes_.emplace_back([scale = parse_colour_scale(text)](Scene& scene) {
                       scene.colour_scale = scale;
                     });
                   });
}

Scene SceneFlags::scene(bool quiet) const {
  Location location = location_.empty() ? Location{} : read_location(location_);
  if (location.has_colours && !quiet)
    warn("the location's colour settings are not used; see --palette");
  Scene& scene = location.scene;
  View& view = scene.view;
  // One side alone keeps the shape of a location's picture.
  const bool keep_shape = !location_.empty() && view.width > 0 && view.height > 0;
  const View before = view;
  const std::uint32_t antialias_before = scene.antialias;
  view.width = width_.value_or(
      keep_shape && height_ ? in_proportion(before.width, *height_, before.height) : before.width);
  view.height = height_.value_or(
      keep_shape && width_ ? in_proportion(before.height, *width_, before.width) : before.height);
  location.fit_size();
  view.size = size_.value_or(view.size);
  if (palette_ && usual_scale_of(*palette_) != usual_scale_of(scene.palette) &&
      scene.colour_scale == ColourScale{}) {
    scene.colour_scale = usual_scale_of(*palette_);
  }
  scene.palette = palette_.value_or(scene.palette);
  for (const auto& change : changes_) change(scene);
  // A PNG's precision suited its own view, and is kept only for that.
  const bool same = view == before && scene.antialias == antialias_before;
  scene.precision = precision_.value_or(same ? scene.precision : Precision::automatic);
  validate(scene);
  if (!resolves(precision_for(scene), Geometry(view, scene.antialias))) {
    warn(fmt::format("warning: {} precision cannot resolve this view; --precision auto would",
                     name_of(scene.precision)));
  }
  return scene;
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
  add(scene.palette != Scene{}.palette, "palette", scene.palette);
  if (const auto& scale = scene.colour_scale; scale && scale != usual_scale_of(scene.palette)) {
    add(true, "colour-scale",
        fmt::format("{}:{}:{}", scale->logarithmic ? "log" : "linear", scale->start,
                    scale->period));
  }
  if (scene.fma) command += *scene.fma ? " --fma" : " --no-fma";
  return command;
}

}  // namespace clproof

#include "pictures/scene_flags.hpp"

#include <clproof/error.hpp>
#include "common/console.hpp"
#include "core/base/file_identity.hpp"
#include "core/base/text.hpp"
#include "mandelbrot/rendering/palettes.hpp"
#include "mandelbrot/rendering/scene.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clproof::mandelbrot {
namespace {

using Text = const std::string&;

std::string decimal(Text text) {
  parse_decimal(text, "the value");
  return std::string(trim(text));
}

double whole_iterations(Text text, std::uint32_t min) { return whole_number32(text, min); }

// Gives nothing for "auto".
std::optional<ColourScale> parse_colour_scale(const std::string& text) {
  if (text == "auto") return std::nullopt;
  const std::vector<std::string> parts = split(text, ":");
  if (parts.size() == 1) return ColourScale{.period = whole_iterations(text, 1)};
  if (parts.size() == 3 && parts[0] == "linear")
    return ColourScale{false, whole_iterations(parts[1], 0), whole_iterations(parts[2], 1)};
  if (parts.size() < 3 || parts.size() > 4 || parts[0] != "log")
    throw InputError(quote(text) + " is not auto, PERIOD or log:START:PERIOD[:CYCLES]");
  ColourScale scale{true, real_number(parts[1]), real_number(parts[2])};
  if (parts.size() == 4)
    scale.cycles = static_cast<float>(std::min(positive_number(parts[3]), 2.0));
  return scale;
}

std::string scale_text(const ColourScale& scale) {
  return fmt::format("{}:{}:{}{}", scale.logarithmic ? "log" : "linear", scale.start, scale.period,
                     scale.cycles == 1 ? "" : fmt::format(":{}", scale.cycles));
}

std::string shell_word(std::string text) {
  if (is_identifier(text)) return text;
  replace_all(text, "'", R"('\'')");
  return "'" + text + "'";
}

}  // namespace

template <class Member, class Value>
void SceneFlags::set(Member Scene::*member, const Value& value) {
  settings_.changes.emplace_back([member, value](Scene& scene) { scene.*member = value; });
}

template <class Member>
void SceneFlags::set(Member View::*member, const Member& value) {
  settings_.changes.emplace_back([member, value](Scene& scene) { scene.view.*member = value; });
}

void SceneFlags::declare(Arguments& arguments) {
  arguments.input("LOCATION", "A .kfr or .toml file, or a PNG from clproof or Kalles Fraktaler",
                  [this](Text text) { settings_.location = text; });
  declare_view(arguments);
  declare_arithmetic(arguments);
  declare_colour(arguments);
}

void SceneFlags::declare_view(Arguments& arguments) {
  arguments.section("View");
  arguments.option("-W,--width", "N", "In pixels (1024)",
                   [this](Text text) { settings_.width = whole_number32(text, 1, max_side); });
  arguments.option("-H,--height", "N", "In pixels (1024)",
                   [this](Text text) { settings_.height = whole_number32(text, 1, max_side); });
  arguments.option("-x,--xpos", "DECIMAL", "The centre's real part, of any length (0)",
                   [this](Text text) { set(&View::x, decimal(text)); });
  arguments.option("-y,--ypos", "DECIMAL", "The centre's imaginary part (0)",
                   [this](Text text) { set(&View::y, decimal(text)); });
  arguments.option("--xsize", "DECIMAL", "Or -xs: the width of the view (4)",
                   [this](Text text) { set(&View::size, decimal(text)); });
  arguments.option("--rotate", "DEGREES", "Turn the view anticlockwise on the plane (0)",
                   [this](Text text) { set(&View::rotation, real_number(text)); });
  arguments.option("--stretch", "FACTOR", "Widen the view, and lower it, by a factor (1)",
                   [this](Text text) { set(&View::stretch, real_number(text)); });
  arguments.option("--stretch-angle", "DEGREES", "The direction of that widening (0)",
                   [this](Text text) { set(&View::stretch_angle, real_number(text)); });
  arguments.option("--imaginary", "up|down", "Where the imaginary axis points (up)",
                   [this](Text text) {
                     set(&View::flipped, one_of(text, {"up", "down"}) == 1);
                   });
  arguments.flag("--find-minibrot", "Move to the minibrot of lowest period in the view",
                 settings_.find_minibrot);
}

void SceneFlags::declare_arithmetic(Arguments& arguments) {
  arguments.section("Arithmetic");
  arguments.option("--max-iterations", "N|auto", "The iteration limit (1024)", [this](Text text) {
    settings_.sets_max_iterations = true;
    set(&Scene::max_iterations,
        text == "auto" ? std::nullopt : std::optional(whole_number32(text, 1)));
  });
  arguments.option("--precision", "NAME", "auto, float, double, deep or deep-float (auto)",
                   [this](Text text) { settings_.precision = precision_named(text); });
  arguments.flag("--double", "The same as --precision double",
                 [this] { settings_.precision = Precision::float64; });
  arguments.flag("--fma", "Fuse multiply-adds (if all devices do so in hardware)",
                 [this] { set(&Scene::fma, true); });
  arguments.flag("--no-fma", "Round products separately", [this] { set(&Scene::fma, false); });
  arguments.flag("--brute-force", "No interior shortcuts",
                 [this] { set(&Scene::brute_force, true); });
  arguments.exclusive("--double", "--precision");
  arguments.exclusive("--fma", "--no-fma");
}

void SceneFlags::declare_colour(Arguments& arguments) {
  arguments.section("Colour");
  arguments.option(
      "--antialias", "N", "Average N x N samples for each pixel (1)",
      [this](Text text) { set(&Scene::antialias, whole_number32(text, 1, max_antialias)); });
  arguments.option(
      "--palette", "NAME|FILE",
      fmt::format("{}; or a .map, .kfp, .kfr or .png file", fmt::join(palette_names(), ", ")),
      [this, files = arguments.files()](Text text) {
        settings_.palette = text;
        if (!extension_of(text).empty()) files->add_input("the palette", text);
      });
  arguments.option("--colour-scale", "SCALE",
                   "auto, iterations per cycle, or log:START:PERIOD[:CYCLES] (auto; 256 for a "
                   "shallow view in classic)",
                   [this](Text text) {
                     settings_.sets_colour_scale = true;
                     set(&Scene::colour_scale, parse_colour_scale(text));
                   });
  arguments.option("--shading", "KIND",
                   "none, distance (dark filaments), slope (relief) or both (none)",
                   [this](Text text) { set(&Scene::shading, shading_named(text)); });
  arguments.option("--light", "DEGREES",
                   "Where slopes are lit from, anticlockwise from the right (135)",
                   [this](Text text) { set(&Scene::light_angle, real_number(text)); });
}

RequestedScene SceneFlags::request(bool quiet) const {
  ProgressLine progress("Finding a minibrot", quiet);
  RequestedScene request = request_scene(settings_, progress.control());
  progress.clear();
  if (request.unused_colours && !quiet)
    warn("some of the location's colour settings are not used; see --palette");
  if (request.iterations_lowered && !quiet) {
    warn(
        fmt::format("the location's iteration limit is lowered to {}, the highest; "
                    "--max-iterations sets another",
                    iteration_ceiling(request.scene)));
  }
  if (!is_precise_enough(request.scene)) {
    warn(fmt::format("warning: {} precision cannot resolve this view; --precision auto would",
                     name_of(request.scene.precision)));
  }
  return request;
}

std::vector<Device> devices_for(RequestedScene& request, const DeviceFlags& flags, bool any_depth) {
  Scene& scene = request.scene;
  const bool automatic = request.forced_precision == Precision::automatic;
  bool fp64 = uses_fp64(scene) || (automatic && any_depth);
  // Floats reach any depth, so a GPU is not given up for a CPU that has fp64.
  if (fp64 && automatic && flags.choice.kind != DeviceChoice::Kind::all) {
    fp64 = choose_fp64_devices(flags.choice).front().info().type ==
           choose_devices(flags.choice).front().info().type;
  }
  std::vector<Device> devices = flags.devices(fp64);
  if (automatic && !all_have_fp64(devices) && uses_fp64(scene))
    scene.precision = Precision::automatic;
  return devices;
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
  add(scene.colour_scale != default_colour_scale(scene), "colour-scale",
      scene.colour_scale ? scale_text(*scene.colour_scale) : "auto");
  add(scene.shading != Shading::none, "shading", name_of(scene.shading));
  add(scene.light_angle != Scene{}.light_angle, "light", scene.light_angle);
  if (scene.fma) command += *scene.fma ? " --fma" : " --no-fma";
  return command;
}

}  // namespace clproof::mandelbrot

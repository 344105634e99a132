#include "pictures/scene_flags.hpp"

#include <clproof/error.hpp>
#include "common/console.hpp"
#include "core/base/file_identity.hpp"
#include "core/base/text.hpp"
#include "mandelbrot/locations/location.hpp"
#include "mandelbrot/rendering/limits.hpp"
#include "mandelbrot/rendering/palettes.hpp"
#include "pictures/scene_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace clproof {
namespace {

using Text = const std::string&;

}  // namespace

std::uint32_t in_proportion(std::uint32_t side, std::uint32_t other_now,
                            std::uint32_t other_before) {
  const double scaled = std::round(static_cast<double>(side) * other_now / other_before);
  return static_cast<std::uint32_t>(std::clamp<double>(scaled, 1, UINT32_MAX));
}

void SceneFlags::declare(Arguments& arguments) {
  arguments.input("LOCATION", "A .kfr or .toml file, or a PNG from clproof or Kalles Fraktaler",
                  [this](Text text) { location_ = text; });
  declare_view(arguments);
  declare_arithmetic(arguments);
  declare_colour(arguments);
}

void SceneFlags::declare_view(Arguments& arguments) {
  const auto set = [this](auto View::*member, const auto& value) {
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
  arguments.flag("--find-minibrot", "Move to the minibrot of lowest period in the view",
                 find_minibrot_);
}

void SceneFlags::declare_arithmetic(Arguments& arguments) {
  const auto set = [this](auto Scene::*member, auto value) {
    changes_.emplace_back([member, value](Scene& scene) { scene.*member = value; });
  };
  arguments.section("Arithmetic");
  arguments.option("--max-iterations", "N|auto", "The iteration limit (1024)",
                   [=, this](Text text) {
                     has_cap_ = true;
                     set(&Scene::max_iterations,
                         text == "auto" ? std::nullopt : std::optional(whole_number32(text, 1)));
                   });
  arguments.option("--precision", "NAME", "auto, float, double, deep or deep-float (auto)",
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
  arguments.option(
      "--palette", "NAME|FILE",
      fmt::format("{}; or a .map, .kfp, .kfr or .png file", fmt::join(palette_names(), ", ")),
      [this, files = arguments.files()](Text text) {
        palette_ = text;
        if (!extension_of(text).empty()) files->add_input("the palette", text);
      });
  arguments.option("--colour-scale", "SCALE",
                   "auto, iterations per cycle, or log:START:PERIOD[:CYCLES] (auto; 256 for a "
                   "shallow view in classic)",
                   [this](Text text) {
                     has_scale_ = true;
                     changes_.emplace_back([scale = parse_colour_scale(text)](Scene& scene) {
                       scene.colour_scale = scale;
                     });
                   });
  arguments.option(
      "--shading", "KIND", "none, distance (dark filaments), slope (relief) or both (none)",
      [this](Text text) {
        changes_.emplace_back([kind = shading_named(text)](Scene& scene) { scene.shading = kind; });
      });
  arguments.option("--light", "DEGREES",
                   "Where slopes are lit from, anticlockwise from the right (135)",
                   [this](Text text) {
                     changes_.emplace_back(
                         [angle = real_number(text)](Scene& scene) { scene.light_angle = angle; });
                   });
}

void SceneFlags::apply_palette(Scene& scene, bool stored) const {
  if (!palette_) return;
  const bool was_classic = is_classic(scene);
  const bool had_own = !scene.colours.empty();
  choose_palette(scene, *palette_);
  // Another program's shading goes with its own colours.
  if (!stored) scene.shading = Shading::none;
  if (!scene.colour_scale) return;
  if (was_classic && !is_classic(scene) && scene.colour_scale == ColourScale{}) {
    scene.colour_scale.reset();
  } else if (scene.colour_scale->logarithmic && (had_own || !scene.colours.empty())) {
    scene.colour_scale->cycles = palette_of(scene).comfortable_cycles();
  }
}

void SceneFlags::move_to_minibrot(AskedScene& asked, bool quiet) const {
  Scene& scene = asked.scene;
  ProgressLine progress("Finding a minibrot", quiet);
  const std::optional<Minibrot> found = find_minibrot(scene.view, progress.control());
  if (!found) throw InputError("no minibrot was found in this view; move to where it has detail");
  scene.view = found->view;
  asked.period = found->period;
  asked.scale_is_stored = false;
  if (!has_scale_) scene.colour_scale.reset();
  if (!has_cap_)
    scene.max_iterations = std::max(*scene.max_iterations, cap_for_minibrot(found->period));
}

AskedScene SceneFlags::asked(bool quiet) const {
  Location location = location_.empty() ? Location{} : read_location(location_);
  if (location.unused_colours && !palette_ && !quiet)
    warn("some of the location's colour settings are not used; see --palette");
  const Scene before = location.scene;
  // One side alone keeps the shape of a location's picture.
  const View& old = before.view;
  const bool keep_shape = !location_.empty() && old.width > 0 && old.height > 0;
  location.scene.view.width = width_.value_or(
      keep_shape && height_ ? in_proportion(old.width, *height_, old.height) : old.width);
  location.scene.view.height = height_.value_or(
      keep_shape && width_ ? in_proportion(old.height, *width_, old.width) : old.height);
  location.fit_size();

  AskedScene asked{location.scene, precision_.value_or(Precision::automatic), has_cap_, has_scale_,
                   location.is_own};
  Scene& scene = asked.scene;
  scene.view.size = size_.value_or(scene.view.size);
  apply_palette(scene, location.is_own);
  for (const auto& change : changes_) change(scene);
  validate({.view = scene.view, .antialias = scene.antialias});
  if (location_.empty() && !has_scale_) scene.colour_scale = usual_scale_of(scene);
  if (find_minibrot_) move_to_minibrot(asked, quiet);
  // A PNG's precision suited its own view, and is kept only for that.
  const bool same = scene.view == old && scene.antialias == before.antialias;
  scene.precision = precision_.value_or(same ? scene.precision : Precision::automatic);
  if (!has_cap_ && scene.max_iterations > largest_cap(scene)) {
    scene.max_iterations = largest_cap(scene);
    if (!quiet) {
      warn(
          fmt::format("the location's iteration limit is lowered to {}, the highest; "
                      "--max-iterations sets another",
                      *scene.max_iterations));
    }
  }
  validate(scene);
  if (!resolves(precision_for(scene), Geometry(scene.view, scene.antialias))) {
    warn(fmt::format("warning: {} precision cannot resolve this view; --precision auto would",
                     name_of(scene.precision)));
  }
  return asked;
}

std::vector<Device> AskedScene::choose_devices(const DeviceFlags& flags, bool any_depth) {
  const bool free = forced_precision == Precision::automatic;
  bool fp64 = uses_fp64(scene) || (free && any_depth);
  // Floats reach any depth, so a GPU is not given up for a CPU that has fp64.
  if (fp64 && free && flags.choice.kind != DeviceChoice::Kind::all) {
    fp64 = choose_fp64_devices(flags.choice).front().info().type ==
           clproof::choose_devices(flags.choice).front().info().type;
  }
  std::vector<Device> devices = flags.devices(fp64);
  if (free && !all_have_fp64(devices) && uses_fp64(scene)) scene.precision = Precision::automatic;
  return devices;
}

bool AskedScene::let_colours_follow() {
  if (scale_is_flagged) return !scene.colour_scale;
  if (!scale_is_stored) scene.colour_scale.reset();
  return !scene.colour_scale || scene.colour_scale->logarithmic;
}

std::uint32_t cap_for_minibrot(std::uint32_t period) {
  constexpr std::uint64_t periods = 300;
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(periods * period, largest_deep_cap));
}

}  // namespace clproof

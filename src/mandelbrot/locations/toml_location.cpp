#include "mandelbrot/locations/location.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"
#include "core/formats/toml_file.hpp"

#include <fmt/core.h>

// Fraktaler 3's .f3.toml files, which leave out what has its default value, and rust-fractal's
// .toml files, which have no tables.

namespace clproof::mandelbrot {
namespace {

// `key` may be a dotted path. A value of another type throws InputError.
template <class T>
T setting(const toml::table& table, std::string_view key, T absent, std::string_view wanted) {
  const auto node = table.at_path(key);
  if (!node) return absent;
  const std::optional<T> value = node.value<T>();
  if (!value) throw InputError(fmt::format("{} must be {}", key, wanted));
  return *value;
}

// As a TOML number it would already have been rounded to a double.
std::string decimal_setting(const toml::table& table, std::string_view key,
                            const std::string& absent) {
  auto text = setting(table, key, absent, "a number in quotes, which keep all its digits");
  std::erase_if(text, [](char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; });
  return text;
}

std::uint32_t whole_setting(const toml::table& table, std::string_view key, std::uint32_t absent) {
  const auto value = setting<double>(table, key, absent, "a whole number");
  if (!(value >= 1 && value <= UINT32_MAX) || value != std::floor(value)) {
    throw InputError(fmt::format("{} must be a whole number from 1 to {}", key, UINT32_MAX));
  }
  return static_cast<std::uint32_t>(value);
}

bool flag(const toml::table& table, std::string_view key) {
  return setting(table, key, false, "true or false");
}

void require_mandelbrot(const toml::node& node) {
  const toml::table* formula = node.as_table();
  if (formula == nullptr) refuse_formula("it has a formula that is not a table");
  for (const std::string_view key : {"abs_x", "abs_y", "neg_x", "neg_y"}) {
    if (flag(*formula, key)) refuse_formula(fmt::format("it has a formula with {} = true", key));
  }
  if (const auto power = whole_setting(*formula, "power", 2); power != 2) {
    refuse_formula(fmt::format("it has a formula with power = {}", power));
  }
  const auto opcodes = setting<std::string>(*formula, "opcodes", "", "text");
  const std::vector<std::string> steps = split(opcodes, " \t\r\n");
  if (!steps.empty() && steps != std::vector<std::string>{"sqr", "add"}) {
    refuse_formula("it has a formula with opcodes " + quote(opcodes));
  }
}

// What is left out has its default, so a mistyped key would draw another place.
void require_known_keys(const toml::table& location) {
  if (location.contains("real") && location.contains("imag") && location.contains("zoom")) return;
  for (const auto& [key, value] : location) {
    if (key == "real" || key == "imag" || key == "zoom") continue;
    throw InputError(fmt::format("[location] has the key {}; its keys are real, imag and zoom",
                                 quote(key.str())));
  }
}

Location parse_fraktaler(const toml::table& table) {
  if (!table["location"].is_table() && !table.contains("program") && !table.contains("bailout")) {
    throw InputError("it has no [location], so it is not a Fraktaler 3 location");
  }
  if (const toml::table* place = table["location"].as_table()) require_known_keys(*place);
  if (const toml::array* formulas = table["formula"].as_array()) {
    for (const toml::node& formula : *formulas) require_mandelbrot(formula);
  } else if (const toml::node* formula = table.get("formula")) {
    require_mandelbrot(*formula);
  }
  if (flag(table, "transform.exponential_map"))
    refuse_formula("it has transform.exponential_map = true");

  const auto real = [&](std::string_view key) { return setting(table, key, 0.0, "a number"); };
  const bool reflect = flag(table, "transform.reflect");
  Location location;
  location.view_height = height_at_zoom(decimal_setting(table, "location.zoom", "1"));
  location.unused_colours = table.contains("colour") || table.contains("postprocessing");
  location.scene.view = {
      .x = decimal_setting(table, "location.real", "0"),
      .y = decimal_setting(table, "location.imag", "0"),
      .width = whole_setting(table, "image.width", 1024),
      .height = whole_setting(table, "image.height", 576),
      .flipped = reflect,
      .stretch = std::exp2(real("transform.stretch_amount") / 100),
      .stretch_angle = real("transform.stretch_angle"),
      .rotation = reflect ? 0 - real("transform.rotate") : real("transform.rotate")};
  location.set_max_iterations(setting(table, "bailout.iterations", 1024.0, "a whole number"),
                              "bailout.iterations");
  return location;
}

Location parse_rust_fractal(const toml::table& table) {
  for (const std::string_view key : {"real", "imag", "zoom"}) {
    if (!table.contains(key))
      throw InputError(fmt::format("it has no {}, which a rust-fractal location needs", key));
  }
  const auto type = setting<std::string>(table, "fractal_type", "mandelbrot", "text");
  if (lower_case(type) != "mandelbrot") refuse_formula("fractal_type is " + quote(type));
  if (const auto power = whole_setting(table, "fractal_power", 2); power != 2)
    refuse_formula(fmt::format("fractal_power is {}", power));

  Location location;
  location.view_height = height_at_zoom(decimal_setting(table, "zoom", ""));
  location.unused_colours = table.contains("palette");
  location.scene.view = {.x = decimal_setting(table, "real", ""),
                         .y = decimal_setting(table, "imag", ""),
                         .width = whole_setting(table, "image_width", 1000),
                         .height = whole_setting(table, "image_height", 1000),
                         .flipped = true,
                         .rotation = setting(table, "rotate", 0.0, "a number")};
  location.set_max_iterations(setting(table, "iterations", 1000.0, "a whole number"), "iterations");
  return location;
}

}  // namespace

Location parse_toml_location(std::string_view text) {
  const toml::table table = parse_toml(text);
  const bool flat = table.contains("real") || table.contains("imag") || table.contains("zoom");
  return flat && !table.contains("location") ? parse_rust_fractal(table) : parse_fraktaler(table);
}

std::string fraktaler_text(const ResolvedScene& scene) {
  const View& view = scene.view;
  return fmt::format(R"(location.real = "{0}"
location.imag = "{1}"
location.zoom = "{2}"
bailout.iterations = {3}
bailout.maximum_reference_iterations = {3}
bailout.maximum_perturb_iterations = {3}
bailout.maximum_bla_steps = {3}
image.width = {4}
image.height = {5}
transform.reflect = {6}
transform.rotate = {7:.16e}
transform.stretch_angle = {8:.16e}
transform.stretch_amount = {9:.16e}
)",
                     trim(view.x), trim(view.y), zoom_of(view), scene.max_iterations, view.width,
                     view.height, view.flipped, view.flipped ? 0 - view.rotation : view.rotation,
                     view.stretch_angle, 100 * std::log2(view.stretch));
}

}  // namespace clproof::mandelbrot

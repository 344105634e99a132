#include "locations/location.hpp"

#include <clproof/error.hpp>
#include "base/text.hpp"
#include "io/toml_file.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

// Fraktaler 3's .f3.toml files. It leaves out what has its default value.

namespace clproof {
namespace {

template <class T>
T setting(const toml::table& table, std::string_view key, T absent, std::string_view wanted) {
  const auto node = table.at_path(key);
  if (!node) return absent;
  const std::optional<T> value = node.value<T>();
  if (!value) throw InputError(fmt::format("{} must be {}", key, wanted));
  return *value;
}

// As a TOML number it would already have been rounded to a double.
std::string decimal(const toml::table& table, std::string_view key, const std::string& absent) {
  auto text = setting(table, key, absent, "a number in quotes, which keep all its digits");
  std::erase_if(text, [](char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; });
  return text;
}

bool flag(const toml::table& table, std::string_view key) {
  return setting(table, key, false, "true or false");
}

std::uint32_t whole(const toml::table& table, std::string_view key, std::uint32_t absent) {
  const auto value = setting<double>(table, key, absent, "a whole number");
  if (!(value >= 1 && value <= UINT32_MAX) || value != std::floor(value)) {
    throw InputError(fmt::format("{} must be a whole number from 1 to {}", key, UINT32_MAX));
  }
  return static_cast<std::uint32_t>(value);
}

[[noreturn]] void refuse(const std::string& what) {
  throw InputError("it has " + what + ", and clproof draws only the plain Mandelbrot set, z^2 + c");
}

void require_mandelbrot(const toml::node& node) {
  const toml::table* formula = node.as_table();
  if (formula == nullptr) refuse("a formula that is not a table");
  for (const std::string_view key : {"abs_x", "abs_y", "neg_x", "neg_y"}) {
    if (flag(*formula, key)) refuse(fmt::format("a formula with {} = true", key));
  }
  if (const auto power = whole(*formula, "power", 2); power != 2) {
    refuse(fmt::format("a formula with power = {}", power));
  }
  const auto opcodes = setting<std::string>(*formula, "opcodes", "", "text");
  const std::vector<std::string> steps = split(opcodes, " \t\r\n");
  if (!steps.empty() && steps != std::vector<std::string>{"sqr", "add"}) {
    refuse("a formula with opcodes " + quote(opcodes));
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

}  // namespace

Location parse_fraktaler(std::string_view text) {
  const toml::table table = parse_toml(text);
  if (!table["location"].is_table() && !table.contains("program") && !table.contains("bailout")) {
    throw InputError("it has no [location], so it is not a Fraktaler 3 location");
  }
  if (const toml::table* place = table["location"].as_table()) require_known_keys(*place);
  if (const toml::array* formulas = table["formula"].as_array()) {
    for (const toml::node& formula : *formulas) require_mandelbrot(formula);
  } else if (const toml::node* formula = table.get("formula")) {
    require_mandelbrot(*formula);
  }
  if (flag(table, "transform.exponential_map")) refuse("transform.exponential_map = true");

  const auto real = [&](std::string_view key) { return setting(table, key, 0.0, "a number"); };
  const bool reflect = flag(table, "transform.reflect");
  Location location;
  location.view_height = height_at_zoom(decimal(table, "location.zoom", "1"));
  location.has_colours = table.contains("colour") || table.contains("postprocessing");
  location.scene.view = {
      .x = decimal(table, "location.real", "0"),
      .y = decimal(table, "location.imag", "0"),
      .width = whole(table, "image.width", 1024),
      .height = whole(table, "image.height", 576),
      .flipped = reflect,
      .stretch = std::exp2(real("transform.stretch_amount") / 100),
      .stretch_angle = real("transform.stretch_angle"),
      .rotation = reflect ? 0 - real("transform.rotate") : real("transform.rotate")};
  location.scene.max_iterations = whole(table, "bailout.iterations", 1024);
  return location;
}

std::string fraktaler_text(const Scene& scene) {
  const View& view = scene.view;
  return fmt::format(R"(location.real = "{}"
location.imag = "{}"
location.zoom = "{}"
bailout.iterations = {cap}
bailout.maximum_reference_iterations = {cap}
bailout.maximum_perturb_iterations = {cap}
bailout.maximum_bla_steps = {cap}
image.width = {width}
image.height = {height}
transform.reflect = {reflect}
transform.rotate = {rotate:.16e}
transform.stretch_angle = {angle:.16e}
transform.stretch_amount = {amount:.16e}
)",
                     trim(view.x), trim(view.y), zoom_of(view),
                     fmt::arg("cap", *scene.max_iterations), fmt::arg("width", view.width),
                     fmt::arg("height", view.height), fmt::arg("reflect", view.flipped),
                     fmt::arg("rotate", view.flipped ? 0 - view.rotation : view.rotation),
                     fmt::arg("angle", view.stretch_angle),
                     fmt::arg("amount", 100 * std::log2(view.stretch)));
}

}  // namespace clproof

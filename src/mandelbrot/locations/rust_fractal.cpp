#include "mandelbrot/locations/toml_settings.hpp"

#include "core/base/text.hpp"

// rust-fractal's .toml files, which have no tables.

namespace clproof {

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
  location.set_cap(setting(table, "iterations", 1000.0, "a whole number"), "iterations");
  return location;
}

}  // namespace clproof

#pragma once

#include <clproof/mandelbrot.hpp>
#include "mandelbrot/rendering/decimal.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace clproof {

/// A place, as a file stores it.
struct Location {
  Scene scene;
  /// Other programs fix the view's height, so its size follows from the picture's final shape.
  std::optional<mpq_class> view_height;
  /// Whether it has colour settings that would change the look, and that clproof cannot use.
  bool unused_colours = false;
  /// Whether it is a PNG that clproof made, and so has all of its scene.
  bool is_own = false;

  /// One past 32 bits becomes the largest that fits. Throws InputError, naming `key`, unless it is
  /// a whole number from 1.
  void set_cap(double cap, std::string_view key);

  /// Sets the view's size from `view_height`, if there is one.
  void fit_size();
};

/// A .kfr or .toml file, or a PNG that carries one or that clproof made. Throws InputError.
Location read_location(const std::filesystem::path& path);

/// Gives a scene the palette of that name, or else the colours of that file: a .map, a .kfp or a
/// location. Throws InputError.
void choose_palette(Scene& scene, const std::string& name_or_path);

/// The text of a location file of the kind that `path` names. The scene needs its cap.
/// Throws InputError for another kind.
std::string location_text(const std::filesystem::path& path, const Scene& scene);

// The foreign formats. In all, the view's height is 4 / zoom.

Location parse_kalles(std::string_view text);
std::string kalles_text(const Scene& scene);
std::string fraktaler_text(const Scene& scene);

/// Throws InputError, which says that only the plain Mandelbrot set is drawn.
[[noreturn]] void refuse_formula(const std::string& cause);
mpq_class height_at_zoom(std::string_view zoom);
std::string zoom_of(const View& view);

}  // namespace clproof

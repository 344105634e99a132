#pragma once

#include <clproof/mandelbrot.hpp>
#include "mandelbrot/decimal.hpp"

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
  /// Whether the file has colour settings, which clproof does not use.
  bool has_colours = false;

  /// Sets the view's size from `view_height`, if there is one.
  void fit_size();
};

/// A PNG made by clproof, or a .kfr or .f3.toml file. Throws InputError.
Location read_location(const std::filesystem::path& path);

/// The text of a location file of the kind that `path` names. The scene needs its cap.
/// Throws InputError for another kind.
std::string location_text(const std::filesystem::path& path, const Scene& scene);

// The two foreign formats. In both, the view's height is 4 / zoom.

Location parse_kalles(std::string_view text);
std::string kalles_text(const Scene& scene);
Location parse_fraktaler(std::string_view text);
std::string fraktaler_text(const Scene& scene);

mpq_class height_at_zoom(std::string_view zoom);
std::string zoom_of(const View& view);

}  // namespace clproof

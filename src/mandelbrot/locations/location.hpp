#pragma once

#include "core/base/input_file.hpp"
#include "mandelbrot/rendering/scene.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace clproof::mandelbrot {

/// What a location file stores.
struct Location {
  Scene scene;
  /// Other programs fix the view's height, so its size follows from the picture's final shape.
  std::optional<mpq_class> view_height;
  /// Whether it has colour settings that would change the look, and that clproof cannot use.
  bool unused_colours = false;
  /// Whether it is a PNG that clproof made, and so has all of its scene.
  bool is_own = false;

  /// A limit past 32 bits becomes the largest that fits. Throws InputError, naming `key`, unless it
  /// is a whole number from 1.
  void set_max_iterations(double max_iterations, std::string_view key);

  /// Sets the view's size from `view_height`, if there is one.
  void fit_size();
};

/// Reads a .kfr or .toml file, or a PNG that carries one or that clproof made. Throws InputError.
Location read_location(const std::filesystem::path& path);

/// Gives a scene the palette of that name, or else the colours of that file: a .map, a .kfp or a
/// location. Throws InputError.
void choose_palette(Scene& scene, const std::string& name_or_path);

/// The text of a location file of the kind that `path` names. Throws InputError for another kind.
std::string location_text(const std::filesystem::path& path, const ResolvedScene& scene);

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";

/// Reads the location in a PNG whose signature has been read. Throws InputError.
Location parse_png(InputFile& file);

/// Whether every chunk of a file, to its last, has the right checksum.
bool is_intact_png(InputFile& file);

// clproof's own format.

/// The keyword of the text chunk in which a PNG carries its scene.
inline constexpr const char* scene_keyword = "clproof";

/// The scene as one line of JSON. docs/formats.md describes it.
std::string scene_to_json(const ResolvedScene& scene);

/// Throws InputError if it is malformed or of a later version.
Scene scene_from_json(std::string_view text);

// Other programs' formats. In all of them, the view's height is 4 / zoom.

bool has_kalles_view(std::string_view text);
Location parse_kalles(std::string_view text);
std::vector<std::uint32_t> kalles_colours(std::string_view text);
/// Reads Fraktaler 3's files and rust-fractal's.
Location parse_toml_location(std::string_view text);
std::string kalles_text(const ResolvedScene& scene);
std::string fraktaler_text(const ResolvedScene& scene);

/// Throws InputError, which says that only the plain Mandelbrot set is drawn.
[[noreturn]] void refuse_formula(const std::string& cause);
mpq_class height_at_zoom(std::string_view zoom);
std::string zoom_of(const View& view);

}  // namespace clproof::mandelbrot

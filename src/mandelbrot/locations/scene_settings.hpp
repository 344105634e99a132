#pragma once

#include <clproof/mandelbrot.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace clproof::mandelbrot {

/// A user's settings for a picture. They override the location, if there is one.
struct SceneSettings {
  std::filesystem::path location;
  /// One side alone keeps the shape of a location's picture.
  std::optional<std::uint32_t> width;
  std::optional<std::uint32_t> height;
  std::optional<Precision> precision;
  /// A built-in palette's name, or a file.
  std::optional<std::string> palette;
  /// All the other settings, each as a change to the scene.
  std::vector<std::function<void(Scene&)>> changes;
  /// Whether `changes` set these, even if only to automatic.
  bool sets_max_iterations = false;
  bool sets_colour_scale = false;
  bool find_minibrot = false;
};

/// The scene that some settings describe, and where each part of it came from.
struct RequestedScene {
  /// For a film: gives whether its colours follow the depth. They do unless the user set a scale,
  /// or a PNG has a linear one. A PNG's logarithmic scale suits only the last frame.
  bool let_colours_follow();

  Scene scene;
  /// Automatic unless the user set one, whatever the location was drawn in.
  Precision forced_precision = Precision::automatic;
  bool user_set_iterations = false;
  bool user_set_scale = false;
  /// Whether the colour scale is that of a PNG that clproof made.
  bool scale_is_stored = false;
  /// The period of the minibrot that was found.
  std::optional<std::uint32_t> period;
  /// Whether the location has colour settings that could not be used, and no palette was named.
  bool unused_colours = false;
  /// Whether the location's iteration limit was lowered to the highest that is allowed.
  bool iterations_lowered = false;
};

/// Reads the location and applies the settings. `control` is for the search for a minibrot. Throws
/// InputError unless the scene can be drawn.
RequestedScene request_scene(const SceneSettings& settings, const Control& control = {});

/// One side of a picture whose other side has changed.
std::uint32_t in_proportion(std::uint32_t side, std::uint32_t other_now,
                            std::uint32_t other_before);

/// An iteration limit at which a minibrot's outline is clear.
std::uint32_t iterations_for_minibrot(std::uint32_t period);

}  // namespace clproof::mandelbrot

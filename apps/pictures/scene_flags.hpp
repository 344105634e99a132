#pragma once

#include <clproof/mandelbrot.hpp>
#include "common/arguments.hpp"
#include "common/device_flags.hpp"

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace clproof {

/// A scene, and how firmly each part of it was asked for.
struct AskedScene {
  /// The devices for it. A precision that only a PNG chose gives way if they cannot do it.
  /// `any_depth` is for a view that will be zoomed.
  std::vector<Device> choose_devices(const DeviceFlags& flags, bool any_depth = false);

  /// For a film: gives whether its colours follow the depth. They do unless they have a scale from
  /// a flag, or a linear one from a PNG. A PNG's logarithmic scale suits only the last frame.
  bool let_colours_follow();

  Scene scene;
  /// Automatic unless a flag says otherwise, whatever the location was drawn in.
  Precision forced_precision = Precision::automatic;
  bool cap_is_flagged = false;
  bool scale_is_flagged = false;
  /// Whether the colour scale is that of a PNG that clproof made.
  bool scale_is_stored = false;
  /// Of the minibrot that was found.
  std::optional<std::uint32_t> period;
};

/// The flags that describe a Mandelbrot picture. They override a LOCATION.
class SceneFlags {
 public:
  void declare(Arguments& arguments);

  /// Reads the location, and warns of what the user might not expect. Throws InputError.
  AskedScene asked(bool quiet) const;

 private:
  void declare_view(Arguments& arguments);
  void declare_arithmetic(Arguments& arguments);
  void declare_colour(Arguments& arguments);
  void apply_palette(Scene& scene, bool stored) const;
  void move_to_minibrot(AskedScene& asked, bool quiet) const;

  std::filesystem::path location_;
  std::optional<std::uint32_t> width_;
  std::optional<std::uint32_t> height_;
  std::optional<std::string> size_;
  std::optional<Precision> precision_;
  std::optional<std::string> palette_;
  bool has_cap_ = false;
  bool has_scale_ = false;
  bool find_minibrot_ = false;
  std::vector<std::function<void(Scene&)>> changes_;
};

/// One side of a picture whose other side has changed.
std::uint32_t in_proportion(std::uint32_t side, std::uint32_t other_now,
                            std::uint32_t other_before);

/// A cap at which a minibrot's outline is clear.
std::uint32_t cap_for_minibrot(std::uint32_t period);

}  // namespace clproof

#pragma once

#include <clproof/mandelbrot.hpp>
#include "common/arguments.hpp"

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace clproof {

/// The flags that describe a Mandelbrot picture. They override a LOCATION.
class SceneFlags {
 public:
  void declare(Arguments& arguments);

  /// Reads the location, and warns of what the user might not expect. Throws InputError.
  Scene scene(bool quiet) const;

  /// Automatic unless a flag says otherwise, whatever the location was drawn in.
  Precision forced_precision() const { return precision_.value_or(Precision::automatic); }

 private:
  void declare_view(Arguments& arguments);
  void declare_arithmetic(Arguments& arguments);
  void declare_colour(Arguments& arguments);

  std::filesystem::path location_;
  std::optional<std::uint32_t> width_;
  std::optional<std::uint32_t> height_;
  std::optional<std::string> size_;
  std::optional<Precision> precision_;
  std::optional<std::string> palette_;
  std::vector<std::function<void(Scene&)>> changes_;
};

/// A command that renders a scene.
std::string command_for(const Scene& scene);

}  // namespace clproof

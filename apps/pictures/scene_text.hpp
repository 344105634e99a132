#pragma once

#include <clproof/mandelbrot.hpp>

#include <optional>
#include <string>

// A scene's settings as they are typed.

namespace clproof {

/// Nothing for "auto". Throws InputError.
std::optional<ColourScale> parse_colour_scale(const std::string& text);

/// A shell command that renders a scene.
std::string command_for(const Scene& scene);

}  // namespace clproof

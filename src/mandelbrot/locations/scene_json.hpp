#pragma once

#include "mandelbrot/rendering/resolved_scene.hpp"

#include <string>
#include <string_view>

namespace clproof::mandelbrot {

/// The keyword of the text chunk in which a PNG carries its scene.
inline constexpr const char* scene_keyword = "clproof";

/// The scene as one line of JSON. docs/formats.md describes it.
std::string scene_to_json(const ResolvedScene& scene);

/// Throws InputError if it is malformed or of a later version.
Scene scene_from_json(std::string_view text);

}  // namespace clproof::mandelbrot

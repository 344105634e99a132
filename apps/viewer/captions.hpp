#pragma once

#include <clproof/mandelbrot.hpp>
#include "layers.hpp"
#include "navigator.hpp"

#include <optional>
#include <string>
#include <vector>

namespace clproof {

using Lines = std::vector<std::string>;

Lines help_lines();

/// The place, and the count under the pointer if that is known.
std::string place_line(const View& view, const Layers& layers, std::optional<Pixel> pointer);

/// `resolved` is the scene last begun, which may lag behind the view. `activity` is what the
/// painter is doing, or the time that it took.
std::string settings_line(const std::optional<Scene>& resolved, const std::vector<Device>& devices,
                          const std::string& activity);

}  // namespace clproof

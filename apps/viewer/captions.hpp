#pragma once

#include "layers.hpp"
#include "navigator.hpp"

#include <optional>
#include <string>
#include <vector>

namespace clproof::viewer {

using Lines = std::vector<std::string>;

Lines help_lines();

/// The centre and size of the view, and the count under the pointer if that is known.
std::string position_line(const View& view, const Layers& layers, std::optional<Pixel> pointer);

/// `resolved` is the scene last begun, which may lag behind the view. `activity` is what the
/// painter is doing, or the time that it took.
std::string settings_line(const std::optional<ResolvedScene>& resolved,
                          const std::vector<Device>& devices, const std::string& activity);

}  // namespace clproof::viewer

#pragma once

#include <clproof/mandelbrot.hpp>

#include <optional>
#include <string>
#include <vector>

namespace clproof {

using Lines = std::vector<std::string>;

Lines help_lines();

/// `resolved` is the scene last begun, whose cap and precision may lag behind `view`.
Lines status_lines(const View& view, const std::optional<Scene>& resolved,
                   const std::vector<Device>& devices, std::optional<double> frame_seconds);

}  // namespace clproof

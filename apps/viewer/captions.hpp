#pragma once

#include "core/base/text.hpp"
#include "window.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <optional>

namespace clproof::viewer {

/// The last digits are those that change as one moves.
inline std::string abridged(const std::string& decimal) {
  constexpr std::size_t kept = 12;
  if (decimal.size() <= 2 * kept + 3) return decimal;
  return decimal.substr(0, kept) + "..." + decimal.substr(decimal.size() - kept);
}

inline Lines help_lines() {
  return {"drag, arrows      pan",
          "wheel, + -        zoom",
          "hold left, right  zoom in, out",
          "m                 go to the minibrot under the pointer",
          "u, U              undo, redo",
          "n, d              next palette, next shading",
          "[, ]              narrower, wider bands of colour",
          "i, I              double, halve the iteration limit",
          "a                 automatic limit and colour scale",
          "s, S              save; save at another size",
          "c                 print the command for this view",
          "p                 pan by the pointer at the edges",
          "b                 benchmark this frame",
          "r                 reset",
          "h                 help, status only, or neither",
          "q, Esc            quit"};
}

/// The centre and size of the view, and the count under the pointer if that is known.
inline std::string position_line(const View& view, const Layers& layers,
                                 std::optional<Pixel> pointer) {
  std::string line =
      fmt::format("x {}  y {}  width {}", abridged(view.x), abridged(view.y), abridged(view.size));
  // A drag may take the pointer past the window's edge.
  if (!pointer || pointer->real() < 0 || pointer->real() >= view.width || pointer->imag() < 0 ||
      pointer->imag() >= view.height) {
    return line;
  }
  const auto row = static_cast<std::uint32_t>(pointer->imag());
  const Layer* layer = layers.showing(view, row);
  if (layer == nullptr) return line;
  const std::uint32_t count =
      layer->counts[std::size_t{row} * view.width + static_cast<std::size_t>(pointer->real())];
  return fmt::format("{}  count {}{}", line, count,
                     count == layer->scene.max_iterations ? " (the limit)" : "");
}

/// `resolved` is the scene last begun, which may lag behind the view. `activity` is what the
/// painter is doing, or the time that it took.
inline std::string settings_line(const std::optional<ResolvedScene>& resolved,
                                 const std::vector<Device>& devices, const std::string& activity) {
  std::string line;
  if (resolved) {
    line =
        fmt::format("limit {}, {}, {}, ", resolved->max_iterations, name_of(resolved->precision),
                    printable_ascii(std::filesystem::path(resolved->palette).filename().string()));
    if (resolved->shading != Shading::none)
      line += fmt::format("shading {}, ", name_of(resolved->shading));
  }
  return fmt::format("{}{} on {}{}", line, activity, printable(devices.front().info().name),
                     devices.size() > 1 ? fmt::format(" and {} more", devices.size() - 1) : "");
}

}  // namespace clproof::viewer

#include "captions.hpp"

#include "base/text.hpp"
#include "mandelbrot/limits.hpp"
#include "measure/units.hpp"

#include <fmt/core.h>

namespace clproof {
namespace {

// The last digits are those that change as one moves.
std::string abridged(const std::string& decimal) {
  constexpr std::size_t kept = 12;
  if (decimal.size() <= 2 * kept + 3) return decimal;
  return decimal.substr(0, kept) + "..." + decimal.substr(decimal.size() - kept);
}

}  // namespace

Lines help_lines() {
  return {"drag, arrows      pan",
          "wheel, + -        zoom",
          "hold left, right  zoom in, out",
          "i, I              double, halve the cap",
          "n                 next palette",
          "p                 pan by the pointer at the edges",
          "c                 print the command for this view",
          "s                 save the picture",
          "b                 benchmark this frame",
          "r                 reset",
          "h                 help, status only, or neither",
          "q, Esc            quit"};
}

Lines status_lines(const View& view, const std::optional<Scene>& resolved,
                   const std::vector<Device>& devices, std::optional<double> frame_seconds) {
  std::string settings;
  if (resolved) {
    settings = fmt::format("cap {}, {}, {}, ", *resolved->max_iterations,
                           name_of(resolved->precision), resolved->palette);
  }
  return {
      fmt::format("x {}  y {}  width {}", abridged(view.x), abridged(view.y), abridged(view.size)),
      fmt::format("{}{} on {}{}", settings,
                  frame_seconds ? format_seconds(*frame_seconds) : "drawing",
                  printable(devices.front().info().name),
                  devices.size() > 1 ? fmt::format(" and {} more", devices.size() - 1) : "")};
}

}  // namespace clproof

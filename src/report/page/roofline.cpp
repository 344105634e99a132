#include "core/base/text.hpp"
#include "harness/measure/units.hpp"
#include "report/page/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace clproof::report {
namespace {

// Logarithmic axes: instructions a byte across, and instructions a second up.
struct Plot {
  static constexpr double left = 70;
  static constexpr double right = 860;  // Leaves room for half the last label.
  static constexpr double top = 20;
  static constexpr double bottom = 370;
  static constexpr int first_decade = -1;

  double x(double intensity) const {
    return std::lerp(left, right,
                     (std::log10(intensity) - first_decade) / (last_decade - first_decade));
  }
  double y(double rate) const {
    return std::lerp(bottom, top, (std::log10(rate) - lowest) / (highest - lowest));
  }

  std::string axes() const {
    std::string svg;
    for (int decade = first_decade; decade <= last_decade; ++decade) {
      svg += fmt::format(
          R"(<path class="rule" d="M{0:.0f} {1}V{2}"/><text x="{0:.0f}" y="{3}" text-anchor="middle">{4:g}</text>)",
          x(std::pow(10, decade)), top, bottom, bottom + 18, std::pow(10, decade));
    }
    for (int decade = lowest; decade <= highest; ++decade) {
      svg += fmt::format(
          R"(<path class="rule" d="M{1} {0:.0f}H{2}"/><text x="{3}" y="{0:.0f}" dy="4" text-anchor="end">{4}</text>)",
          y(std::pow(10, decade)), left, right, left - 6, format_amount(std::pow(10, decade)));
    }
    return svg +
           fmt::format(
               R"(<text x="{}" y="{}" text-anchor="middle">Floating-point instructions for each byte of memory traffic</text>)"
               R"svg(<text transform="translate(12 {}) rotate(-90)" text-anchor="middle">Instructions a second</text>)svg",
               (left + right) / 2, bottom + 40, (top + bottom) / 2);
  }

  int lowest;
  int highest;
  int last_decade;
};

double intensity_of(const RooflineCost& cost) {
  return cost.instructions / (cost.read_bytes + cost.written_bytes);
}

}  // namespace

std::string roofline(std::span<const Measurement> measurements) {
  double bandwidth = 0;
  std::vector<const Measurement*> roofs;
  std::vector<const Measurement*> points;
  for (const Measurement& measurement : measurements) {
    if (!(measurement.rate > 0 && std::isfinite(measurement.rate))) continue;
    if (measurement.name.starts_with("memory/")) bandwidth = std::max(bandwidth, measurement.rate);
    if (measurement.unit == "instructions") roofs.push_back(&measurement);
    if (measurement.cost.instructions > 0 && !measurement.cost.from_host)
      points.push_back(&measurement);
  }
  if (bandwidth == 0 || roofs.empty()) return "";

  const double first_intensity = std::pow(10, Plot::first_decade);
  double least = bandwidth * first_intensity;
  double most = least;
  for (const Measurement* roof : roofs) most = std::max(most, roof->rate);
  double last_intensity = 1e4;
  for (const Measurement* point : points) {
    least = std::min(least, point->rate * point->cost.instructions);
    last_intensity = std::max(last_intensity, intensity_of(point->cost));
  }
  const Plot plot{static_cast<int>(std::floor(std::log10(least))),
                  static_cast<int>(std::log10(1.5 * most)) + 1,
                  static_cast<int>(std::ceil(std::log10(last_intensity)))};

  // The key is under the plot, where no point can fall on it.
  constexpr std::size_t key_columns = 3;
  const auto key_y_of = [](std::size_t index) { return 440 + 22 * (index / key_columns); };
  std::string svg =
      fmt::format(R"(<svg viewBox="0 0 900 {}" role="img" aria-label="Roofline plot">{})",
                  key_y_of(points.size()) + 12, plot.axes());
  // Past the highest roof's knee, no slope crosses a label.
  const double label_x = plot.x(most / bandwidth) + 6;
  for (const Measurement* roof : roofs) {
    const double knee = std::max(roof->rate / bandwidth, first_intensity);
    svg += fmt::format(
        R"(<path class="roof" d="M{} {:.1f}L{:.1f} {:.1f}H{}"/><text x="{:.1f}" y="{:.1f}" dy="-6">{}</text>)",
        Plot::left, plot.y(std::min(bandwidth * first_intensity, roof->rate)), plot.x(knee),
        plot.y(roof->rate), Plot::right, label_x, plot.y(roof->rate), roof->name);
  }
  for (std::size_t index = 0; index < points.size(); ++index) {
    const RooflineCost& cost = points[index]->cost;
    const double x = plot.x(intensity_of(cost));
    const double y = plot.y(points[index]->rate * cost.instructions);
    const double key_x = Plot::left + 8 + 270 * static_cast<double>(index % key_columns);
    const auto key_y = static_cast<double>(key_y_of(index));
    constexpr auto marker =
        R"(<circle cx="{0:.1f}" cy="{1:.1f}" r="8"/><text class="mark" x="{0:.1f}" y="{1:.1f}" dy="4">{2}</text>)";
    svg += fmt::format(marker, x, y, index + 1) + fmt::format(marker, key_x, key_y, index + 1);
    svg += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" dy="4">{}: {:.0f}%</text>)", key_x + 14,
                       key_y, points[index]->name, 100 * points[index]->share);
  }
  return svg + "</svg>\n";
}

}  // namespace clproof::report

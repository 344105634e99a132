#include "options/risk/heat_map.hpp"

#include "core/base/integers.hpp"
#include "core/base/lists.hpp"
#include "options/risk/risk_output.hpp"
#include "options/risk/risk_reference.hpp"
#include "options/risk/totals.hpp"

#include <fmt/format.h>

namespace clproof::options {
namespace {

constexpr std::size_t max_cells = 100'000;
constexpr std::size_t max_panels = 16;
constexpr double map_width = 960;
constexpr double left_margin = 84;
constexpr double title_height = 96;
constexpr double panel_margins = 78;

struct Axis {
  std::string_view title;
  const std::vector<double>* values;
  /// How far apart its neighbours are among the scenarios.
  std::size_t stride;
  bool is_days = false;

  std::size_t size() const { return values->size(); }
  std::string label(std::size_t index) const {
    const double value = (*values)[index];
    return is_days || value == 0 ? fmt::format("{:.4g}", value)
                                 : fmt::format("{:+.4g}%", 100 * value);
  }
  std::vector<std::size_t> rising() const { return rising_order(*values); }
};

// Across, up, and from panel to panel. An axis with one value goes last.
std::array<Axis, 3> axes_of(const Scenarios& scenarios) {
  const std::size_t days = scenarios.days_ahead.size();
  std::array<Axis, 3> axes{
      {{"Spot shock", &scenarios.spot_shocks, scenarios.vol_shocks.size() * days},
       {"Vol shock", &scenarios.vol_shocks, days},
       {"Days ahead", &scenarios.days_ahead, 1, true}}};
  std::ranges::stable_partition(axes, [](const Axis& axis) { return axis.size() > 1; });
  if (axes[2].size() > max_panels && axes[1].size() < axes[2].size()) std::swap(axes[1], axes[2]);
  return axes;
}

// From -1 to 1: red, white, then blue, which colour-blind readers can tell apart.
std::string colour_of(double share) {
  const std::array<double, 3> end =
      share < 0 ? std::array{178.0, 24.0, 43.0} : std::array{33.0, 102.0, 172.0};
  std::string colour = "#";
  for (const double channel : end)
    colour += fmt::format("{:02x}", std::lround(std::lerp(247.0, channel, std::abs(share))));
  return colour;
}

// Such as "-12.3k".
std::string short_amount(double amount) {
  for (const auto& [size, letter] : {std::pair(1e9, "B"), {1e6, "M"}, {1e3, "k"}}) {
    if (std::abs(amount) >= 0.9995 * size) return fmt::format("{:.3g}{}", amount / size, letter);
  }
  return std::abs(amount) < 1 ? fmt::format("{:.2f}", amount) : fmt::format("{:.3g}", amount);
}

class HeatMap {
 public:
  HeatMap(const Scenarios& scenarios, const RiskTotals& totals)
      : scenarios_(scenarios), totals_(totals), axes_(axes_of(scenarios)) {
    for (const double pnl : totals.pnl) largest_ = std::max(largest_, std::abs(pnl));
  }

  std::string draw() {
    const double height =
        title_height + static_cast<double>(axes_[2].size()) * (panel_height() + panel_margins);
    add(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="12">)",
        left_margin + map_width + 24, height);
    add(R"(<rect width="100%" height="100%" fill="white"/>)");
    add(R"(<text x="{}" y="30" font-size="18" font-weight="bold">Profit and loss, on a value of {}</text>)",
        left_margin, amount_text(totals_.base_value));
    add(R"(<text x="{}" y="52" font-size="13">Worst (framed): {}, {}</text>)", left_margin,
        amount_text(totals_.pnl[worst_]), text_of(scenarios_[worst_]));
    draw_scale();
    double top = title_height + 24;
    for (const std::size_t panel : axes_[2].rising()) {
      draw_panel(panel, top);
      top += panel_height() + panel_margins;
    }
    add("</svg>");
    return std::move(svg_);
  }

 private:
  template <class... Args>
  void add(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(svg_), format, std::forward<Args>(args)...);
    svg_ += '\n';
  }
  void add_label(double x, double y, std::string_view anchor, std::string_view text,
                 std::string_view colour = "black") {
    add(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" fill="{}">{}</text>)", x, y, anchor, colour,
        text);
  }

  double panel_height() const {
    return std::min(32.0 * static_cast<double>(axes_[1].size()), 480.0);
  }

  void draw_scale() {
    constexpr double width = 240;
    constexpr double left = left_margin + map_width - width - 20;
    add(R"(<linearGradient id="scale"><stop stop-color="{}"/><stop offset="0.5" stop-color="{}"/><stop offset="1" stop-color="{}"/></linearGradient>)",
        colour_of(-1), colour_of(0), colour_of(1));
    add(R"svg(<rect x="{}" y="62" width="{}" height="12" fill="url(#scale)"/>)svg", left, width);
    for (const double share : {-1.0, 0.0, 1.0})
      add_label(left + width * (share + 1) / 2, 88, "middle",
                share == 0 ? "0" : short_amount(share * largest_));
  }

  void draw_panel(std::size_t panel, double top) {
    const auto& [across, up, panels] = axes_;
    const double width = map_width / static_cast<double>(across.size());
    const double height = panel_height() / static_cast<double>(up.size());
    const double bottom = top + panel_height();
    add_label(left_margin, top - 8, "start",
              fmt::format("{}: {}", panels.title, panels.label(panel)));
    add_label(left_margin + map_width / 2, bottom + 36, "middle", across.title);
    add(R"svg(<text transform="translate(18 {:.1f}) rotate(-90)" text-anchor="middle">{}</text>)svg",
        (top + bottom) / 2, up.title);
    const std::vector<std::size_t> columns = across.rising();
    const std::vector<std::size_t> rows = up.rising();
    std::string frame;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const double y = bottom - height * static_cast<double>(row + 1);
      if (row % divide_up(rows.size(), 24) == 0)
        add_label(left_margin - 6, y + height / 2 + 4, "end", up.label(rows[row]));
      for (std::size_t column = 0; column < columns.size(); ++column) {
        const double x = left_margin + width * static_cast<double>(column);
        if (row == 0 && column % divide_up(columns.size(), 21) == 0)
          add_label(x + width / 2, bottom + 16, "middle", across.label(columns[column]));
        const std::size_t index =
            columns[column] * across.stride + rows[row] * up.stride + panel * panels.stride;
        const double pnl = totals_.pnl[index];
        const double share = largest_ > 0 ? pnl / largest_ : 0;
        const std::string box = fmt::format(
            R"(<rect x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{:.2f}")", x, y, width, height);
        add(R"({} fill="{}" shape-rendering="crispEdges"><title>{} {}</title></rect>)", box,
            colour_of(share), amount_text(pnl), text_of(scenarios_[index]));
        if (width >= 44 && height >= 16)
          add_label(x + width / 2, y + height / 2 + 4, "middle", pnl == 0 ? "0" : short_amount(pnl),
                    std::abs(share) > 0.6 ? "white" : "black");
        if (index == worst_) frame = box + R"( fill="none" stroke="black" stroke-width="2.5"/>)";
      }
    }
    svg_ += frame;
  }

  const Scenarios& scenarios_;
  const RiskTotals& totals_;
  std::array<Axis, 3> axes_;
  std::size_t worst_ = worst_scenario(totals_);
  double largest_ = 0;
  std::string svg_;
};

}  // namespace

void require_drawable(const Scenarios& scenarios) {
  if (scenarios.size() <= max_cells && axes_of(scenarios)[2].size() <= max_panels) return;
  throw InputError(fmt::format(
      "a heat map takes at most {} scenarios, with at most {} vol shocks or else {} horizons",
      max_cells, max_panels, max_panels));
}

std::string heat_map(const Scenarios& scenarios, const RiskTotals& totals) {
  return HeatMap(scenarios, totals).draw();
}

}  // namespace clproof::options

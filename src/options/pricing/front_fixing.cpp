#include "options/pricing/front_fixing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

namespace clproof::options {
namespace {

// The mesh is this much finer at the boundary: its points are at sinh(stretch x) / sinh(stretch).
constexpr double stretch = 3;

// Backward differences of order 1 to 4: the new level's weight, then the earlier ones'.
constexpr std::array<std::array<double, 5>, 4> backward{
    {{1, -1}, {1.5, -2, 0.5}, {11.0 / 6, -3, 1.5, -1.0 / 3}, {25.0 / 12, -4, 3, -4.0 / 3, 0.25}}};
constexpr std::array one_sided_slope{-49.0 / 20, 6.0, -7.5, 20.0 / 3, -3.75, 1.2, -1.0 / 6};

// The solution at one time. It holds premium / time, which unlike the premium has a limit at
// expiry.
struct Level {
  double depth = 0;  // How far the boundary is from where it starts.
  double boundary = 0;
  double width = 0;  // From the boundary to the mesh's far end, with its sign.
  std::vector<double> values;
};

class FrontFixing {
 public:
  FrontFixing(const UnitOption& option, std::size_t steps)
      : option_(option),
        steps_(steps),
        diffusion_(option.spread * option.spread / 2),
        drift_(option.rate - option.dividend - diffusion_),
        uppers_(steps + 1) {
    const bool delayed = option.sign * (option.rate - option.dividend) > 0;
    start_ = delayed ? std::log(option.rate / option.dividend) : 0;
    for (std::size_t index = 0; index <= steps; ++index) {
      const double angle = stretch * static_cast<double>(index) / static_cast<double>(steps);
      const double step = stretch / static_cast<double>(steps);
      mesh_.push_back({std::sinh(angle) / std::sinh(stretch),
                       std::sinh(stretch) / (std::cosh(angle) * step), std::tanh(angle) * step});
    }
    past_.values.resize(steps + 1);
  }

  Premium solve() {
    // The time left is z^4, in even steps of z. The first is longer, as nothing is smooth at 0.
    constexpr double head_start = 6;
    const double step = 1 / (static_cast<double>(steps_) + head_start);
    for (std::size_t index = 1; index <= steps_; ++index) {
      const double z = (static_cast<double>(index) + head_start) * step;
      time_ = z * z * z * z;
      gather_past(4 * z * z * z * step);
      find_boundary();
      if (levels_.size() == backward.size()) levels_.pop_back();
      levels_.insert(levels_.begin(), now_);
    }
    return interpolate();
  }

 private:
  struct MeshPoint {
    double place;     // From 0 at the boundary to 1.
    double per_step;  // 1 / the derivative of `place` by the index.
    double bend;      // Its second derivative over its first.
  };

  // Makes `past_` the level from which one implicit step of `step_` is the backward difference.
  void gather_past(double time_step) {
    step_ = time_;
    if (levels_.empty()) return;
    const auto& weights = backward.at(levels_.size() - 1);
    step_ = time_step / weights[0];
    past_ = {.values = std::vector<double>(steps_ + 1)};
    for (std::size_t age = 0; age < levels_.size(); ++age) {
      const double weight = -weights.at(age + 1) / weights[0];
      past_.boundary += weight * levels_[age].boundary;
      past_.width += weight * levels_[age].width;
      for (std::size_t index = 0; index <= steps_; ++index) {
        past_.values[index] += weight * levels_[age].values[index];
      }
    }
  }

  // How far from the boundary's start the premium is above rounding.
  double reach() const {
    const double spreads = 7 * option_.spread * std::sqrt(time_);
    const double away = -option_.sign * drift_;
    if (away <= 0) return spreads - away * time_;
    // A negative rate makes the premium grow, so it dies away more slowly.
    const double length = 24 * diffusion_ / away * (1 - std::min(option_.rate, 0.0));
    return 1 / std::hypot(1 / spreads, 1 / length);
  }

  // Solves the level for a boundary at `depth`. Returns how far the price's slope there is from the
  // payoff's: above 0 if the boundary is too shallow.
  double slope_residual(double depth) {
    const auto [sign, spread_at_one, rate, dividend, moneyness] = option_;
    now_.depth = depth;
    now_.boundary = start_ + sign * depth;
    now_.width = -sign * (depth + reach());
    // The payoff less the European price, by parity, so that nothing cancels.
    const double spot = std::exp(now_.boundary);
    const double spread = spread_at_one * std::sqrt(time_);
    const double d1 = (now_.boundary + (rate - dividend) * time_) / spread + spread / 2;
    const auto tail = [&](double d) {
      return std::erfc(option_.sign * d / std::numbers::sqrt2) / 2;
    };
    const double slope =
        sign * spot * (std::exp(-dividend * time_) * tail(d1) - std::expm1(-dividend * time_));
    const double value =
        slope - sign * (std::exp(-rate * time_) * tail(d1 - spread) - std::expm1(-rate * time_));
    solve_level(value / time_);
    double found = 0;
    for (std::size_t index = 0; index < one_sided_slope.size(); ++index) {
      found += one_sided_slope.at(index) * now_.values[index];
    }
    return sign * (slope / time_ - found * mesh_[0].per_step / now_.width);
  }

  // Thomas's algorithm.
  void solve_level(double at_boundary) {
    std::vector<double>& values = now_.values;
    values.resize(steps_ + 1);
    values.front() = at_boundary;
    values.back() = uppers_.front() = 0;
    const bool moves = !levels_.empty();
    const double shift = step_ * drift_ + (moves ? now_.boundary - past_.boundary : 0);
    const double widening = moves ? now_.width - past_.width : 0;
    const double decay = 1 + step_ * option_.rate + (moves ? step_ / time_ : 0);
    const double per_width = 1 / now_.width;
    for (std::size_t index = 1; index < steps_; ++index) {
      const MeshPoint& point = mesh_[index];
      const double per_step = point.per_step * per_width;
      const double spreading = step_ * diffusion_ * per_step * per_step;
      const double carried =
          ((shift + widening * point.place) * per_step - spreading * point.bend) / 2;
      const double lower = spreading - carried;
      const double per_pivot = 1 / (decay + 2 * spreading - lower * uppers_[index - 1]);
      uppers_[index] = (spreading + carried) * per_pivot;
      values[index] = (past_.values[index] + lower * values[index - 1]) * per_pivot;
    }
    for (std::size_t index = steps_ - 1; index > 0; --index) {
      values[index] += uppers_[index] * values[index + 1];
    }
  }

  double guess_depth() const {
    if (levels_.empty()) return option_.spread * std::sqrt(time_);
    if (levels_.size() < 4) return levels_[0].depth;
    const double cubic =
        4 * (levels_[0].depth + levels_[2].depth) - 6 * levels_[1].depth - levels_[3].depth;
    return std::clamp(cubic, levels_[0].depth / 2, 2 * levels_[0].depth);
  }

  // The secant method, kept within what is known.
  void find_boundary() {
    double shallow = 0;
    double deep = std::numeric_limits<double>::infinity();
    double depth = guess_depth();
    double residual = slope_residual(depth);
    for (int attempt = 0; attempt < 100; ++attempt) {
      (residual > 0 ? shallow : deep) = depth;
      double next = depth - residual / steepness_;
      if (std::abs(next - depth) <= 1e-10 * depth || deep - shallow <= 1e-10 * depth) return;
      if (!(next > shallow && next < std::min(deep, 1.5 * depth) && next > depth / 1.5)) {
        next = std::clamp((shallow + deep) / 2, depth / 1.5, 1.5 * depth);
      }
      const double next_residual = slope_residual(next);
      steepness_ = (next_residual - residual) / (next - depth);
      depth = next;
      residual = next_residual;
    }
  }

  // Evaluates the polynomial through the nearest points, in Newton's form.
  Premium interpolate() const {
    constexpr std::size_t points = 8;
    const double place = (option_.moneyness - now_.boundary) / now_.width;
    Premium premium{.gap = place * std::abs(now_.width)};
    if (!(place < 1)) return premium;
    const auto above = static_cast<std::size_t>(
        std::ranges::lower_bound(mesh_, place, {}, &MeshPoint::place) - mesh_.begin());
    const std::size_t first = std::clamp(above, points / 2, steps_ + 1 - points / 2) - points / 2;
    std::array<double, points> terms{};
    std::copy_n(&now_.values[first], points, terms.begin());
    for (std::size_t order = 1; order < points; ++order) {
      for (std::size_t index = points - 1; index >= order; --index) {
        terms.at(index) = (terms.at(index) - terms.at(index - 1)) /
                          (mesh_[first + index].place - mesh_[first + index - order].place);
      }
    }
    for (std::size_t index = points; index-- > 0;) {
      const double offset = place - mesh_[first + index].place;
      premium.curvature = premium.curvature * offset + 2 * premium.slope / now_.width;
      premium.slope = premium.slope * offset + premium.value / now_.width;
      premium.value = premium.value * offset + terms.at(index);
    }
    return premium;
  }

  UnitOption option_;
  std::size_t steps_;
  double diffusion_;
  double drift_;
  double start_ = 0;
  std::vector<MeshPoint> mesh_;
  std::vector<double> uppers_;
  std::vector<Level> levels_;  // The latest first.
  Level past_;
  Level now_;
  double time_ = 0;
  double step_ = 0;
  double steepness_ = std::numeric_limits<double>::quiet_NaN();
};

}  // namespace

Premium front_fixing_premium(const UnitOption& option, std::size_t steps) {
  return FrontFixing(option, steps).solve();
}

}  // namespace clproof::options

#include "options/pricing/dividend_quadrature.hpp"

#include <functional>
#include <numeric>

namespace clproof::options {
namespace {

constexpr double deviations_spanned = 6.5;
// An integrand has corners, so it is sampled this many times between two nodes.
constexpr std::size_t samples_per_node = 12;
// Under this spread, a period's randomness moves no price by a noticeable part of its bound.
constexpr double negligible_spread = 1e-7;

/// The option's value at one time, as a function of the spot.
using ValueOfSpot = std::function<double(double)>;

// Values at evenly spaced logarithms of the spot.
struct Nodes {
  double first = 0;
  double spacing = 0;
  std::vector<double> values;

  double spot(std::size_t index) const {
    return std::exp(first + static_cast<double>(index) * spacing);
  }

  // A polynomial through six nodes, or past the ends a line in the spot.
  double operator()(double at) const {
    const std::size_t last = values.size() - 1;
    const double place = (std::log(at) - first) / spacing;
    if (!(place > 0 && place < static_cast<double>(last))) {
      const std::size_t end = place > 0 ? last - 1 : 0;
      return std::lerp(values[end], values[end + 1],
                       (at - spot(end)) / (spot(end + 1) - spot(end)));
    }
    const auto base = std::clamp<std::size_t>(static_cast<std::size_t>(place), 2, last - 3) - 2;
    constexpr std::array<double, 6> divisors{-120, 24, -12, 12, -24, 120};
    double sum = 0;
    for (std::size_t point = 0; point < divisors.size(); ++point) {
      double term = values[base + point] / divisors[point];
      for (std::size_t other = 0; other < divisors.size(); ++other)
        term *= other == point ? 1 : place - static_cast<double>(base + other);
      sum += term;
    }
    return sum;
  }
};

class Integrator {
 public:
  Integrator(const Option& option, double vol, double density)
      : option_(option),
        vol_(vol),
        density_(density),
        drift_(option.rate - option.dividend - vol * vol / 2),
        exercises_any_time_(may_pay_early(option)) {
    const auto paid = option.cash_dividends();
    events_.assign(paid.begin(), paid.end());
    events_.push_back({option.time, 0});
    if (!exercises_any_time_) return;
    // Empty payments soon after today give the spot's neighbourhood finer nodes.
    const double first = events_.front().time;
    if (first < option.time / 32) events_.push_back({option.time / 32, 0});
    events_.push_back({first / 32, 0});
    std::ranges::stable_sort(events_, {}, &CashDividend::time);
  }

  SpotCurve run() const {
    ValueOfSpot value = [this](double spot) { return std::max(exercise_value(spot), 0.0); };
    for (std::size_t period = events_.size() - 1; period > 0; --period) {
      const ValueOfSpot after =
          is_certain(period) ? carried_back(period, std::move(value)) : integrated(period, value);
      value = [this, after, amount = events_[period - 1].amount](double spot) {
        const double left = std::max(spot - amount, 0.0);
        if (option_.style == ExerciseStyle::european) return after(left);
        // A put on a share that has little left may be exercised under the lowest node.
        return std::max({after(left), exercise_value(left), exercise_value(spot)});
      };
    }
    if (!is_certain(0)) return curve_of(integrated(0, value));
    const ValueOfSpot today = carried_back(0, std::move(value));
    Nodes level{std::log(option_.spot) - 2e-5, 1e-5};
    while (level.values.size() < 5) level.values.push_back(today(level.spot(level.values.size())));
    return curve_of(level);
  }

 private:
  double exercise_value(double spot) const { return option_.sign() * (spot - option_.strike); }
  double start_of(std::size_t period) const { return period == 0 ? 0 : events_[period - 1].time; }
  double length_of(std::size_t period) const { return events_[period].time - start_of(period); }

  // A period that is a tiny part of the time before it adds nothing to that time's spread.
  bool is_certain(std::size_t period) const {
    return vol_ * std::sqrt(length_of(period)) < negligible_spread ||
           length_of(period) < 1e-6 * events_[period].time;
  }

  ValueOfSpot carried_back(std::size_t period, ValueOfSpot at_end) const {
    return [this, length = length_of(period), at_end = std::move(at_end)](double spot) {
      const auto grown = [&](double time) {
        return spot * std::exp((option_.rate - option_.dividend) * time);
      };
      double best = std::exp(-option_.rate * length) * at_end(grown(length));
      if (!exercises_any_time_) return best;
      // The discounted exercise value turns where the yield earns as much as the strike.
      const double turn = std::log(option_.rate * option_.strike / (option_.dividend * spot)) /
                          (option_.rate - option_.dividend);
      for (const double time : {0.0, turn > 0 ? std::min(turn, length) : 0})
        best = std::max(best, std::exp(-option_.rate * time) * exercise_value(grown(time)));
      return best;
    };
  }

  // They are at the period's start, but reach as far as the spot may by its end.
  Nodes nodes_of(std::size_t period) const {
    const auto extreme = [&](double side) {
      double spot = option_.spot;
      for (std::size_t each = 0; each <= period; ++each) {
        const double widening = std::sqrt(events_[each].time) - std::sqrt(start_of(each));
        spot *= std::exp(side * deviations_spanned * vol_ * widening);
        if (each == period) break;
        spot *= std::exp(drift_ * length_of(each));
        const double amount = events_[each].amount;
        spot = std::max(spot - amount, std::min({spot, amount / 50, option_.strike / 5000}));
      }
      return std::log(spot);
    };
    const double low = extreme(-1);
    const double width = extreme(1) - low;
    const double spacing =
        std::min(vol_ * std::sqrt(std::min(events_[period].time, 16 * length_of(period))), 1.0) /
        density_;
    const auto half = static_cast<std::size_t>(std::clamp(width / spacing / 2, 4.0, 1e6));
    return {low + width / 2 - static_cast<double>(half) * spacing, spacing,
            std::vector<double>(2 * half + 1)};
  }

  // The discounted mean of `later`, which is `duration` away, from each node.
  void convolve(const ValueOfSpot& later, double duration, Nodes& level) const {
    const double gap = level.spacing / samples_per_node;
    const double spread = vol_ * std::sqrt(duration);
    const auto reach = static_cast<std::size_t>((deviations_spanned + spread) * spread / gap) + 1;
    std::vector<double> weights(2 * reach + 1);
    for (std::size_t index = 0; index < weights.size(); ++index) {
      const double away = (static_cast<double>(index) - static_cast<double>(reach)) * gap / spread;
      weights[index] = std::exp(-away * away / 2);
    }
    const double scale =
        std::exp(-option_.rate * duration) / std::reduce(weights.begin(), weights.end());
    Nodes samples{level.first + drift_ * duration - static_cast<double>(reach) * gap, gap};
    samples.values.resize((level.values.size() - 1) * samples_per_node + weights.size());
    for (std::size_t index = 0; index < samples.values.size(); ++index)
      samples.values[index] = later(samples.spot(index));
    for (std::size_t node = 0; node < level.values.size(); ++node) {
      level.values[node] =
          scale * std::transform_reduce(weights.begin(), weights.end(),
                                        &samples.values[node * samples_per_node], 0.0);
    }
  }

  Nodes integrated(std::size_t period, const ValueOfSpot& at_end) const {
    Nodes level = nodes_of(period);
    const double length = length_of(period);
    if (!exercises_any_time_) {
      convolve(at_end, length, level);
      return level;
    }
    // Branches of 1/6, 2/3 and 1/6 have a normal step's first five moments. An integral takes the
    // place of the first two steps, and rounds the corners off.
    const double step = std::pow(level.spacing / vol_, 2) / 3;
    const auto steps = static_cast<std::size_t>(std::max(length / step - 2, 0.0));
    level.first += drift_ * step * static_cast<double>(steps);
    convolve(at_end, length - step * static_cast<double>(steps), level);
    climb_tree(steps, step, level);
    return level;
  }

  void climb_tree(std::size_t steps, double step, Nodes& level) const {
    std::vector<double> spots(level.values.size());
    for (std::size_t node = 0; node < spots.size(); ++node) {
      spots[node] = level.spot(node);
      level.values[node] = std::max(level.values[node], exercise_value(spots[node]));
    }
    const double weight = std::exp(-option_.rate * step) / 6;
    const double ratio = std::exp(level.spacing);
    const double strike_leg = option_.sign() * option_.strike;
    const std::size_t last = spots.size() - 1;
    std::vector<double> later(spots.size());
    for (std::size_t done = 1; done <= steps; ++done) {
      later.swap(level.values);
      const double scale = option_.sign() * std::exp(-drift_ * step * static_cast<double>(done));
      std::vector<double>& values = level.values;
      for (std::size_t node = 1; node < last; ++node) {
        values[node] = std::max(weight * (later[node - 1] + 4 * later[node] + later[node + 1]),
                                scale * spots[node] - strike_leg);
      }
      values[0] = values[1] - (values[2] - values[1]) / ratio;
      values[last] = values[last - 1] + (values[last - 1] - values[last - 2]) * ratio;
    }
    level.first -= drift_ * step * static_cast<double>(steps);
  }

  // The spot is at the middle node.
  SpotCurve curve_of(const Nodes& level) const {
    const std::size_t middle = level.values.size() / 2;
    const double* at = &level.values[middle];
    const double h = level.spacing;
    const double first = (8 * (at[1] - at[-1]) - (at[2] - at[-2])) / (12 * h);
    const double second = (16 * (at[1] + at[-1]) - (at[2] + at[-2]) - 30 * at[0]) / (12 * h * h);
    const double third = (at[2] - at[-2] - 2 * (at[1] - at[-1])) / (2 * h * h * h);
    const double spot = option_.spot;
    SpotCurve curve{at[0], first / spot, (second - first) / (spot * spot),
                    (third - 3 * second + 2 * first) / (spot * spot * spot)};
    const auto is_exercised = [&](std::size_t node) {
      const double paid = exercise_value(level.spot(node));
      return exercises_any_time_ && paid > 0 && level.values[node] <= paid + 1e-11 * spot;
    };
    for (std::size_t away = middle - 1; away > 0; --away) {
      if (is_exercised(middle - away) != is_exercised(middle) ||
          is_exercised(middle + away) != is_exercised(middle))
        curve.gap = (static_cast<double>(away) - 0.5) * h;
    }
    if (is_exercised(middle)) curve.gap = -curve.gap;
    return curve;
  }

  const Option& option_;
  double vol_;
  double density_;
  double drift_;
  bool exercises_any_time_;
  /// The end of each period.
  std::vector<CashDividend> events_;
};

}  // namespace

SpotCurve integrate_dividends(const Option& option, double vol, double density) {
  return Integrator(option, vol, density).run();
}

}  // namespace clproof::options

#include "harness/tune/gaussian_process.hpp"

#include "core/base/lists.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace clproof {
namespace {

// Before any values, the rates and the noise are believed to be log-normal about their usual
// values, with a deviation of 1 in the logarithm.
constexpr double usual_rate = 0.7;
constexpr double min_variance = 1e-9;

double dot(const std::vector<double>& a, const std::vector<double>& b, std::size_t count) {
  return std::inner_product(a.begin(), a.begin() + static_cast<std::ptrdiff_t>(count), b.begin(),
                            0.0);
}

double expected_improvement(double gain, double variance) {
  const double deviation = std::sqrt(std::max(variance, min_variance));
  const double z = gain / deviation;
  return gain * std::erfc(-z / std::numbers::sqrt2) / 2 +
         deviation * std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
}

}  // namespace

GaussianProcess::GaussianProcess(std::vector<Features> points, std::vector<double> values,
                                 std::vector<bool> unordered)
    : points_(std::move(points)),
      values_(std::move(values)),
      unordered_(std::move(unordered)),
      rates_(unordered_.size(), usual_rate) {
  const auto count = static_cast<double>(values_.size());
  const double mean = std::accumulate(values_.begin(), values_.end(), 0.0) / count;
  for (double& value : values_) value -= mean;
  const double deviation = std::sqrt(dot(values_, values_, values_.size()) / count + min_variance);
  for (double& value : values_) value /= deviation;
  fit();
}

// The Matérn covariance of order 3/2. Run times have edges, at which a smoother one would ring.
double GaussianProcess::covariance(const Features& a, const Features& b) const {
  double squares = 0;
  for (std::size_t axis = 0; axis < rates_.size(); ++axis) {
    const double apart = unordered_[axis] && a[axis] != b[axis] ? 1 : a[axis] - b[axis];
    squares += apart * apart * rates_[axis] * rates_[axis];
  }
  const double distance = std::sqrt(3 * squares);
  return (1 + distance) * std::exp(-distance);
}

double GaussianProcess::factorise() {
  factor_.assign(points_.size(), {});
  weights_.clear();
  double likelihood = 0;
  for (std::size_t row = 0; row < points_.size(); ++row) {
    std::vector<double>& own = factor_[row];
    for (std::size_t column = 0; column < row; ++column) {
      own.push_back(
          (covariance(points_[row], points_[column]) - dot(own, factor_[column], column)) /
          factor_[column][column]);
    }
    own.push_back(std::sqrt(std::max(1 + noise_ - dot(own, own, row), min_variance)));
    weights_.push_back((values_[row] - dot(own, weights_, row)) / own[row]);
    likelihood -= weights_[row] * weights_[row] / 2 + std::log(own[row]);
  }
  for (const double rate : rates_) likelihood -= std::pow(std::log(rate / usual_rate), 2) / 2;
  return likelihood - std::pow(std::log(noise_ / usual_noise), 2) / 2;
}

void GaussianProcess::fit() {
  std::vector<double*> settings{&noise_};
  for (double& rate : rates_) settings.push_back(&rate);
  double best = factorise();
  for (const double step : {2.5, 2.0, 1.4}) {
    for (double* setting : settings) {
      for (const double factor : {step, 1 / step}) {
        const double before = std::exchange(*setting, *setting * factor);
        if (const double likelihood = factorise(); likelihood > best) {
          best = likelihood;
          break;
        }
        *setting = before;
      }
    }
  }
  factorise();
}

std::vector<std::size_t> GaussianProcess::most_promising(const std::vector<Features>& choices,
                                                         std::size_t count) const {
  struct Guess {
    /// Its row of the Cholesky factor, were it added.
    std::vector<double> row;
    double mean = 0;
    double variance = 1;
    bool chosen = false;
  };
  std::vector<Guess> guesses(choices.size());
  const auto condition_on = [&](const Features& point, const std::vector<double>& row,
                                double diagonal, double weight) {
    for (std::size_t index = 0; index < choices.size(); ++index) {
      Guess& guess = guesses[index];
      const double entry =
          (covariance(choices[index], point) - dot(guess.row, row, guess.row.size())) / diagonal;
      guess.row.push_back(entry);
      guess.mean += entry * weight;
      guess.variance -= entry * entry;
    }
  };
  for (std::size_t row = 0; row < points_.size(); ++row)
    condition_on(points_[row], factor_[row], factor_[row][row], weights_[row]);

  const double least = *std::min_element(values_.begin(), values_.end());
  std::vector<std::size_t> chosen;
  while (chosen.size() < std::min(count, choices.size())) {
    const auto promise = transformed(guesses, [&](const Guess& guess) {
      return guess.chosen ? -1 : expected_improvement(least - guess.mean, guess.variance);
    });
    const std::size_t index =
        chosen.emplace_back(std::max_element(promise.begin(), promise.end()) - promise.begin());
    guesses[index].chosen = true;
    const Guess taken = guesses[index];
    condition_on(choices[index], taken.row, std::sqrt(std::max(taken.variance, 0.0) + noise_), 0);
  }
  return chosen;
}

}  // namespace clproof

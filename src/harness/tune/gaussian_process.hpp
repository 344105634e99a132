#pragma once

#include <cstddef>
#include <vector>

namespace clproof {

/// Where a candidate lies, each coordinate from 0 to 1.
using Features = std::vector<double>;

/// A smooth guess at a function from a few noisy values of it, with the guess's own uncertainty.
class GaussianProcess {
 public:
  /// Along an `unordered` axis, all different values are equally far apart.
  GaussianProcess(std::vector<Features> points, std::vector<double> values,
                  std::vector<bool> unordered);

  /// The indices of up to `count` of `choices` that are most likely to beat the least value so far,
  /// weighted by how much. Each is chosen as if those before it had been measured.
  std::vector<std::size_t> most_promising(const std::vector<Features>& choices,
                                          std::size_t count) const;

 private:
  double covariance(const Features& a, const Features& b) const;
  /// Sets `factor_` and `weights_`, and gives how well the scales and the noise explain the values.
  double factorise();
  void fit();

  std::vector<Features> points_;
  /// The values, scaled to a mean of 0 and a variance of 1.
  std::vector<double> values_;
  std::vector<bool> unordered_;
  /// For each axis, the inverse of the distance over which the function changes.
  std::vector<double> rates_;
  static constexpr double usual_noise = 0.01;
  double noise_ = usual_noise;
  /// The rows of the covariances' Cholesky factor, and its inverse times the values.
  std::vector<std::vector<double>> factor_;
  std::vector<double> weights_;
};

}  // namespace clproof

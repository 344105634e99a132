#pragma once

#include "harness/tune/gaussian_process.hpp"
#include "harness/tune/tunable.hpp"

#include <map>
#include <optional>
#include <random>
#include <vector>

namespace clproof {

/// Chooses which candidates to try when there is no time for all. It starts with a few that are far
/// apart, and then follows a model of the run time: Bayesian optimisation.
class Search {
 public:
  struct Observation {
    Space::Point point;
    /// Nothing if it failed.
    std::optional<double> seconds;
  };

  Search(const Tunable& tunable, const DeviceInfo& device, std::uint64_t seed = 0);

  /// Up to `count` that are not among `tried`, and that the device can launch.
  std::vector<Space::Point> choose(const std::vector<Observation>& tried, std::size_t count);

 private:
  /// Null if it cannot be launched.
  const Features* features_of(Space::Point point);
  std::vector<Space::Point> untried(const std::vector<Observation>& tried);
  std::vector<std::size_t> farthest(const std::vector<Features>& choices,
                                    std::vector<Features> taken, std::size_t count);

  const Tunable& tunable_;
  const Space& space_;
  const DeviceInfo& device_;
  std::mt19937_64 random_;
  /// Where each value of each parameter lies, from 0 to 1. Numbers are in order of size.
  std::vector<std::vector<double>> positions_;
  std::vector<bool> unordered_;
  std::map<Space::Point, std::optional<Features>> features_;
};

/// A smaller gain than this is noise, and not worth leaving tested defaults for.
inline constexpr double min_gain = 1.015;

/// Gets a point and the fraction of the search that is done. Gives nothing if the point failed.
using TimePoint = std::function<std::optional<double>(Space::Point, double)>;

/// The search for a space whose `start` is good already. It steps along each parameter in turn,
/// both ways, until that is clearly slower. Gives the fastest point. `start` must not fail.
Space::Point climb(const Space& space, Space::Point start, const TimePoint& time);

/// Whether to give one more candidate a costly test that the `rejected` have failed. After the
/// first few, it must drop a value that all of those have, so at most one more is tried for each
/// parameter.
bool may_escape_fault(const Macros& macros, const std::vector<Macros>& rejected);

}  // namespace clproof

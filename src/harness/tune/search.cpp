#include "harness/tune/search.hpp"

#include "core/base/text.hpp"
#include "harness/tune/candidate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace clproof {
namespace {

constexpr std::size_t first_observations = 8;
// These keep each choice quicker than a build.
constexpr std::size_t max_choices = 2000;
constexpr std::size_t max_observations = 120;
// The doublings of a launch's size that count as much as a parameter's whole range.
constexpr double doublings_per_axis = 6;

double doublings_of(const Extent& sizes) {
  double doublings = 0;
  for (const std::size_t size : sizes) doublings += std::log2(static_cast<double>(size));
  return doublings;
}

bool is_faster(const Search::Observation& a, const Search::Observation& b) {
  return a.seconds.value_or(INFINITY) < b.seconds.value_or(INFINITY);
}

}  // namespace

Search::Search(const Tunable& tunable, const DeviceInfo& device, std::uint64_t seed)
    : tunable_(tunable), space_(tunable.space), device_(device), random_(seed) {
  for (const Parameter& parameter : space_.parameters()) {
    const std::vector<std::string>& values = parameter.values;
    const bool numbers = parameter.is_numeric();
    std::vector<std::pair<double, std::size_t>> order;
    order.reserve(values.size());
    for (const std::string& text : values)
      order.emplace_back(numbers ? parse_number<double>(text).value_or(0) : 0, order.size());
    std::sort(order.begin(), order.end());
    std::vector<double>& positions = positions_.emplace_back(values.size());
    for (std::size_t rank = 1; rank < order.size(); ++rank) {
      positions[order[rank].second] =
          static_cast<double>(rank) / static_cast<double>(order.size() - 1);
    }
    unordered_.push_back(!numbers);
  }
  // The size of a work-group and the number of work-items often matter more than their factors do.
  unordered_.insert(unordered_.end(), 2, false);
}

const Features* Search::features_of(Space::Point point) {
  const auto [entry, fresh] = features_.try_emplace(point);
  if (fresh) {
    try {
      const Range range =
          tunable_.launch ? tunable_.launch(space_.macros_of(point), device_) : Range();
      Features& features = entry->second.emplace();
      for (const std::size_t digit : space_.digits_of(point))
        features.push_back(positions_[features.size()][digit]);
      features.push_back(doublings_of(range.local) / doublings_per_axis);
      features.push_back(doublings_of(range.global) / doublings_per_axis);
    } catch (const InvalidCandidate&) {
      // It has no features, so it is never chosen.
    }
  }
  const std::optional<Features>& features = entry->second;
  return features ? &*features : nullptr;
}

// In a large space it gives only the neighbours of the best so far, and a run of the rest in
// scattered order.
std::vector<Space::Point> Search::untried(const std::vector<Observation>& tried) {
  std::set<Space::Point> seen;
  for (const Observation& observation : tried) seen.insert(observation.point);
  std::vector<Space::Point> choices;
  const auto offer = [&](Space::Point point) {
    if (seen.insert(point).second && features_of(point) != nullptr) choices.push_back(point);
  };
  if (!tried.empty()) {
    const Space::Point best = std::min_element(tried.begin(), tried.end(), is_faster)->point;
    for (std::size_t parameter = space_.parameters().size(); parameter-- > 0;) {
      for (const Space::Point point : space_.neighbours_of(best, parameter)) offer(point);
    }
  }
  const std::vector<Space::Point>& all = space_.points();
  // It is above any space's size, so its multiples visit every point.
  constexpr std::uint64_t prime = 2'654'435'761;
  const std::uint64_t start = random_() % all.size();
  for (std::uint64_t step = 0; step < all.size() && choices.size() < max_choices; ++step)
    offer(all[(start + step * prime) % all.size()]);
  return choices;
}

// The farthest of a few, since the farthest of all would be only the corners.
std::vector<std::size_t> Search::farthest(const std::vector<Features>& choices,
                                          std::vector<Features> taken, std::size_t count) {
  constexpr int draws = 6;
  const auto distance = [&](std::size_t index) {
    double nearest = INFINITY;
    for (const Features& other : taken) {
      nearest = std::min(
          nearest,
          std::transform_reduce(other.begin(), other.end(), choices[index].begin(), 0.0,
                                std::plus(), [](double a, double b) { return std::abs(a - b); }));
    }
    return nearest;
  };
  std::vector<std::size_t> left(choices.size());
  std::iota(left.begin(), left.end(), 0);
  std::vector<std::size_t> chosen;
  while (chosen.size() < count && !left.empty()) {
    std::size_t best = random_() % left.size();
    for (int draw = 1; draw < draws; ++draw) {
      if (const std::size_t other = random_() % left.size();
          distance(left[other]) > distance(left[best]))
        best = other;
    }
    taken.push_back(choices[chosen.emplace_back(left[best])]);
    left.erase(left.begin() + static_cast<std::ptrdiff_t>(best));
  }
  return chosen;
}

std::vector<Space::Point> Search::choose(const std::vector<Observation>& tried, std::size_t count) {
  const std::vector<Space::Point> points = untried(tried);
  const auto choices = transformed(points, [&](Space::Point point) { return *features_of(point); });

  std::vector<Observation> kept = tried;
  std::erase_if(kept, [&](const Observation& each) { return features_of(each.point) == nullptr; });
  if (kept.size() > max_observations) {
    // The fastest, and the latest, which would otherwise be chosen again and again in other guises.
    const auto latest = kept.end() - max_observations / 2;
    std::sort(kept.begin(), latest, is_faster);
    kept.erase(kept.begin() + max_observations / 2, latest);
  }
  std::vector<Features> places;
  std::vector<double> values;
  double slowest = 0;
  for (const Observation& each : kept) slowest = std::max(slowest, each.seconds.value_or(0));
  for (const Observation& each : kept) {
    places.push_back(*features_of(each.point));
    // The model is of the speed's square root, since differences among the slow ones are of little
    // interest.
    values.push_back(-1 / std::sqrt(each.seconds.value_or(slowest)));
  }
  const std::vector<std::size_t> indices =
      kept.size() < first_observations || slowest == 0
          ? farthest(choices, places, count)
          : GaussianProcess(places, values, unordered_).most_promising(choices, count);
  return transformed(indices, [&](std::size_t index) { return points[index]; });
}

Space::Point climb(const Space& space, Space::Point start, const TimePoint& time) {
  Space::Point best = start;
  double best_seconds = time(start, 0).value_or(INFINITY);
  const std::size_t parameters = space.parameters().size();
  for (std::size_t parameter = 0; parameter < parameters; ++parameter) {
    const std::vector<Space::Point> line = space.neighbours_of(best, parameter);
    const auto above = std::upper_bound(line.begin(), line.end(), best);
    const std::vector upward(above, line.end());
    const std::vector downward(std::make_reverse_iterator(above), line.rend());
    for (const std::vector<Space::Point>& way : {upward, downward}) {
      for (const Space::Point point : way) {
        const auto seconds =
            time(point, static_cast<double>(parameter) / static_cast<double>(parameters));
        if (!seconds) continue;
        if (*seconds > best_seconds * min_gain) break;
        if (*seconds * min_gain < best_seconds)
          std::tie(best, best_seconds) = std::pair(point, *seconds);
      }
    }
  }
  return best;
}

bool may_escape_fault(const Macros& macros, const std::vector<Macros>& rejected) {
  constexpr std::size_t max_tried_in_order = 5;
  if (rejected.size() < max_tried_in_order) return true;
  return std::any_of(rejected[0].begin(), rejected[0].end(), [&](const auto& setting) {
    const auto has_it = [&](const Macros& each) {
      return each.at(setting.first) == setting.second;
    };
    return !has_it(macros) && std::all_of(rejected.begin(), rejected.end(), has_it);
  });
}

}  // namespace clproof

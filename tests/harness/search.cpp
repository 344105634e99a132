#include "harness/tune/search.hpp"

#include <clproof/fill.hpp>

#include <gmock/gmock.h>

#include <set>

namespace clproof {
namespace {

// In 729 points, a fifteenth chosen blindly would hold the best one time in fifteen.
TEST(Search, FindsTheBottomOfANoisyValleyInAFifteenthOfTheSpace) {
  std::vector<Parameter> parameters;
  for (const char* name : {"A", "B", "C"})
    parameters.push_back({name, {"1", "2", "4", "8", "16", "32", "64", "128", "256"}});
  const Tunable tunable{.space = Space(parameters)};
  const Space& space = tunable.space;
  const DeviceInfo device{};
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    Search search(tunable, device, seed);
    std::vector<Search::Observation> tried;
    std::set<Space::Point> points;
    while (tried.size() < space.points().size() / 15) {
      const std::vector<Space::Point> round = search.choose(tried, 4);
      ASSERT_FALSE(round.empty());
      for (const Space::Point point : round) {
        const std::vector<std::size_t> at = space.digits_of(point);
        const double a = static_cast<double>(at[0]) - 6;
        const double b = static_cast<double>(at[1]) - 2;
        const double c = static_cast<double>(at[2]) - 5;
        const double noise = random_values(1, 0.99, 1.01, point)[0];
        tried.push_back({point, noise * (1 + (a * a + b * b + (c - a) * (c - a)) / 8)});
        if (at[1] == 8) tried.back().seconds.reset();
        EXPECT_TRUE(points.insert(point).second);
      }
    }
    EXPECT_TRUE(points.contains(space.point_of({{"A", "64"}, {"B", "4"}, {"C", "32"}}).value()));
  }
}

TEST(Search, ClimbsPastAFailureAndStopsWhereItGetsSlower) {
  const Space space({Parameter{"width", {"1", "2", "4", "8", "16", "32", "64"}}});
  const std::vector<std::optional<double>> seconds{1, 9, 5, std::nullopt, 3, 4, 2};
  std::vector<Space::Point> tried;
  const auto time = [&](Space::Point point, double /*fraction*/) {
    return seconds[tried.emplace_back(point)];
  };
  EXPECT_EQ(climb(space, 2, time), 4);
  EXPECT_THAT(tried, testing::ElementsAre(2, 3, 4, 5, 1));
}

TEST(Search, StaysAtTheStartForAGainWithinTheNoise) {
  const Space space({Parameter{"width", {"1", "2"}}});
  EXPECT_EQ(
      climb(space, 0, [](Space::Point point, double /*fraction*/) { return 1 - 0.01 * point; }), 0);
}

TEST(Search, GivesUpSoonOnAFaultThatAllShareYetFindsTheValueThatEscapesOne) {
  Parameter tile{"TILE"};
  for (int value = 0; value < 100; ++value) tile.values.push_back(std::to_string(value));
  const Space space({{"SAFE", {"0", "1"}}, tile});
  std::vector<Macros> rejected;
  for (const Space::Point point : space.points()) {
    if (may_escape_fault(space.macros_of(point), rejected))
      rejected.push_back(space.macros_of(point));
  }
  ASSERT_EQ(rejected.size(), 6);
  EXPECT_EQ(rejected.back(), (Macros{{"SAFE", "1"}, {"TILE", "0"}}));
}

}  // namespace
}  // namespace clproof

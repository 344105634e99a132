#include "report/printers/soak.hpp"

#include <gmock/gmock.h>

namespace clproof::report {
namespace {

// One device, whose rate falls by a fifth at 6 s, and stays over its floor.
soak::SoakResults slowing_soak() {
  soak::LoadResult load{
      .name = "fp32", .unit = "FLOP", .passes = 10, .history = soak::RateHistory(false)};
  for (int turn = 0; turn < 10; ++turn) load.history.add({1.0 * turn, turn < 6 ? 100.0 : 80.0});
  load.longest_stall = {2, 5};
  load.floor = 75;
  load.peer_rate = 100;
  soak::SoakResults run{.floor = 0.75};
  run.devices.push_back({.info = {.name = "Card"}, .loads = {load}, .finished = true});
  return run;
}

TEST(SoakPrinters, ShowWarningsWithoutFailing) {
  const soak::SoakResults run = slowing_soak();
  Json json = Json::object();
  add_json(json, run);
  const Json& load = json["soaks"][0]["loads"][0];
  EXPECT_EQ(json["passed"], true);
  EXPECT_EQ(load["stall"], (Json{{"from_seconds", 2}, {"seconds", 5}}));
  EXPECT_EQ(load["slowdown"], (Json{{"ratio", 0.8}, {"from_seconds", 6}}));
  EXPECT_EQ(load["slow"], true);
  EXPECT_EQ(load["floor"], 75);
  EXPECT_THAT(prometheus_text(run, true),
              testing::ContainsRegex("clproof_soak_slowdown_ratio[{][^}]*[}] 0.8\n"));
  EXPECT_THAT(junit_of(run), testing::HasSubstr("<system-out>\nslowed by 20%, from 6.0 s"));
  EXPECT_THAT(soak_text(run, true), testing::StartsWith("Warning: "));
}

TEST(SoakPrinters, ClaimNothingForASoakThatHasNotFinished) {
  using testing::HasSubstr;
  soak::SoakResults run = slowing_soak();
  EXPECT_THAT(soak_text(run, false), HasSubstr("Every load reached 75% of its baseline"));
  EXPECT_THAT(prometheus_text(run, false), HasSubstr("\nclproof_soak_finished 0\n"));
  run.interrupted = true;
  EXPECT_THAT(soak_text(run, false), HasSubstr("Interrupted"));
  EXPECT_THAT(soak_text(run, false), testing::Not(HasSubstr("Every load reached")));
  EXPECT_THAT(prometheus_text(run, true), HasSubstr("\nclproof_soak_failed 0\n"));
}

}  // namespace
}  // namespace clproof::report

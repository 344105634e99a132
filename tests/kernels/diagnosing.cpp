// The logic of `diagnose`: sampling, verdicts on launches, and reducing a source.

#include "core/base/text.hpp"
#include "kernels/capture/sampling.hpp"
#include "kernels/diagnose/source_reducer.hpp"
#include "kernels/diagnose/verdict.hpp"

#include <gmock/gmock.h>

namespace clproof::kernels {
namespace {

TEST(Sampling, WhatIsNewerIsTakenForLongerAndChosenLaunchesAlways) {
  using namespace capture;
  Settings settings;
  Allowance last;
  for (const Novelty each : {Novelty::nothing, Novelty::scalars, Novelty::shape, Novelty::kernel}) {
    const Allowance own = Allowance::of(each, settings, 5);
    EXPECT_GT(own.seconds, last.seconds);
    EXPECT_GT(own.bytes, std::exchange(last, own).bytes);
  }
  EXPECT_EQ(last.bytes, settings.max_bytes);
  settings = {.kernels = {"scan*"}, .launches = {{3, 4}, {9, 9}}};
  EXPECT_EQ(Allowance::of(Novelty::nothing, settings, 5).seconds, HUGE_VAL);
  EXPECT_TRUE(is_chosen(settings, "scan_up", 9));
  EXPECT_FALSE(is_chosen(settings, "scan_up", 5));
  EXPECT_FALSE(is_chosen(settings, "sort", 3));
}

class LaunchVerdicts : public testing::Test {
 protected:
  using Outcome = BuildComparison::Outcome;

  // `builds` are the sanitizer's, the unoptimised one, the reference device's, and the tie-breaker.
  static std::string verdict(std::array<Outcome, 4> builds, const Sanitization& found = {},
                             Outcome replay = Outcome::differs) {
    const auto with_program = [&](const OtherBuild& build) {
      const std::size_t plain =
          build.is_on_reference_device ? 2 : std::size_t{build.is_unoptimised};
      return BuildComparison{builds.at(build.is_rewritten && plain > 0 ? 3 : plain), "why"};
    };
    const auto [result, witness, passed_unoptimised] =
        verdict_on(found, false, with_program,
                   [&](const OtherBuild& /*build*/) { return BuildComparison{replay}; });
    std::string text(name_of(result.status));
    if (result.blame) text += ", " + std::string(name_of(result.blame->party));
    return text + (witness ? ", by " + name_of(*witness) : "");
  }
};

TEST_F(LaunchVerdicts, ADriverIsBlamedByTheBestBuildThatDisagrees) {
  using enum BuildComparison::Outcome;
  EXPECT_EQ(verdict({differs, differs, differs, differs}), "fail, driver, by the reference device");
  EXPECT_EQ(verdict({differs, differs, absent, differs}), "fail, driver, by an unoptimised build");
  EXPECT_EQ(verdict({differs, agrees, absent, differs}), "fail, driver, by the sanitizer's build");
  EXPECT_EQ(verdict({agrees, agrees, differs, differs}), "fail, driver, by the reference device");
}

TEST_F(LaunchVerdicts, OneWrongBuildIsOutvotedAndAllowedDifferencesPass) {
  using enum BuildComparison::Outcome;
  EXPECT_EQ(verdict({agrees, agrees, absent, differs}), "pass");
  EXPECT_EQ(verdict({agrees, differs, absent, agrees}), "pass");
  EXPECT_EQ(verdict({agrees, agrees, differs, agrees}), "pass");
  EXPECT_EQ(verdict({allowed, allowed, allowed, differs}), "pass");
  EXPECT_EQ(verdict({allowed, allowed, differs, allowed}), "pass");
  EXPECT_EQ(verdict({agrees, agrees, differs, inconclusive}), "pass");
  EXPECT_EQ(verdict({agrees, differs, absent, inconclusive}),
            "fail, unknown, by an unoptimised build");
}

TEST_F(LaunchVerdicts, NobodyIsBlamedWithoutProofAndNothingPassesWithoutEvidence) {
  using enum BuildComparison::Outcome;
  const Sanitization blocked{.obstacle = "no Clang"};
  EXPECT_EQ(verdict({differs, differs, absent, differs}, {}, agrees),
            "flaky, unknown, by an unoptimised build");
  EXPECT_EQ(verdict({agrees, differs, absent, agrees}, blocked),
            "fail, unknown, by an unoptimised build");
  EXPECT_EQ(verdict({agrees, agrees, absent, agrees}, blocked), "pass");
  EXPECT_EQ(verdict({inconclusive, inconclusive, absent, agrees}), "skip");
  EXPECT_EQ(verdict({agrees, allowed, inconclusive, agrees}, blocked), "skip");
  EXPECT_EQ(verdict({}, {.findings = {{Finding::Kind::race, false, "", {"", {}, {{"k.cl", 1}}}}}}),
            "fail, kernel");
}

TEST(SourceReducer, KeepsOnlyWhatTheFaultAndTheSyntaxNeed) {
  using sanitizer::Simplifications;
  const auto has = [](const std::string& source, const char* line) {
    return source.find(line) != std::string::npos;
  };
  SourceReduction reduction{.has_time = [] { return true; }};
  reduction.parse = [&](const std::string& source) -> std::optional<Simplifications> {
    if (has(source, "use") && !has(source, "declare")) return std::nullopt;
    Simplifications all{source};
    for (std::size_t begin = 0; begin < source.size(); begin = all.edits.back().end)
      all.edits.push_back({.begin = begin, .end = source.find('\n', begin) + 1});
    return all;
  };
  reduction.still_fails = [&](const std::string& source) {
    EXPECT_TRUE(reduction.parse(source));
    return has(source, "use") && has(source, "fault");
  };
  const std::string source = "a\ndeclare\nb\nc\nuse\nd\nfault\ne\n";
  const Simplifications start = reduction.parse(source).value();
  EXPECT_EQ(reduce_source(start, reduction), "declare\nuse\nfault\n");
  reduction.has_time = [] { return false; };
  EXPECT_EQ(reduce_source(start, reduction), source);
}

}  // namespace
}  // namespace clproof::kernels

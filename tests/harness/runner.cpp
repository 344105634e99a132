#include "core/base/patterns.hpp"
#include "faults/broken_suite.hpp"
#include "harness/check/check.hpp"
#include "harness/check/grouping.hpp"
#include "harness/check/selection.hpp"
#include "report/products.hpp"

#include <gmock/gmock.h>

namespace clproof {
namespace {

TEST(Runner, DoesNotBlameTheDeviceForItsOwnBugs) {
  std::vector<std::string_view> statuses;
  CheckRequest request{.cases = select_cases({}, broken_suites)};
  request.settings.worker_command = {BROKEN_WORKER};
  for (const CaseResult& result : check(request, default_device()).results) {
    EXPECT_FALSE(is_failure(result.status));
    statuses.push_back(name_of(result.status));
  }
  EXPECT_THAT(statuses, testing::ElementsAre("internal", "internal", "internal", "pass"));
}

std::vector<std::string> groups_when_failing(const Selection& selection,
                                             const std::vector<std::string>& patterns) {
  CheckResults run(default_device(), select_cases(selection, report::all_products().suites));
  for (const CaseInfo& info : run.cases) {
    const bool fails = std::any_of(patterns.begin(), patterns.end(), [&](const auto& pattern) {
      return matches(pattern, info.name);
    });
    run.results.push_back({info.name, fails ? ResultStatus::fail : ResultStatus::pass});
  }
  std::vector<std::string> found;
  for (const FailureGroup& group : group_failures(run)) found.push_back(group.pattern);
  return found;
}

TEST(Grouping, JoinsOneCauseAndKeepsTwoApart) {
  using testing::ElementsAre;
  const Selection halves{.patterns = {"half/*"}};
  EXPECT_THAT(groups_when_failing(
                  halves, {"half/vstore_half[23]*/private/*", "half/vstorea_half2*/private/*"}),
              ElementsAre("half/vstore*/private/*"));
  EXPECT_THAT(
      groups_when_failing({.patterns = {"half/*"}, .quick = true}, {"half/vstore*/private/*"}),
      ElementsAre("half/vstore*/private/float*"));
  EXPECT_THAT(
      groups_when_failing(halves, {"half/vstore_half2/local/*", "half/vstore_half4_rtp/global/*"}),
      ElementsAre("half/vstore_half2/local/*", "half/vstore_half4_rtp/global/*"));
  EXPECT_THAT(groups_when_failing(halves, {"half/v*_half2/local*"}),
              ElementsAre("half/vload*/local", "half/vstore*/local/*"));
}

TEST(Grouping, KeepsGeneratedKernelsApartUntilTheyAreReduced) {
  EXPECT_THAT(groups_when_failing({.patterns = {"generated/*"}}, {"generated/calls/[25]"}),
              testing::ElementsAre("generated/calls/2", "generated/calls/5"));
}

}  // namespace
}  // namespace clproof

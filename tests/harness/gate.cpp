#include <clproof/error.hpp>
#include "core/base/output_file.hpp"
#include "core/base/temporary_folder.hpp"
#include "harness/check/earlier_check.hpp"
#include "harness/check/expectations.hpp"
#include "harness/check/selection.hpp"
#include "harness/check/severity.hpp"
#include "harness/plan/edit_search.hpp"
#include "harness/plan/printed_text.hpp"
#include "report/printers/json.hpp"
#include "report/products.hpp"

#include <gmock/gmock.h>

#include <numeric>

namespace clproof {
namespace {

CaseResult failure_with(const char* profile, const std::string& name = "math/sin/float/1") {
  return {.name = name, .status = ResultStatus::fail, .profile = nlohmann::json::parse(profile)};
}

constexpr const char* small_fault =
    R"({"symptom": ["wrong-value"], "x": ["1..2"], "actual": ["3"], "ulp": ["8"], "share": ["2%"]})";

// How a result compares with a saved one, under the saved run's seed or another.
std::string change_from(const CaseResult& before, CaseResult now, std::uint64_t seed = 16) {
  Json json{{"version", 1}, {"seed", 16}, {"devices", {{{"name", "old name"}}}}};
  json["cases"].emplace_back(report::json_of(before))["device"] = 0;
  const TemporaryFolder folder;
  write_file(folder.path() / "report.json", json.dump());
  Expectations expectations;
  expectations.earlier = std::make_shared<EarlierCheck>(
      SavedCheck(folder.path() / "report.json").results_for({}, seed));
  expectations.annotate(now, {});
  EXPECT_EQ(now.is_unexpected_failure(),
            now.change == CaseChange::new_failure || now.change == CaseChange::worse);
  return std::string(name_of(now.change));
}

CaseResult small_fault_but(Aspect aspect, const std::string& value) {
  CaseResult result = failure_with(small_fault);
  result.profile.aspects[aspect] = parse_values(aspect, {value});
  return result;
}

TEST(Comparing, AnyGrowthOfAFaultIsWorseUnderTheSameSeed) {
  const CaseResult before = failure_with(small_fault);
  EXPECT_EQ(change_from(before, before), "");
  EXPECT_EQ(change_from(before, small_fault_but(Aspect::share, "1%")), "");
  EXPECT_EQ(change_from(before, small_fault_but(Aspect::actual, "4")), "");
  for (const CaseResult& now :
       {small_fault_but(Aspect::share, "2.1%"), small_fault_but(Aspect::ulp, "9"),
        small_fault_but(Aspect::x, "1..2.5")}) {
    EXPECT_EQ(change_from(before, now), "worse");
    EXPECT_EQ(change_from(before, now, 1), "");
  }
  EXPECT_EQ(change_from(before, small_fault_but(Aspect::symptom, "stray-write"), 1), "worse");
}

TEST(Comparing, NamesEachChangeOfStatus) {
  const CaseResult failure = failure_with(small_fault);
  const CaseResult pass{failure.name};
  const CaseResult skip{failure.name, ResultStatus::skip};
  CaseResult flaky = failure;
  flaky.first_status = std::exchange(flaky.status, ResultStatus::flaky);
  EXPECT_EQ(change_from(pass, failure), "new");
  EXPECT_EQ(change_from(skip, failure), "new");
  EXPECT_EQ(change_from({"another/case"}, failure), "new");
  EXPECT_EQ(change_from(pass, flaky), "new");
  EXPECT_EQ(change_from(failure, pass), "fixed");
  EXPECT_EQ(change_from(flaky, pass), "");
  EXPECT_EQ(change_from(flaky, failure), "");
  EXPECT_EQ(change_from(failure, skip), "skipped");
}

TEST(Comparing, AGeneratedKernelGetsSlackAndIsAnotherUnderAnotherSeed) {
  const auto kernel = [](const char* seed) {
    CaseResult result = small_fault_but(Aspect::seed, seed);
    result.name = "generated/floats/1";
    return result;
  };
  CaseResult varied = kernel("16");
  varied.profile.aspects[Aspect::share] = parse_values(Aspect::share, {"2.1%"});
  EXPECT_EQ(change_from(kernel("16"), varied), "");
  EXPECT_EQ(change_from(kernel("16"), kernel("1"), 1), "new");
}

TEST(Severity, ComesFromTheValuesThatWereWrong) {
  const std::vector<std::pair<const char*, std::string_view>> profiles{
      {small_fault, "wrong result"},
      {R"({"symptom": ["wrong-value"], "x": ["inf", "nan"], "ulp": ["1"]})", "special value"},
      {R"({"symptom": ["wrong-value"], "x": ["inf", "1..2"], "ulp": ["1"]})", "wrong result"},
      {R"({"symptom": ["wrong-value"], "x": ["0"], "expected": ["1"], "actual": ["0"]})",
       "wrong result"},
      {R"({"symptom": ["wrong-value"], "expected": ["0"], "actual": ["-0"]})", "sign of zero"},
      {R"({"symptom": ["wrong-value"], "expected": ["0"], "actual": ["-0", "nan"]})",
       "wrong result"},
      {R"({"symptom": ["wrong-value", "stray-write"], "expected": ["0"], "actual": ["-0"]})",
       "wrong result"},
      {R"({"symptom": ["wrong-code"]})", "error code"}};
  for (const auto& [profile, name] : profiles)
    EXPECT_EQ(name_of(severity_of(failure_with(profile))), name) << profile;
}

TEST(Rules, CoverEveryCaseInTheDevicesVersion) {
  std::map<std::string, std::string> rules;
  for (const CaseInfo& info : select_cases({}, report::all_products().suites)) {
    CaseResult failure = failure_with(small_fault, info.name);
    cite_rule(failure, info, {.version = "OpenCL 2.1 Vendor"});
    ASSERT_NE(rules[info.name] = failure.rule, "") << info.name;
  }
  EXPECT_EQ(rules["math/sin/float/1"],
            R"(unified OpenCL C specification, for version 2.0, "Relative Error as ULPs")");
  EXPECT_EQ(rules["api/clEnqueueFillImage/3d"],
            R"(unified OpenCL API specification, for version 2.1, "Filling Image Objects")");
}

TEST(PrintedText, IsWrongIfALineIsMissingExtraOrUnended) {
  EXPECT_TRUE(judge_printed("a\nb\n", "a\nb\n").passed());
  EXPECT_EQ(judge_printed("a\nb\n", "a\n").verdict.worst, "it printed nothing, not 'b'");
  EXPECT_EQ(judge_printed("a\n", "a\nb\n").verdict.worst, "it printed 'b', not nothing");
  EXPECT_EQ(judge_printed("a\n", "a").verdict.worst, "it printed 'a' with no newline, not 'a'");
}

// Removes numbers from a list, of which the fault needs two. It gives what is left, and the builds.
std::pair<std::vector<int>, int> search_list(int builds_before_a_stop) {
  std::vector<int> list(1000);
  std::iota(list.begin(), list.end(), 0);
  int builds = 0;
  EditSearch([] { return true; }).apply([&](Sites& sites) {
    std::vector<int> rest = list;
    std::erase_if(rest, [&](int /*number*/) { return sites.take(); });
    if (++builds > builds_before_a_stop) throw Cancelled();
    if (std::ranges::count(rest, 300) + std::ranges::count(rest, 700) < 2) return false;
    list = rest;
    return true;
  });
  return {list, builds};
}

TEST(EditSearch, FindsWhatIsNeededInFewBuildsAndKeepsItsWorkAfterAStop) {
  EXPECT_THAT(search_list(1000), testing::Pair(testing::ElementsAre(300, 700), testing::Lt(50)));
  EXPECT_EQ(search_list(4).first.size(), 1000 - (1 + 2 + 4 + 8));
}

}  // namespace
}  // namespace clproof

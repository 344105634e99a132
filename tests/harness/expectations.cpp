#include "harness/check/expectations.hpp"
#include <clproof/error.hpp>
#include "core/formats/json.hpp"
#include "harness/check/case.hpp"
#include "harness/check/failure_limits.hpp"
#include "harness/result.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <limits>

namespace clproof {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

CaseResult failure(const char* profile, ResultStatus status = ResultStatus::fail) {
  return {.name = "suite/case/y=2",
          .status = status,
          .profile = parse_json(profile).get<FailureProfile>()};
}

// Empty if the line excuses it.
std::string excess(const std::string& line, CaseResult result) {
  const Expectations expectations("version 2\nsuite/case/y=2 " + line, "test");
  expectations.annotate(result, {});
  return result.beyond_known.value_or(result.expected ? "" : "not covered");
}

TEST(FailureProfile, KeepsSpecialValuesApartAndOneIntervalForEachSign) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  ValueSet values;
  for (const double value : {3.0, infinity, 0.0, -2.0, std::nan(""), -0.0, 0.5, -7.0, 1.0})
    values.add(value);
  EXPECT_THAT(texts_of(Aspect::x, values),
              ElementsAre("-7..-2", "-0", "0", "0.5..3", "inf", "nan"));
}

TEST(Expectations, ExcuseOnlyWhatIsWithinEveryLimit) {
  const CaseResult result = failure(
      R"({"symptom": ["wrong-value"], "x": ["-0", "1..2", "nan"], "ulp": ["3"], "share": ["5%"]})");
  EXPECT_EQ(excess("", result), "");
  EXPECT_EQ(excess("fail x=-1..2,nan ulp<=3 share<=5%", result), "");
  EXPECT_EQ(excess("x=0..2,nan", result), "x is -0, not within 0..2,nan");
  EXPECT_EQ(excess("x=-inf..inf", result), "x is nan, not within -inf..inf");
  EXPECT_EQ(excess("x=-0,1.5..9,nan", result), "x is 1..2, not within -0,1.5..9,nan");
  EXPECT_EQ(excess("ulp<=2 share<=4.9%  # Why", result),
            "ulp is 3, over 2; share is 5%, over 4.9% (Why)");
  EXPECT_EQ(excess("y=1", result), "it has no y to compare");
  EXPECT_EQ(excess("symptom=missing-write y=1", result),
            "symptom is wrong-value, not within missing-write");
  EXPECT_EQ(excess("crash timeout", result), "the status is fail, not crash or timeout");
}

TEST(Expectations, DoNotLetACrashHideAWrongValueBeforeIt) {
  const char* line = R"(crash signal=SIGABRT message="*a, #b*")";
  CaseResult result =
      failure(R"({"symptom": ["crash"], "signal": ["SIGABRT"], "message": ["so a, #b c"]})",
              ResultStatus::crash);
  EXPECT_EQ(excess(line, result), "");
  result.profile.add(Symptom::wrong_value);
  EXPECT_EQ(excess(line, result), "symptom is wrong-value, not within crash");
}

TEST(Expectations, AreForTheDefaultSeedsKernelUnlessTheyNameAnother) {
  const CaseResult other = failure(R"({"symptom": ["wrong-value"], "seed": ["7"]})");
  EXPECT_EQ(excess("fail", failure(R"({"seed": ["16"]})")), "");
  EXPECT_EQ(excess("fail", other), "not covered");
  EXPECT_EQ(excess("fail seed=1,7", other), "");
  EXPECT_EQ(excess("fail seed=*", other), "");
  EXPECT_TRUE(Expectations("suite/* fail", "version 1").excuses(other, {}));
}

TEST(Expectations, RefuseAMalformedLimit) {
  for (const char* limit : {"ulps<=1", "ulp=1", "x<=1", "x=", "x=one", "x=2..1", "x=1..",
                            "share<=5", "ulp<=1,2", "ulp<=nan", "x=1 x=2", "message=\"open"}) {
    EXPECT_THROW(Expectations(std::string("version 2\na/b fail ") + limit, ""), InputError)
        << limit;
  }
  EXPECT_THROW(Expectations("version 1\na/b fail ulp<=1", ""), InputError);
}

TEST(Expectations, ThatAreWrittenExcuseTheirOwnFailures) {
  const std::vector<CaseResult> results{
      failure(R"({"symptom": ["wrong-value"], "x": ["5e-324", "inf"], "expected": ["1.7e308"],
                  "actual": ["-3..-2", "nan"], "ulp": ["0"], "share": ["0.001%"]})"),
      failure(R"({"symptom": ["build-failure"], "message": ["a \"b\", [c*] # \\d"]})"),
      failure(R"({"symptom": ["error", "missing-write"], "code": ["OpenCL error -9999"]})",
              ResultStatus::error)};
  for (const CaseResult& result : results) {
    const std::string text = std::string(expectations_header) + expectations_text({}, {&result, 1});
    for (const CaseResult& other : results)
      EXPECT_EQ(Expectations(text, "").excuses(other, {}), &other == &result) << text;
  }
}

TEST(FaultResult, KeepsTheStartOfALongBuildLogAndEachErrorWithoutItsPlace) {
  std::string log = "warning: unused\n/tmp/a1.cl:3:7: error: no 'x'\x1b\n";
  for (int line = 0; line < 1000; ++line) log += std::string(5000, 'a') + '\n';
  const CaseResult result = result_of({.kind = Fault::Kind::build_error, .build_log = log});
  EXPECT_THAT(result.build_log, HasSubstr("error: no 'x'\\x1b\n"));
  EXPECT_THAT(result.build_log, testing::EndsWith("and 902 more lines\n"));
  EXPECT_LT(result.build_log.size(), 50'000);
  EXPECT_THAT(result.profile.aspects.at(Aspect::message).words, ElementsAre("no 'x'\\xb"));
}

TEST(Conclusion, IsAPassOnlyIfSomethingWasVerifiedAndTheRunEnded) {
  EXPECT_EQ(Tally{}.conclusion(), Conclusion::no_cases);
  EXPECT_EQ(Tally{.skipped = 1}.conclusion(), Conclusion::all_skipped);
  EXPECT_EQ((Tally{.advisory = 1, .skipped = 1}.conclusion()), Conclusion::passed);
  EXPECT_EQ(Tally{.expected = 1}.conclusion(), Conclusion::passed);
  EXPECT_EQ((Tally{.passed = 1, .interrupted = true}.conclusion()), Conclusion::interrupted);
  EXPECT_EQ((Tally{.passed = 1, .internal = 1}.conclusion()), Conclusion::incomplete);
  EXPECT_EQ((Tally{.failed = 1, .internal = 1}.conclusion()), Conclusion::failed);
}

}  // namespace
}  // namespace clproof

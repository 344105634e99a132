// What findings mean for a user's kernel: its status, its blame, its reports and its journal.

#include "core/base/input_file.hpp"
#include "core/base/output_file.hpp"
#include "core/base/temporary_folder.hpp"
#include "harness/check/case.hpp"
#include "harness/check/case_journal.hpp"
#include "harness/check/grouping.hpp"
#include "harness/check/sanitizing.hpp"
#include "report/printers/json.hpp"
#include "report/printers/junit.hpp"
#include "report/printers/text.hpp"

#include <gmock/gmock.h>

namespace clproof {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Findings : public testing::Test {
 protected:
  using Outcome = BuildComparison::Outcome;

  static Finding finding_of(Finding::Kind kind, bool is_note) {
    return {kind,
            is_note,
            "t[3] of 64",
            {"read of 4 bytes",
             {3, 0},
             {{"k.h", 2, "get", "return t[i];"}, {"k.cl", 7, "k", "get(t);"}}},
            WorkItemStep{"write of 4 bytes", {5, 0}, {{"k.cl", 5, "k", "t[l] = '\x1b<';"}}}};
  }

  static CaseResult plain_failure(Symptom symptom) {
    CaseResult result{.name = "kernel/k", .status = ResultStatus::fail, .detail = "y[0] is 1"};
    result.profile.add(symptom);
    return result;
  }

  // The party and the reason. A comparison that is not listed must not be asked for.
  static std::string blamed(const CaseResult& plain, const Sanitization& found,
                            const std::vector<Outcome>& outcomes = {}, bool is_strict = false) {
    std::size_t asked = 0;
    const Blame blame = blame_for(with_sanitization(plain, found, is_strict), is_strict,
                                  [&](const OtherBuild& other) {
                                    EXPECT_EQ(other.is_on_reference_device, asked == 1);
                                    EXPECT_EQ(other.is_rewritten, asked == 2);
                                    return BuildComparison{outcomes.at(asked++), "it has atomics"};
                                  });
    EXPECT_EQ(asked, outcomes.size());
    return std::string(name_of(blame.party)) + ": " + blame.reason;
  }

  static CheckResults run_of(const CaseResult& result) {
    CheckResults run(default_device(), {{.name = result.name, .definition = "a kernel"}});
    run.results = {result};
    run.groups = group_failures(run);
    return run;
  }

  const CaseResult pass{.name = "kernel/k"};
  const CaseResult wrong = plain_failure(Symptom::wrong_value);
  const Sanitization clean{};
  const Sanitization race{.findings = {finding_of(Finding::Kind::race, false)}};
  const Sanitization overflow{.findings = {finding_of(Finding::Kind::signed_overflow, true)}};
  const Sanitization blocked{.obstacle = "install clang"};
};

TEST_F(Findings, AnErrorFailsAndNotesAndObstaclesFailOnlyAStrictCheck) {
  EXPECT_EQ(with_sanitization(pass, race, false).detail, "race at k.h:2: t[3] of 64");
  for (const bool is_strict : {false, true}) {
    EXPECT_EQ(with_sanitization(pass, race, is_strict).status, ResultStatus::fail);
    EXPECT_EQ(with_sanitization(pass, clean, is_strict).status, ResultStatus::pass);
    EXPECT_EQ(is_failure(with_sanitization(pass, overflow, is_strict).status), is_strict);
    EXPECT_EQ(is_failure(with_sanitization(pass, blocked, is_strict).status), is_strict);
    EXPECT_EQ(with_sanitization(wrong, overflow, is_strict).detail, wrong.detail);
  }
  EXPECT_THAT(with_sanitization(pass, {.unverified_outputs = {"t"}}, false).detail,
              StartsWith("t is written and never read"));
}

TEST_F(Findings, TheDriverIsBlamedOnlyIfACleanKernelsBuildsDisagree) {
  using enum BuildComparison::Outcome;
  EXPECT_THAT(blamed(pass, race), StartsWith("kernel"));
  EXPECT_THAT(blamed(wrong, overflow, {}, true), StartsWith("kernel"));
  EXPECT_THAT(blamed(wrong, overflow), StartsWith("unknown: mend the notes"));
  EXPECT_THAT(blamed(wrong, blocked), StartsWith("unknown: sanitize"));
  EXPECT_THAT(blamed(wrong, no_sanitization()), StartsWith("unknown: sanitize"));
  EXPECT_THAT(blamed(plain_failure(Symptom::build_failure), blocked), HasSubstr("the build log"));
  EXPECT_THAT(blamed({.status = ResultStatus::flaky}, clean), StartsWith("unknown"));
  EXPECT_THAT(blamed(wrong, clean, {differs}), StartsWith("driver"));
  EXPECT_THAT(blamed(wrong, clean, {agrees, differs}), StartsWith("driver"));
  EXPECT_THAT(blamed(wrong, clean, {agrees, absent, differs}), StartsWith("driver"));
  EXPECT_THAT(blamed(wrong, clean, {agrees, absent, agrees}), HasSubstr("--reference-device"));
  EXPECT_THAT(blamed(wrong, clean, {agrees, agrees}), Not(HasSubstr("--reference-device")));
  EXPECT_EQ(blamed(wrong, clean, {allowed, absent}),
            "unknown: the sanitizer finds nothing, but it has atomics");
}

TEST_F(Findings, ADoubtAboutTheKernelSparesTheDriver) {
  using enum BuildComparison::Outcome;
  const auto compare = [](const OtherBuild& other) {
    return other.is_on_reference_device ? BuildComparison{differs, "", "it has as_int"}
                                        : BuildComparison{agrees};
  };
  const Blame blame = blame_for(with_sanitization(wrong, clean, false), false, compare);
  EXPECT_EQ(blame.party, Blame::Party::unknown);
  EXPECT_THAT(blame.reason, HasSubstr("the reference device disagrees, but it has as_int"));
}

TEST_F(Findings, AFailedCheckWithNoLineFailsAndBlamesNobody) {
  const Sanitization lost =
      sanitization_after({.kind = Fault::Kind::timeout, .stage = JobStage::placing_error});
  EXPECT_EQ(with_sanitization(pass, lost, false).status, ResultStatus::fail);
  EXPECT_THAT(blamed(pass, lost), StartsWith("unknown: check it on another driver"));
}

TEST_F(Findings, AFailedLaunchIsACrashUnlessItLackedResources) {
  using enum BuildComparison::Outcome;
  Fault fault{.kind = Fault::Kind::api_error, .phase = Phase::launch, .call = "k", .code = -9999};
  EXPECT_EQ(comparison_after(fault, {}).outcome, differs);
  EXPECT_THAT(blamed(result_of(fault), clean, {differs}), StartsWith("driver"));
  EXPECT_THAT(blamed(result_of(fault), clean, {agrees, absent, agrees}),
              HasSubstr("ran to its end"));
  EXPECT_THAT(blamed({.status = ResultStatus::error}, clean), StartsWith("unknown"));
  for (const int code : {CL_OUT_OF_RESOURCES, CL_INVALID_WORK_GROUP_SIZE}) {
    fault.code = code;
    EXPECT_EQ(comparison_after(fault, {}).outcome, inconclusive);
  }
}

TEST_F(Findings, AForbiddenWriteIsTheKernelsIfItsSourceMakesIt) {
  using enum BuildComparison::Outcome;
  const CaseResult changed = plain_failure(Symptom::changed_input);
  const CaseResult strayed = plain_failure(Symptom::stray_write);
  EXPECT_THAT(blamed(changed, clean, {agrees}), StartsWith("kernel"));
  EXPECT_THAT(blamed(changed, clean, {differs}), StartsWith("driver"));
  EXPECT_THAT(blamed(changed, overflow, {differs}), StartsWith("unknown"));
  EXPECT_THAT(blamed(strayed, blocked, {agrees}), StartsWith("kernel"));
  EXPECT_THAT(blamed(strayed, blocked, {differs}), StartsWith("unknown"));
  // The sanitizer has shown that the source does not make this one.
  EXPECT_THAT(blamed(strayed, clean, {agrees, absent}), StartsWith("unknown"));
}

TEST_F(Findings, AnExpectationExcusesOneKindAndNoOther) {
  const CaseResult raced = with_sanitization(pass, race, false);
  const std::string written = expectations_text({}, {&raced, 1});
  EXPECT_THAT(written, HasSubstr("kernel/k fail symptom=race\n"));
  const Expectations known("version 2\nkernel/k fail symptom=race,signed-overflow", "test");
  EXPECT_TRUE(known.excuses(raced, {}));
  Sanitization more = race;
  more.findings.push_back(finding_of(Finding::Kind::out_of_bounds, false));
  EXPECT_FALSE(known.excuses(with_sanitization(pass, more, false), {}));
  EXPECT_FALSE(known.excuses(with_sanitization(wrong, overflow, true), {}));
}

TEST_F(Findings, ReachEveryReportAsInertText) {
  CaseResult result = with_sanitization(pass, race, false);
  result.blame = Blame{Blame::Party::kernel, "why"};
  const CheckResults run = run_of(result);
  EXPECT_THAT(report::check_text(run, {.quiet = true}), HasSubstr(R"(
  fail kernel/k: race at k.h:2: t[3] of 64
    error: race: t[3] of 64
      read of 4 bytes, by work-item (3, 0)
        #0 k.h:2 in get: return t[i];
        #1 k.cl:7 in k: get(t);
      write of 4 bytes, by work-item (5, 0)
        #0 k.cl:5 in k: t[l] = '\x1b<';
    Blame: kernel; why
)"));
  EXPECT_THAT(report::junit_of({&run, 1}, false), HasSubstr("\\x1b&#60;"));

  const Json json = report::json_of(result);
  EXPECT_EQ(json["blame"], "kernel");
  EXPECT_EQ(json["sanitized"], true);
  Json first = json["findings"][0];
  EXPECT_EQ(first["steps"][0]["stack"][1]["text"], "get(t);");
  first.erase("steps");
  EXPECT_EQ(json_text(first), R"({"kind":"race","severity":"error","file":"k.h","line":2,)"
                              R"("work_item":[3,0],"message":"t[3] of 64","other_line":5})");
}

TEST_F(Findings, APassShowsItsNotesAndItsObstacle) {
  const CheckResults run = run_of(
      with_sanitization(pass, {.findings = overflow.findings, .obstacle = "no\nroom"}, false));
  for (const std::string& text :
       {report::check_text(run, {.quiet = true}), report::junit_of({&run, 1}, false)})
    EXPECT_THAT(text, HasSubstr("note: signed-overflow: t[3] of 64"));
  EXPECT_THAT(report::check_text(run, {.quiet = true}),
              testing::EndsWith(". kernel/k was not sanitized: no\\x0aroom\n"));
  EXPECT_EQ(report::json_of(run.results[0])["sanitized"], false);
}

TEST_F(Findings, AJournalReusesAResultOnlyUnderTheOptionsThatJudgedIt) {
  const TemporaryFolder folder;
  const CaseInfo info{.name = "kernel/k", .definition = "a kernel", .fingerprint = "1"};
  const auto journal = [&](SanitizerOptions options) {
    return CaseJournal(folder.path() / "journal", {.sanitizer = options}, {});
  };
  const SanitizerOptions off{.is_on = false};
  journal(off).add(info, with_sanitization(pass, no_sanitization(), false));
  journal({}).add(info, with_sanitization(pass, blocked, false));
  EXPECT_NE(journal(off).find(info), nullptr);
  EXPECT_EQ(journal({}).find(info), nullptr);

  const CaseResult noted = with_sanitization(pass, overflow, false);
  journal({}).add(info, noted);
  EXPECT_EQ(journal({.is_strict = true}).find(info), nullptr);
  const CaseJournal again = journal({});
  ASSERT_NE(again.find(info), nullptr);
  EXPECT_EQ(report::json_of(*again.find(info)), report::json_of(noted));
}

TEST_F(Findings, StoredJournalsOpenAndOnesFromBeforeTheSanitizerVouchOnlyForPlainRuns) {
  const TemporaryFolder folder;
  const auto stored = [&](const std::string& file, const CaseInfo& info, SanitizerOptions options) {
    const std::filesystem::path copy = folder.path() / "journal";
    write_file(copy, read_file("tests/data/stored/" + file, 1));
    DeviceInfo device{};
    device.name = "pthread-haswell-AMD EPYC";
    device.driver_version = "3.1+debian";
    const CaseJournal journal(copy, {.sanitizer = options}, device);
    const CaseResult* result = journal.find(info);
    return result == nullptr ? Json() : report::json_of(*result);
  };
  const CaseInfo old{.name = "kernel/scale", .fingerprint = "8db874b0e5b659599170e39c06f3d9d3"};
  EXPECT_EQ(stored("kernel-1/check.jsonl", old, {.is_on = false})["sanitized"], false);
  EXPECT_TRUE(stored("kernel-1/check.jsonl", old, {}).is_null());
  Json found =
      stored("journal-findings.jsonl",
             {.name = "kernel/reverse", .fingerprint = "466d7c0c232eff86088b8fe259b2ffab"}, {});
  EXPECT_EQ(found["blame"], "kernel");
  EXPECT_EQ(found["findings"][0]["other_line"], 4);
}

}  // namespace
}  // namespace clproof

#include "common/report.hpp"
#include "commands.hpp"
#include "common/check_settings.hpp"
#include "common/console.hpp"
#include "common/measurements.hpp"
#include "common/signals.hpp"
#include "core/base/file_identity.hpp"
#include "core/base/text.hpp"
#include "harness/bench/isolated.hpp"
#include "harness/check/selection.hpp"
#include "report/page/page.hpp"
#include "report/products.hpp"

#include <fmt/core.h>

namespace clproof {
namespace {

constexpr OutputFormat page_format{"a web page", "<!DOCTYPE html>*", ".html .htm"};

class ReportCommand {
 public:
  explicit ReportCommand(Arguments& arguments) : files_(arguments.files()) {
    arguments.output("-o,--output", "The page (report.html)", page_format,
                     [this](const std::string& text) { path_ = text; });
    arguments.repeated("--cases", "PATTERN", "Check only the cases that match",
                       [this](const std::string& text) { selection_.patterns.push_back(text); });
    arguments.flag("--quick", "Check only a sample of every suite", selection_.quick);
    arguments.input("--expect", "Known failures, which do not fail the run",
                    [this](const std::string& text) { expectations_ = Expectations(text); });
    declare_scale(arguments, scale_);
    declare_timeout(arguments, timeout_);
    flags_.declare(arguments, {.no_cache = true, .no_tuning = true});
  }

  Exit run() {
    if (path_.empty()) {
      path_ = "report.html";
      files_->require_not_input("-o", path_);
    }
    const std::vector<CaseInfo> cases = select_cases(selection_, all_products().suites);
    GuardedFile file(path_);
    Report report("report", flags_, is_stdout(path_));
    std::vector<Findings> all;
    for (const Device& device : flags_.devices_in_turn()) {
      report.add_tested_device(device);
      Findings& findings = all.emplace_back(Findings{DeviceResults(device, cases)});
      findings.check.results = run_cases(cases, device, check_settings(flags_),
                                         ProgressLine("Checking", flags_.quiet).control());
      for (const CaseResult& result : findings.check.results) {
        if (result.status == CaseStatus::internal)
          throw std::runtime_error(result.name + ": " + result.detail);
      }
      findings.check.groups = group_failures(findings.check, expectations_);
      findings.measurements =
          IsolatedBenchmarks(worker_command(), device, flags_.build, scale_, timeout_)
              .run(all_products().benchmarks, ProgressLine("Measuring", flags_.quiet).control());
      findings.pictures = draw_gallery(worker_command(), device, flags_.build, timeout_);
    }
    file.write(report_page(all));
    file.commit();

    std::size_t faults = 0;
    Exit code = Exit::done;
    std::string verdict = "Passed!";
    for (const Findings& findings : all) {
      faults += findings.faults();
      const CheckOutcome outcome = counts_of(findings.check).outcome();
      code = worse_of(code, exit_for(outcome));
      if (outcome != CheckOutcome::passed)
        verdict = fmt::format("No case was verified. {}", why_unverified(outcome));
    }
    if (faults > 0) {
      code = Exit::device_wrong;
      verdict = fmt::format("Failed: the page lists {}.", count_of(faults, "fault"));
    }
    report.json["passed"] = code == Exit::done;
    report.info(fmt::format("Wrote {}\n", printable(path_.string())));
    report.print(verdict + '\n');
    return report.finish(code);
  }

 private:
  std::shared_ptr<CommandFiles> files_;
  DeviceFlags flags_;
  Expectations expectations_;
  Selection selection_;
  std::filesystem::path path_;
  double scale_ = 1;
  double timeout_ = 120;
};

}  // namespace

Action report_command(Arguments& arguments) { return action_of<ReportCommand>(arguments); }

}  // namespace clproof

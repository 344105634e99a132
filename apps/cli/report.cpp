#include "common/report.hpp"

#include "commands.hpp"
#include "common/console.hpp"
#include "common/process.hpp"
#include "common/signals.hpp"
#include "core/base/file_identity.hpp"
#include "core/base/text.hpp"
#include "harness/bench/bench.hpp"
#include "harness/check/check.hpp"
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
    arguments.input(
        "--expect", "Known failures, which do not fail the run",
        [this](const std::string& text) { checking_.settings.expectations = Expectations(text); });
    declare_scale(arguments, timing_.scale);
    declare_timeout(arguments, timing_.timeout);
    flags_.declare(arguments, {.no_cache = true, .no_tuning = true});
  }

  Exit run() {
    if (path_.empty()) {
      path_ = "report.html";
      files_->require_not_input("-o", path_);
    }
    checking_.cases = select_cases(selection_, report::all_products().suites);
    checking_.settings.worker_command = timing_.worker_command = worker_command();
    checking_.settings.flags = flags_.build.flags;
    timing_.benchmarks = report::all_products().benchmarks;
    timing_.build = flags_.build;
    GuardedFile file(path_);
    Report report("report", flags_, is_stdout(path_));
    std::vector<report::Findings> all;
    for (const Device& device : flags_.devices_in_turn()) {
      report.add_tested_device(device);
      const ConsoleObserver observer({}, flags_.quiet, false);
      report::Findings& findings =
          all.emplace_back(report::Findings{check(checking_, device, observer)});
      for (const CaseResult& result : findings.check.results) {
        if (result.status == ResultStatus::internal)
          throw std::runtime_error(result.name + ": " + result.detail);
      }
      findings.measurements = bench(timing_, device, observer).measurements;
      findings.pictures = draw_gallery(worker_command(), device, flags_.build, timing_.timeout);
    }
    file.write(report::report_page(all));
    file.commit();

    std::size_t faults = 0;
    Exit code = Exit::done;
    std::string verdict = "Passed!";
    for (const report::Findings& findings : all) {
      faults += findings.faults();
      const Conclusion conclusion = findings.check.tally().conclusion();
      code = worse_of(code, exit_for(conclusion));
      if (conclusion != Conclusion::passed)
        verdict = fmt::format("No case was verified. {}", why_unverified(conclusion));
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
  CheckRequest checking_{.diagnose = false};
  BenchRequest timing_{.timeout = 120};
  Selection selection_;
  std::filesystem::path path_;
};

}  // namespace

Action report_command(Arguments& arguments) { return action_of<ReportCommand>(arguments); }

}  // namespace clproof

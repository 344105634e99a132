#include "harness/tune/tune.hpp"

#include <clproof/error.hpp>
#include "commands.hpp"
#include "common/console.hpp"
#include "common/process.hpp"
#include "common/report.hpp"
#include "common/signals.hpp"
#include "core/base/text.hpp"
#include "kernel_flags.hpp"
#include "kernels/catalogue.hpp"
#include "report/printers/json.hpp"
#include "report/printers/text.hpp"
#include "report/products.hpp"

#include <fmt/core.h>

namespace clproof {
namespace {

class TuneCommand {
 public:
  explicit TuneCommand(Arguments& arguments) {
    arguments.repeated("PATTERN", "",
                       "Tune only workloads that match, such as 'mandelbrot/*'; or a kernel file, "
                       "or a folder of them",
                       [this](const std::string& text) { patterns_.push_back(text); });
    arguments.option("--timeout", "SECONDS",
                     "Give up on a device that is silent for this long (120; for a kernel file, by "
                     "its first candidate)",
                     [this](const std::string& text) { request_.timeout = positive_number(text); });
    arguments.option(
        "--budget", "SECONDS", "Search each workload or file for about this long",
        [this](const std::string& text) { request_.budget_seconds = positive_number(text); });
    arguments.option(
        "--evaluations", "N", "Try at most this many candidates of each",
        [this](const std::string& text) { request_.max_evaluations = whole_number32(text, 1); });
    arguments.output("--resume", "Keep results here as they come, and reuse those it has",
                     journal_format, [this](const std::string& text) { request_.journal = text; });
    arguments.section("Built-in workloads");
    arguments.flag("--dry-run", "Search, but store nothing", dry_run_);
    declare_scale(arguments, request_.scale);
    kernel_flags_.declare(arguments, true);
    kernel_flags_.declare_sanitizer(arguments, request_.sanitizer);
    arguments.option("-j,--jobs", "N", "Candidates to build at once (one per core)",
                     [this](const std::string& text) { jobs_ = whole_number(text, 1, 256); });
    flags_.declare(arguments, {});
  }

  Exit run() {
    const std::vector<kernels::ChosenKernel> kernels =
        kernel_flags_.take_files(patterns_, flags_.build.flags, !request_.journal.empty());
    const bool tunes_workloads = kernels.empty() || !patterns_.empty();
    if (kernels.empty() && jobs_) throw InputError("--jobs is only for kernel files; name one");
    if (!tunes_workloads && (dry_run_ || request_.scale != 1))
      throw InputError("--dry-run and --scale are only for the built-in workloads; drop them");
    const bool stores = tunes_workloads && !dry_run_;
    if (stores) request_.tuning_directory = flags_.build.tuning_directory;
    if (stores && request_.tuning_directory.empty())
      throw InputError(
          "there is nowhere to store a tuning; set XDG_CONFIG_HOME, or give --dry-run");
    request_.worker_command = worker_command();
    request_.flags = flags_.build.flags;
    request_.jobs = jobs_.value_or(default_jobs());

    Report report("tune", flags_);
    const DeferredInterrupt interrupt;
    Tally tally;
    for (const Device& device : flags_.devices_in_turn()) {
      std::vector<Tunable> tunables;
      if (tunes_workloads)
        tunables = select_tunables(report::all_products().tunables_for(device.info()), patterns_);
      for (const kernels::ChosenKernel& kernel : kernels) tunables.push_back(tunable_of(kernel));
      report.add_tested_device(device);
      for (const Tunable& tunable : tunables) {
        if (!interrupt.stop().stop_requested())
          tally += tune_one(tunable, device, interrupt.stop(), report);
      }
      if (stores) {
        report.info(
            fmt::format("Tunings are kept in {}\n",
                        printable(tuning_path(request_.tuning_directory, device.info()).string())));
      }
    }
    if (const Json all = report.json["workloads"]; all.size() == 1 && !tunes_workloads) {
      for (const char* key : {"best", "candidates"}) report.json[key] = all[0].value(key, Json());
    }
    tally.interrupted = interrupt.stop().stop_requested();
    if (tally.interrupted) report.json["interrupted"] = true;
    if (tally.conclusion() == Conclusion::all_skipped)
      report.print("Not verified: nothing was tuned.\n");
    report.json["passed"] = tally.conclusion() == Conclusion::passed;
    return report.finish(exit_for(tally.conclusion()));
  }

 private:
  Tally tune_one(const Tunable& tunable, const Device& device, const std::stop_token& stop,
                 Report& report) {
    // Impossible launches are common and harmless, so a few of them stand for the rest.
    constexpr std::size_t max_invalid_shown = 5;
    ConsoleObserver observer(stop, flags_.quiet, true);
    std::size_t invalid = 0;
    request_.on_candidate = [&](const Candidate& candidate) {
      if (candidate.passed() ||
          (candidate.status == ResultStatus::invalid && ++invalid > max_invalid_shown))
        return;
      observer.clear();
      report.info(report::candidate_line(candidate, tunable) + '\n');
    };
    const TuneResults run = tune(tunable, request_, device, observer);
    observer.clear();
    report::add_json(report.json, run, tunable);
    report.print(report::tune_text(run, tunable, flags_.quiet));
    return run.tally();
  }

  DeviceFlags flags_;
  KernelFlags kernel_flags_;
  std::vector<std::string> patterns_;
  TuneRequest request_;
  std::optional<std::size_t> jobs_;
  bool dry_run_ = false;
};

}  // namespace

Action tune_command(Arguments& arguments) { return action_of<TuneCommand>(arguments); }

}  // namespace clproof

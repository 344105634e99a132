#include <clproof/error.hpp>
#include "commands.hpp"
#include "common/check_settings.hpp"
#include "common/console.hpp"
#include "common/measurements.hpp"
#include "common/signals.hpp"
#include "core/base/output_file.hpp"
#include "core/base/patterns.hpp"
#include "core/base/text.hpp"
#include "harness/bench/isolated.hpp"
#include "harness/measure/units.hpp"
#include "kernel_flags.hpp"
#include "report/products.hpp"
#include "tune_kernel.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clproof {
namespace {

std::string text_of(const Settings& settings) {
  std::string text;
  for (const auto& [name, value] : settings)
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", name, value);
  return text;
}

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
                     [this](const std::string& text) { tuner_.timeout = positive_number(text); });
    arguments.section("Built-in workloads");
    arguments.flag("--dry-run", "Search, but store nothing", dry_run_);
    declare_scale(arguments, scale_);
    kernel_flags_.declare(arguments, true);
    arguments.option(
        "--budget", "SECONDS", "Search each file for about this long, guided by a model",
        [this](const std::string& text) { tuner_.budget_seconds = positive_number(text); });
    arguments.option(
        "--evaluations", "N", "Try this many candidates of each file, guided by a model",
        [this](const std::string& text) { tuner_.most_evaluations = whole_number32(text, 1); });
    arguments.output("--resume", "Keep results here as they come, and reuse those it has",
                     journal_format, [this](const std::string& text) { journal_path_ = text; });
    arguments.option("-j,--jobs", "N", "Candidates to build at once (one per core)",
                     [this](const std::string& text) { jobs_ = whole_number(text, 1, 256); });
    flags_.declare(arguments, {});
  }

  Exit run() {
    const std::vector<ChosenKernel> kernels =
        kernel_flags_.take_files(patterns_, flags_.build.flags, !journal_path_.empty());
    if (kernels.empty() &&
        (tuner_.budget_seconds || tuner_.most_evaluations || jobs_ || !journal_path_.empty())) {
      throw InputError(
          "--budget, --evaluations, --resume and --jobs are only for kernel files; name one");
    }
    const bool tunes_workloads = kernels.empty() || !patterns_.empty();
    if (!tunes_workloads && (dry_run_ || scale_ != 1))
      throw InputError("--dry-run and --scale are only for the built-in workloads; drop them");
    Report report("tune", flags_);
    bool passed = true;
    if (tunes_workloads) passed = tune_workloads(report);
    const DeferredInterrupt interrupt;
    if (!kernels.empty()) passed &= tune_kernels(kernels, interrupt.stop(), report);
    if (interrupt.stop().stop_requested()) report.json["interrupted"] = true;
    const Json& tuned = report.json["workloads"];
    const Exit code = exit_for_results(
        !passed, std::any_of(tuned.begin(), tuned.end(),
                             [](const Json& each) { return each.at("status") == "pass"; }));
    if (code == Exit::unavailable) report.print("Not verified: nothing was tuned.\n");
    report.json["passed"] = code == Exit::done && !interrupt.stop().stop_requested();
    return report.finish(code);
  }

 private:
  bool tune_kernels(const std::vector<ChosenKernel>& kernels, const std::stop_token& stop,
                    Report& report) {
    std::optional<TuningJournal> journal;
    if (!journal_path_.empty()) tuner_.journal = &journal.emplace(journal_path_);
    const RunSettings checking = check_settings(flags_);
    tuner_.worker_command = checking.worker_command;
    tuner_.flags = checking.flags;
    tuner_.jobs = jobs_.value_or(checking.jobs);
    bool passed = true;
    for (const Device& device : flags_.devices_in_turn()) {
      report.add_tested_device(device);
      for (const ChosenKernel& kernel : kernels) {
        if (!stop.stop_requested())
          passed &= tune_and_report(kernel, device, tuner_, stop, flags_.quiet, report);
      }
    }
    if (const Json all = report.json["workloads"]; all.size() == 1) {
      for (const char* key : {"best", "candidates"}) report.json[key] = all[0].value(key, Json());
    }
    return passed;
  }

  bool tune_workloads(Report& report) {
    folder_ = flags_.build.tuning_directory;
    if (folder_.empty() && !dry_run_) {
      throw InputError(
          "there is nowhere to store a tuning; set XDG_CONFIG_HOME, or give --dry-run");
    }
    // The losers would only fill the cache.
    flags_.build.cache_directory.clear();
    bool passed = true;
    for (const Device& device : flags_.devices_in_turn()) {
      const std::vector<Tunable> chosen = select(device.info());
      if (!dry_run_) {
        // Better to learn of a damaged file or a protected folder before the search.
        stored_settings(folder_, device.info(), "");
        make_folder(folder_);
        const OutputFile probe(tuning_path(folder_, device.info()));
      }
      report.add_tested_device(device);
      IsolatedBenchmarks isolated(worker_command(), device, flags_.build, scale_,
                                  tuner_.timeout.value_or(120));
      for (const Tunable& tunable : chosen) passed &= search(tunable, device, isolated, report);
      if (!dry_run_) {
        report.info(fmt::format("Tunings are kept in {}\n",
                                printable(tuning_path(folder_, device.info()).string())));
      }
    }
    return passed;
  }

  std::vector<Tunable> select(const DeviceInfo& device) const {
    std::vector<Tunable> all = all_products().tunables_for(device);
    const std::vector<std::string> names = names_of(all);
    const auto wanted =
        matching(patterns_, names, "workload", fmt::format("they are {}", fmt::join(names, " ")));
    std::erase_if(all, [&](const Tunable& tunable) { return !wanted.contains(tunable.name); });
    return all;
  }

  bool search(const Tunable& tunable, const Device& device, IsolatedBenchmarks& isolated,
              Report& report) const {
    Json json{{"name", tunable.name}, {"device", report.json["devices"].size() - 1}};
    if (const auto reason = skip_reason(tunable.requirements, device)) {
      report.print(fmt::format("Skipped {}: {}\n", tunable.name, *reason));
      json["status"] = "skip";
      report.json["workloads"].push_back(json);
      return true;
    }
    report.info(tunable.name + ":\n");
    const TuningOutcome outcome =
        tune(tunable, isolated.timer_for(tunable), [&](const Candidate& candidate) {
          const bool rejected = !candidate.rejection.empty();
          report.info(fmt::format("  {}: {}\n", text_of(candidate.settings),
                                  rejected ? "rejected, as " + printable(candidate.rejection)
                                           : format_seconds(candidate.seconds)));
          json["candidates"].push_back({{"settings", candidate.settings},
                                        rejected ? Json{"rejected", candidate.rejection}
                                                 : Json{"seconds", candidate.seconds}});
        });
    const bool sound = outcome.tried.front().rejection.empty();
    json["status"] = sound ? "pass" : "fail";
    if (sound) {
      json["best"] = outcome.best;
      json["speed_up"] = outcome.speed_up;
      if (!dry_run_) store_settings(folder_, device.info(), tunable.name, outcome.best);
      report.print(fmt::format("Best for {}: {} ({:.2f}x the defaults)\n", tunable.name,
                               text_of(outcome.best), outcome.speed_up));
    } else {
      report.print(
          fmt::format("Failed {}: {}\n", tunable.name, printable(outcome.tried.front().rejection)));
    }
    report.json["workloads"].push_back(json);
    return sound;
  }

  DeviceFlags flags_;
  std::vector<std::string> patterns_;
  std::filesystem::path folder_;
  double scale_ = 1;
  KernelFlags kernel_flags_;
  KernelTunerSettings tuner_;
  std::filesystem::path journal_path_;
  std::optional<std::size_t> jobs_;
  bool dry_run_ = false;
};

}  // namespace

Action tune_command(Arguments& arguments) { return action_of<TuneCommand>(arguments); }

}  // namespace clproof

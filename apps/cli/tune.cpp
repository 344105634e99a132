#include <clproof/error.hpp>
#include "base/output_file.hpp"
#include "base/patterns.hpp"
#include "base/text.hpp"
#include "benchmarks/isolated.hpp"
#include "commands.hpp"
#include "common/console.hpp"
#include "common/measurements.hpp"
#include "measure/units.hpp"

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
    arguments.repeated("PATTERN", "", "Tune only workloads that match, such as 'mandelbrot/*'",
                       [this](const std::string& text) { patterns_.push_back(text); });
    arguments.flag("--dry-run", "Search, but store nothing", dry_run_);
    declare_scale(arguments, scale_);
    declare_timeout(arguments, timeout_);
    flags_.declare(arguments);
  }

  Exit run() {
    flags_.refuse_program_files("tune builds many programs");
    folder_ = flags_.build.tuning_directory;
    if (folder_.empty() && !dry_run_) {
      throw InputError(
          "there is nowhere to store a tuning; set XDG_CONFIG_HOME and drop --no-tuning, or give "
          "--dry-run");
    }
    // The losers would only fill the cache.
    flags_.build.cache_directory.clear();
    Report report("tune", flags_);
    bool passed = true;
    for (const Device& device : flags_.devices_in_turn()) {
      const std::vector<Tunable> chosen = select(device.info());
      if (!dry_run_) {
        // Better to learn of a damaged file or a protected folder before the search.
        stored_settings(folder_, device.info(), "");
        make_folder(folder_);
        const OutputFile probe(tuning_path(folder_, device.info()));
      }
      report.add_devices({device});
      IsolatedBenchmarks isolated(worker_command(), device, flags_.build, scale_, timeout_);
      for (const Tunable& tunable : chosen) passed &= search(tunable, device, isolated, report);
      if (!dry_run_) {
        report.chat(fmt::format("Tunings are kept in {}\n",
                                printable(tuning_path(folder_, device.info()).string())));
      }
    }
    report.json["passed"] = passed;
    return report.finish(passed ? Exit::done : Exit::device_wrong);
  }

 private:
  std::vector<Tunable> select(const DeviceInfo& device) const {
    std::vector<Tunable> all = tunables(device);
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
      report.say(fmt::format("Skipped {}: {}\n", tunable.name, *reason));
      json["status"] = "skip";
      report.json["workloads"].push_back(json);
      return true;
    }
    report.chat(tunable.name + ":\n");
    const TuningOutcome outcome =
        tune(tunable, isolated.timer_for(tunable), [&](const Candidate& candidate) {
          const bool rejected = !candidate.rejection.empty();
          report.chat(fmt::format("  {}: {}\n", text_of(candidate.settings),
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
      report.say(fmt::format("Best for {}: {} ({:.2f}x the defaults)\n", tunable.name,
                             text_of(outcome.best), outcome.speed_up));
    } else {
      report.say(
          fmt::format("Failed {}: {}\n", tunable.name, printable(outcome.tried.front().rejection)));
    }
    report.json["workloads"].push_back(json);
    return sound;
  }

  DeviceFlags flags_;
  std::vector<std::string> patterns_;
  std::filesystem::path folder_;
  double scale_ = 1;
  double timeout_ = 120;
  bool dry_run_ = false;
};

}  // namespace

Action tune_command(Arguments& arguments) { return action_of<TuneCommand>(arguments); }

}  // namespace clproof

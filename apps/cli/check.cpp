#include <clproof/error.hpp>
#include <clproof/table.hpp>
#include "base/text.hpp"
#include "checks/junit.hpp"
#include "checks/reproducer.hpp"
#include "checks/runner.hpp"
#include "checks/suites.hpp"
#include "checks/worker.hpp"
#include "commands.hpp"
#include "common/check_settings.hpp"
#include "common/console.hpp"
#include "common/report.hpp"
#include "measure/units.hpp"

#include <fmt/format.h>

#include <map>

namespace clproof {
namespace {

using Text = const std::string&;
constexpr std::size_t most_lines = 20;

// A heading and the first few lines under it.
std::string section(std::string_view title, const std::vector<std::string>& lines) {
  if (lines.empty()) return "";
  std::string text = fmt::format("{}:\n", title);
  for (std::size_t index = 0; index < std::min(lines.size(), most_lines); ++index) {
    text += fmt::format("  {}\n", printable(lines[index]));
  }
  if (lines.size() > most_lines)
    text += fmt::format("  and {} more; --json lists all\n", lines.size() - most_lines);
  return text;
}

class Check {
 public:
  explicit Check(Arguments& arguments) {
    arguments.repeated("PATTERN", "", "Run only cases that match, such as 'half/vload*'",
                       [this](Text text) { patterns_.push_back(text); });
    arguments.flag("--list", "Name the cases, and run none", list_);
    arguments.flag("--exhaustive", "Also store all 2^32 floats in each rounding mode", exhaustive_);
    arguments.option("--expect", "FILE", "Known failures, which do not fail the run",
                     [this](Text text) { expectations_ = Expectations(text); });
    arguments.option("--junit", "FILE", "Write the results as JUnit XML",
                     [this](Text text) { junit_path_ = text; });
    arguments.option("--reproducers", "DIR", "Write a C program that shows each failure",
                     [this](Text text) { reproducers_ = text; });
    arguments.option("--timeout", "SECONDS", "For one launch; a build gets longer (20)",
                     [this](Text text) { timeout_ = positive_number(text); });
    arguments.option("-j,--jobs", "N", "Processes at once (one a core; with -t, one)",
                     [this](Text text) { jobs_ = whole_number(text, 1, 256); });
    flags_.declare(arguments);
  }

  Exit run() {
    flags_.refuse_program_files("check tests the compiler, so it always builds from source");
    const std::vector<CaseInfo> cases = suites_.select(patterns_, exhaustive_);
    Report report("check", flags_, is_stdout(junit_path_));
    if (list_) return list(cases, report);
    std::optional<GuardedFile> junit;
    if (!junit_path_.empty()) junit.emplace(junit_path_);
    if (!reproducers_.empty()) make_folder(reproducers_);

    const std::vector<Device> devices = flags_.devices_in_turn();
    RunSettings settings = check_settings(flags_);
    settings.jobs = jobs_.value_or(settings.jobs);
    settings.timeout = timeout_;

    std::vector<DeviceResults> all;
    bool passed = true;
    for (const Device& device : devices) {
      report.add_devices({device});
      const Stopwatch stopwatch;
      all.push_back({device, run_cases(cases, device, settings,
                                       ProgressLine("Checking", flags_.quiet).control())});
      passed &= summarise(all.back(), stopwatch.seconds(), devices.size() > 1, report);
    }
    if (junit) {
      junit->write(junit_xml(all, expectations_));
      junit->commit();
    }
    report.json["passed"] = passed;
    return report.finish(passed ? Exit::done : Exit::device_wrong);
  }

 private:
  static Exit list(const std::vector<CaseInfo>& cases, Report& report) {
    for (const CaseInfo& info : cases) {
      report.say(info.name + '\n');
      report.json["cases"].push_back({{"name", info.name}});
    }
    return report.finish();
  }

  Json record(const CaseResult& result, const Device& device, bool several,
              std::size_t device_number) const {
    const DeviceInfo& info = device.info();
    Json json = json_of(result, expectations_, info);
    json["device"] = device_number;
    if (flags_.timing && result.average_ns > 0) {
      json["average_ns"] = result.average_ns;
      json["best_ns"] = result.best_ns;
    }
    if (!reproducers_.empty() && is_failure(result.status)) {
      const auto folder =
          several ? reproducers_ / fmt::format("device-{}-{}", info.platform_index, info.index)
                  : reproducers_;
      const Experiment experiment =
          suites_.of(result.name).reproduce(result.name, result.clue, device);
      json["reproducer"] = write_reproducer(folder, result, experiment, info, flags_.build.flags);
    }
    return json;
  }

  // Gives whether nothing failed but what was expected to.
  bool summarise(const DeviceResults& results, double seconds, bool several, Report& report) const {
    const DeviceInfo& device = results.device.info();
    std::vector<std::string> failures;
    std::vector<std::string> known;
    std::vector<std::string> surprises;
    std::map<std::string, std::vector<std::string>> skipped;
    Table times({"Case", "Average ns/element", "Best ns/element"});
    std::size_t passes = 0;
    for (const CaseResult& result : results.cases) {
      report.json["cases"].push_back(
          record(result, results.device, several, report.json["devices"].size() - 1));
      if (result.status == CaseStatus::pass) ++passes;
      if (result.status == CaseStatus::skip) skipped[result.detail].push_back(result.name);
      if (is_failure(result.status)) {
        (expectations_.excuses(result, device) ? known : failures)
            .push_back(
                fmt::format("{} {}: {}", name_of(result.status), result.name, result.detail));
      }
      if (expectations_.is_unexpected_pass(result, device)) surprises.push_back(result.name);
      if (result.average_ns > 0) {
        times.add_row({result.name, fmt::format("{:.4f}", result.average_ns),
                       fmt::format("{:.4f}", result.best_ns)});
      }
    }
    std::vector<std::string> skips;
    skips.reserve(skipped.size());
    for (const auto& [reason, names] : skipped) {
      skips.push_back(fmt::format(
          "{}: {}", names.size() == 1 ? names[0] : count_of(names.size(), "case"), reason));
    }
    report.say(section("Failures", failures) + section("Unexpected passes", surprises));
    report.chat(section("Expected failures", known) + section("Skipped", skips));
    if (flags_.timing) report.say(times.text());
    report.say(fmt::format(
        "{} {} passed, {} failed, {}{} skipped, in {}.\n",
        failures.empty() ? "Passed!" : "Failed:", passes, failures.size(),
        known.empty() ? "" : fmt::format("{} failed as expected, ", known.size()),
        results.cases.size() - passes - failures.size() - known.size(), format_seconds(seconds)));
    return failures.empty();
  }

  DeviceFlags flags_;
  Suites suites_;
  double timeout_ = RunSettings{}.timeout;
  Expectations expectations_;
  std::vector<std::string> patterns_;
  std::filesystem::path junit_path_;
  std::filesystem::path reproducers_;
  std::optional<std::size_t> jobs_;
  bool list_ = false;
  bool exhaustive_ = false;
};

}  // namespace

Action check_command(Arguments& arguments) { return action_of<Check>(arguments); }

Action check_worker_command(Arguments& /*arguments*/) {
  return [] {
    let_crashes_through();
    serve_checks();
    return Exit::done;
  };
}

}  // namespace clproof

#include <clproof/error.hpp>
#include "check_run.hpp"
#include "check_summary.hpp"
#include "commands.hpp"
#include "common/check_settings.hpp"
#include "common/console.hpp"
#include "common/signals.hpp"
#include "core/base/file_identity.hpp"
#include "core/base/text.hpp"
#include "harness/check/diagnosis.hpp"
#include "harness/check/journal.hpp"
#include "harness/check/junit.hpp"
#include "harness/check/selection.hpp"
#include "harness/check/triage.hpp"
#include "kernel_flags.hpp"
#include "kernels/cases.hpp"
#include "report/products.hpp"

#include <fmt/format.h>

namespace clproof {
namespace {

using Text = const std::string&;
// A driver that fails everything would take longer to diagnose than to check.
constexpr std::size_t most_diagnosed = 20;
constexpr OutputFormat expectations_format{"a list of expectations",
                                           "version [0-9]*|*\nversion [0-9]*", ""};

std::vector<JunitSuite> suites_of(const std::vector<DeviceResults>& all, bool interrupted) {
  std::vector<JunitSuite> suites;
  for (const DeviceResults& run : all) {
    JunitSuite& suite = suites.emplace_back();
    suite.device = run.device.info();
    if (all.size() > 1) suite.key = device_key(run.device.info());
    suite.cases = junit_cases(run, interrupted && (run.not_run > 0 || &run == &all.back()));
  }
  return suites;
}

class Check {
 public:
  explicit Check(Arguments& arguments) : files_(arguments.files()) {
    declare_selection(arguments);
    arguments.section("Running and reporting");
    arguments.option(
        "--seed", "N",
        fmt::format("Of the random inputs and generated kernels ({})", default_check_seed),
        [this](Text text) { seed_ = whole_number(text, 0, UINT64_MAX); });
    arguments.option("--duration", "SECONDS", "Go on generating kernels until this time is up",
                     [this](Text text) { duration_ = positive_number(text); });
    arguments.option("--timeout", "SECONDS", "For one launch; a build gets longer (20)",
                     [this](Text text) { timeout_ = positive_number(text); });
    arguments.option("-j,--jobs", "N", "Processes at once (one per core, up to 16; with -t, one)",
                     [this](Text text) { jobs_ = whole_number(text, 1, 256); });
    arguments.flag("--verbose", "Print each result as it comes", verbose_);
    arguments.output("--resume", "Keep results here as they come, and reuse those it has",
                     journal_format, [this](Text text) { journal_path_ = text; });
    arguments.input("--expect", "Known failures, which do not fail the run",
                    [this](Text text) { expectations_ = Expectations(text); });
    arguments.output(
        "--write-expectations", "Write this run's failures, for --expect", expectations_format,
        [this](Text text) { expectations_path_ = text; }, "--expect");
    arguments.output("--junit", "Write the results as JUnit XML", junit_format,
                     [this](Text text) { junit_path_ = text; });
    arguments.option("--reproducers", "DIR", "Write a small C program that shows each fault",
                     [this](Text text) { reproducers_ = text; });
    kernel_flags_.declare(arguments, false);
    flags_.declare(arguments, {.timing = true});
  }

  Exit run() {
    settings_ = check_settings(flags_);
    for (const ChosenKernel& kernel :
         kernel_flags_.take_files(selection_.patterns, flags_.build.flags, !journal_path_.empty()))
      selection_.own.push_back(case_of(kernel, settings_));
    cases_ = select_cases(selection_, all_products().suites);
    if (duration_ && search_.emplace(selection_, all_products().suites).empty())
      throw InputError(
          "--duration is for generated kernels, and none is chosen; add 'generated/*'");
    Report report("check", flags_, is_stdout(junit_path_) || is_stdout(expectations_path_));
    report.json["cases"] = Json::array();
    if (list_) return list(report);
    std::optional<GuardedFile> junit;
    std::optional<GuardedFile> expectations;
    if (!junit_path_.empty()) junit.emplace(junit_path_);
    if (!expectations_path_.empty()) expectations.emplace(expectations_path_);
    if (!reproducers_.empty()) make_folder(reproducers_);
    const std::vector<Device> devices = flags_.devices_in_turn();
    for (const Device& device : devices) protect_inputs(reproducers_of(device, devices.size()));
    settings_.jobs = jobs_.value_or(settings_.jobs);
    settings_.timeout = timeout_;
    settings_.seed = seed_;
    if (!journal_path_.empty()) journal_.emplace(journal_path_, settings_);

    const DeferredInterrupt interrupt;
    report.json["faults"] = Json::array();
    std::vector<DeviceResults> all;
    Exit code = Exit::done;
    for (const Device& device : devices) {
      report.add_tested_device(device);
      all.push_back(
          check(device, reproducers_of(device, devices.size()), report, interrupt.stop()));
      code = worse_of(code, summarise_check(all.back(), expectations_, flags_, report));
    }
    const bool interrupted = interrupt.stop().stop_requested();
    if (junit) {
      all_written_ &= try_to_write([&] {
        junit->write(junit_xml("check", suites_of(all, interrupted)));
        junit->commit();
      });
    }
    // A list from part of a run would replace a whole one.
    if (expectations && !interrupted) {
      all_written_ &= try_to_write([&] {
        expectations->write(expectations_header);
        for (const DeviceResults& each : all)
          expectations->write(expectations_text(each.device.info(), each.results));
        expectations->commit();
      });
    }
    report.json["seed"] = seed_;
    if (interrupted) report.json["interrupted"] = true;
    report.json["passed"] = code == Exit::done && !interrupted;
    return report.finish(all_written_ ? code : Exit::bad_input);
  }

 private:
  void declare_selection(Arguments& arguments) {
    arguments.repeated(
        "PATTERN", "",
        "Run only cases that match, such as 'half/vload*'; or a kernel file, or a folder of them",
        [this](Text text) { selection_.patterns.push_back(text); });
    arguments.repeated("--exclude", "PATTERN", "Leave out cases that match",
                       [this](Text text) { selection_.excluded.push_back(text); });
    arguments.flag("--quick", "Run a sample of every suite", selection_.quick);
    arguments.flag("--exhaustive", "Also give all 2^32 floats to each chosen function of one float",
                   selection_.exhaustive);
    arguments.option("--shard", "I/N", "Run part I of N, counting from 1", [this](Text text) {
      const std::size_t slash = text.find('/');
      if (slash == std::string::npos) throw InputError(quote(text) + " is not I/N, such as 1/4");
      selection_.shards = whole_number(text.substr(slash + 1), 1, 1'000'000);
      selection_.shard = whole_number(text.substr(0, slash), 1, selection_.shards);
    });
    arguments.flag("--list", "Name the cases, and run none", list_);
  }

  Exit list(Report& report) const {
    for (const CaseInfo& info : cases_) {
      report.print(info.name + '\n');
      report.json["cases"].push_back({{"name", info.name}});
    }
    return report.finish();
  }

  // Empty if no reproducers are wanted.
  std::filesystem::path reproducers_of(const Device& device, std::size_t devices) const {
    if (devices == 1 || reproducers_.empty()) return reproducers_;
    return reproducers_ / device_key(device.info());
  }

  // A kernel file may be, or may read, a file of an earlier run's reproducer.
  void protect_inputs(const std::filesystem::path& directory) const {
    if (directory.empty()) return;
    for (const CaseInfo& info : cases_) {
      std::error_code absent;
      for (const auto& file :
           std::filesystem::directory_iterator(reproducer_folder(directory, info), absent))
        files_->require_not_input("--reproducers", file);
    }
  }

  void diagnose_groups(DeviceResults& run, const std::filesystem::path& directory,
                       const std::stop_token& stop) const {
    std::vector<FailureGroup*> chosen;
    for (FailureGroup& group : run.groups) {
      // A known fault is worth the time only if it is the one that the user is looking at.
      // A hang in a user's kernel would take two more timeouts.
      const std::size_t first = group.members[0];
      const bool slow =
          run.results[first].status == CaseStatus::timeout && !run.cases[first].fingerprint.empty();
      const bool news = !group.expected && !slow && (!group.known || run.groups.size() == 1);
      if (group.passed_over) continue;
      if (!directory.empty() || (news && chosen.size() < most_diagnosed)) chosen.push_back(&group);
    }
    if (chosen.empty() || stop.stop_requested()) return;
    diagnose(chosen, run, settings_, directory,
             {stop, ProgressLine("Diagnosing", flags_.quiet, true).control().progress});
    for (const FailureGroup* group : chosen) {
      if (directory.empty() || group->reproducer) continue;
      warn(fmt::format("{} has no reproducer, because it did not fail again",
                       run.results[group->members[0]].name));
    }
  }

  DeviceResults check(const Device& device, const std::filesystem::path& directory,
                      const Report& report, const std::stop_token& stop) {
    const Stopwatch stopwatch;
    settings_.is_expected = [this, device](const CaseResult& result) {
      return expectations_.excuses(result, device.info());
    };
    DeviceResults run{device};
    {
      CheckRun cases(run, settings_, journal_ ? &*journal_ : nullptr,
                     {.quiet = flags_.quiet, .verbose = verbose_, .duration = duration_}, stop);
      if (const std::size_t done = cases.count_in_journal(cases_); done > 0)
        report.info(fmt::format("Resuming after {}\n", count_of(done, "case")));
      cases.run(cases_);
      if (search_) cases.search(*search_);
      all_written_ &= cases.is_journal_whole();
    }
    run.groups = group_failures(run, expectations_);
    try {
      all_written_ &= try_to_write([&] {
        if (!directory.empty())
          triage(run, settings_,
                 {stop, ProgressLine("Reducing", flags_.quiet, true).control().progress});
        diagnose_groups(run, directory, stop);
      });
    } catch (const Cancelled&) {
      // The results stand without it.
    }
    run.interrupted = stop.stop_requested();
    run.seconds = stopwatch.seconds();
    return run;
  }

  std::shared_ptr<CommandFiles> files_;
  DeviceFlags flags_;
  KernelFlags kernel_flags_;
  Selection selection_;
  std::vector<CaseInfo> cases_;
  RunSettings settings_;
  double timeout_ = RunSettings{}.timeout;
  std::uint64_t seed_ = default_check_seed;
  Expectations expectations_;
  std::optional<Journal> journal_;
  std::filesystem::path journal_path_;
  std::filesystem::path expectations_path_;
  std::filesystem::path junit_path_;
  std::filesystem::path reproducers_;
  std::optional<std::size_t> jobs_;
  std::optional<double> duration_;
  std::optional<FurtherCases> search_;
  bool list_ = false;
  bool verbose_ = false;
  bool all_written_ = true;
};

}  // namespace

Action check_command(Arguments& arguments) { return action_of<Check>(arguments); }

}  // namespace clproof

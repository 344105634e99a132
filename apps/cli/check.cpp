#include "harness/check/check.hpp"

#include <clproof/error.hpp>
#include "bisect.hpp"
#include "commands.hpp"
#include "common/console.hpp"
#include "common/process.hpp"
#include "common/report.hpp"
#include "common/signals.hpp"
#include "core/base/file_identity.hpp"
#include "core/base/text.hpp"
#include "harness/check/diagnosis.hpp"
#include "kernel_flags.hpp"
#include "kernels/catalogue.hpp"
#include "report/printers/json.hpp"
#include "report/printers/junit.hpp"
#include "report/printers/text.hpp"
#include "report/products.hpp"

#include <fmt/format.h>

namespace clproof {
namespace {

using Text = const std::string&;
constexpr OutputFormat expectations_format{"a list of expectations",
                                           "version [0-9]*|*\nversion [0-9]*", ""};

class CheckCommand {
 public:
  explicit CheckCommand(Arguments& arguments) : files_(arguments.files()) {
    declare_selection(arguments);
    arguments.section("Running and reporting");
    arguments.option(
        "--seed", "N",
        fmt::format("Of the random inputs and generated kernels ({})", default_check_seed),
        [this](Text text) { seed_ = whole_number(text, 0, UINT64_MAX); });
    arguments.option("--duration", "SECONDS", "Go on generating kernels until this time is up",
                     [this](Text text) { duration_ = positive_number(text); });
    arguments.option("--timeout", "SECONDS", "For one launch; a build gets longer (20)",
                     [this](Text text) { request_.settings.timeout = positive_number(text); });
    arguments.option("-j,--jobs", "N", "Processes at once (one per core, up to 16; with -t, one)",
                     [this](Text text) { jobs_ = whole_number(text, 1, 256); });
    arguments.flag("--verbose",
                   "Print each result as it comes, and all that is known of each fault", verbose_);
    arguments.output("--resume", "Keep results here as they come, and reuse those it has",
                     journal_format, [this](Text text) { request_.journal = text; });
    arguments.input("--expect", "Known failures, which do not fail the run",
                    [this](Text text) { request_.settings.expectations = Expectations(text); });
    arguments.input("--compare", "An earlier --json report: fail only for what is new or worse",
                    [this](Text text) { earlier_.emplace(text); });
    arguments.flag(bisect_flag, "Give the exit codes that 'git bisect run' expects", bisect_);
    arguments.output(
        "--write-expectations", "Write this run's failures, for --expect", expectations_format,
        [this](Text text) { expectations_path_ = text; }, "--expect");
    arguments.output("--junit", "Write the results as JUnit XML", junit_format,
                     [this](Text text) { junit_path_ = text; });
    arguments.option("--reproducers", "DIR", "Write a small C program that shows each fault",
                     [this](Text text) { reproducers_ = text; });
    kernel_flags_.declare(arguments, false);
    kernel_flags_.declare_sanitizer(arguments, request_.settings.sanitizer);
    flags_.declare(arguments, {.timing = true});
  }

  Exit run() {
    // The exit code for a crash here would make the commit bad.
    if (bisect_) let_crashes_through();
    choose_cases();
    Report report("check", flags_, is_stdout(junit_path_) || is_stdout(expectations_path_));
    report.json["cases"] = Json::array();
    if (list_) return list(report);
    std::optional<GuardedFile> junit;
    std::optional<GuardedFile> expectations;
    if (!junit_path_.empty()) junit.emplace(junit_path_);
    if (!expectations_path_.empty()) expectations.emplace(expectations_path_);
    if (!reproducers_.empty()) make_folder(reproducers_);
    const std::vector<Device> devices = open_devices();
    RunSettings& settings = request_.settings;
    settings.seed = seed_.value_or(earlier_ ? earlier_->seed() : default_check_seed);
    std::vector<std::shared_ptr<const EarlierCheck>> earlier;
    for (const Device& device : devices) {
      protect_inputs(reproducers_of(device, devices.size()));
      earlier.push_back(earlier_ ? std::make_shared<EarlierCheck>(
                                       earlier_->results_for(device.info(), settings.seed))
                                 : nullptr);
    }
    settings.worker_command = worker_command();
    settings.flags = flags_.build.flags;
    settings.passes = flags_.passes;
    settings.jobs = jobs_.value_or(flags_.timing ? 1 : default_jobs());

    const DeferredInterrupt interrupt;
    report.json["faults"] = Json::array();
    std::vector<CheckResults> all;
    Exit code = Exit::done;
    for (const Device& device : devices) {
      report.add_tested_device(device);
      request_.reproducers = reproducers_of(device, devices.size());
      settings.expectations.earlier = earlier.at(all.size());
      const CheckResults& run = all.emplace_back(check_device(device, report, interrupt.stop()));
      if (flags_.json) report::add_json(report.json, run, flags_.timing);
      report.print(
          report::check_text(run, {flags_.quiet, verbose_, flags_.timing, earlier_.has_value()}));
      code = worse_of(code, exit_for(run.tally().conclusion()));
      all_written_ &= !run.lost_output;
    }
    const bool interrupted = interrupt.stop().stop_requested();
    if (junit) {
      all_written_ &= try_to_write([&] {
        junit->write(report::junit_of(all, interrupted));
        junit->commit();
      });
    }
    // A list from part of a run would replace a whole one.
    if (expectations && !interrupted) {
      all_written_ &= try_to_write([&] {
        expectations->write(expectations_header);
        for (const CheckResults& each : all)
          expectations->write(expectations_text(each.device.info(), each.results));
        expectations->commit();
      });
    }
    report.json["seed"] = settings.seed;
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
    arguments.repeated("--cases", "FILE",
                       "A list of cases to run, with a name or pattern on each line",
                       [this](Text text) {
                         files_->add_input("the --cases file", text);
                         append(listed_, read_case_list(text));
                       });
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

  void choose_cases() {
    const std::string& flags = flags_.build.flags;
    for (const kernels::ChosenKernel& kernel :
         kernel_flags_.take_files(selection_.patterns, flags, !request_.journal.empty()))
      selection_.own.push_back(case_of(kernel));
    append(selection_.patterns, listed_);
    const std::vector<SuiteEntry>& suites = report::all_products().suites;
    request_.cases = select_cases(selection_, suites);
    if (duration_) request_.search = {FurtherCases(selection_, suites), *duration_};
  }

  // To a bisection, a driver that cannot list its devices is neither good nor bad.
  std::vector<Device> open_devices() const {
    try {
      return flags_.devices_in_turn();
    } catch (const OpenClError& error) {
      if (!bisect_) throw;
      throw UnavailableError(error.what());
    }
  }

  Exit list(Report& report) const {
    for (const CaseInfo& info : request_.cases) {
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
    for (const CaseInfo& info : request_.cases) {
      std::error_code absent;
      for (const auto& file :
           std::filesystem::directory_iterator(reproducer_folder(directory, info), absent))
        files_->require_not_input("--reproducers", file);
    }
  }

  CheckResults check_device(const Device& device, const Report& report,
                            const std::stop_token& stop) {
    // A driver that fails everything would fill a log.
    constexpr std::size_t max_announced = 5;
    ConsoleObserver observer(stop, flags_.quiet, true);
    std::size_t failures = 0;
    request_.on_result = [&](const CaseResult& result) {
      const bool is_news = result.is_unexpected_failure() && ++failures <= max_announced;
      if (!verbose_ && (!is_news || flags_.quiet)) return;
      observer.clear();
      print_to_stderr((verbose_ ? report::result_line(result) : report::outline_line(result)) +
                      '\n');
    };
    request_.on_resume = [&](std::size_t done) {
      report.info(fmt::format("Resuming after {}\n", count_of(done, "case")));
    };
    return check(request_, device, observer);
  }

  std::shared_ptr<CommandFiles> files_;
  DeviceFlags flags_;
  KernelFlags kernel_flags_;
  Selection selection_;
  CheckRequest request_;
  std::filesystem::path expectations_path_;
  std::filesystem::path junit_path_;
  std::filesystem::path reproducers_;
  std::vector<std::string> listed_;
  std::optional<SavedCheck> earlier_;
  std::optional<std::uint64_t> seed_;
  std::optional<std::size_t> jobs_;
  std::optional<double> duration_;
  bool list_ = false;
  bool bisect_ = false;
  bool verbose_ = false;
  bool all_written_ = true;
};

}  // namespace

Action check_command(Arguments& arguments) { return action_of<CheckCommand>(arguments); }

}  // namespace clproof

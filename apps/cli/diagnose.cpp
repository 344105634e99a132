#include "kernels/diagnose/diagnose.hpp"

#include <clproof/error.hpp>
#include "commands.hpp"
#include "common/console.hpp"
#include "common/report.hpp"
#include "common/signals.hpp"
#include "core/base/text.hpp"
#include "kernel_flags.hpp"

#include "report/printers/json.hpp"
#include "report/printers/text.hpp"

namespace clproof {
namespace {

constexpr OutputFormat report_format{"a report", "{*\"clproof-report\"*", ""};

std::filesystem::path find_recorder() {
  const auto folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const char* relative : {".", CLPROOF_RECORDER_FROM_PROGRAM}) {
    const std::filesystem::path path = folder / relative / "clproof-recorder.so";
    if (exists(path)) return canonical(path);
  }
  throw UnavailableError("clproof-recorder.so is not installed with this program");
}

std::pair<std::uint64_t, std::uint64_t> range_of_launches(const std::string& text) {
  const std::size_t dash = text.find('-');
  const std::uint64_t first = whole_number(text.substr(0, dash), 1, UINT64_MAX);
  if (dash == std::string::npos) return {first, first};
  const std::uint64_t last =
      text.ends_with('-') ? UINT64_MAX : whole_number(text.substr(dash + 1), 1, UINT64_MAX);
  if (last < first) throw InputError(quote(text) + " runs backwards");
  return {first, last};
}

class DiagnoseCommand {
 public:
  explicit DiagnoseCommand(Arguments& arguments) : files_(arguments.files()) {
    kernels::capture::CaptureRequest& capture = request_.capture;
    arguments.command_line("PROGRAM", "After --, the program to run and its arguments",
                           capture.command);
    arguments.option("-o,--output", "DIR", "Keep report.json, kernel files and reproducers here",
                     [this](const std::string& text) { request_.evidence = text; });
    arguments.option("--reference-device", "P[:D]",
                     "Compare with platform P, device D (the first of another platform)",
                     [this](const std::string& text) {
                       request_.reference_device = parse_device_address(text);
                     });
    arguments.repeated(
        "--kernel", "PATTERN", "Judge only the kernels that match",
        [&capture](const std::string& text) { capture.settings.kernels.push_back(text); });
    arguments.repeated("--launches", "N-M,...",
                       "Judge only these launches, however long that takes",
                       [&capture](const std::string& text) {
                         for (const std::string& range : split(text, ", "))
                           capture.settings.launches.push_back(range_of_launches(range));
                       });
    arguments.option(
        "--max-disk", "SIZE", "For captured data (4G, or half of what is free)",
        [&capture](const std::string& text) { capture.settings.max_bytes = size_in_bytes(text); });
    arguments.option(
        "--timeout", "SECONDS", "End the program if a launch takes longer (60)",
        [&capture](const std::string& text) { capture.timeout = positive_number(text); });
    arguments.flag("--strict", "Fail a kernel that has notes, or that cannot be sanitized",
                   request_.settings.sanitizer.is_strict);
    arguments.option(
        "-j,--jobs", "N", "Kernels judged at once (one per core, up to 16)",
        [this](const std::string& text) { request_.settings.jobs = whole_number(text, 1, 256); });
    arguments.flag("-q,--quiet", "Leave out the progress and the table of kernels", flags_.quiet);
    arguments.flag("--json", "Print the report as JSON", flags_.json);
  }

  Exit run() {
    if (request_.capture.command.empty())
      throw InputError("name a program, as in 'clproof diagnose -- PROGRAM ARGUMENTS'");
    request_.capture.recorder = find_recorder();
    request_.settings.worker_command = worker_command();
    // A mistake is found before the program runs.
    if (request_.reference_device) request_.reference_device->open();
    const std::filesystem::path report_path = prepare_evidence();

    const DeferredInterrupt interrupt;
    const kernels::DiagnoseResults run =
        diagnose_program(request_, ConsoleObserver(interrupt.stop(), flags_.quiet, false));
    const Tally tally = run.checks.tally();
    const bool is_empty = run.launches() == 0 && tally.failed == 0;
    Exit code = is_empty ? Exit::bad_input : exit_for(tally.conclusion());
    if (code == Exit::done && request_.settings.sanitizer.is_strict && run.unjudged() > 0)
      code = exit_for(Conclusion::all_skipped);
    Report report("diagnose", flags_, true);
    report::add_json(report.json, run);
    report.json["passed"] = code == Exit::done && !tally.interrupted && run.unjudged() == 0;
    if (tally.interrupted) report.json["interrupted"] = true;
    const bool is_written = report_path.empty() || try_to_write([&] {
                              write_file(report_path, json_text(report.json, 2) + '\n');
                            });
    if (is_empty) {
      warn("no kernel was launched before " + run.ending.text +
           (run.failed_builds == 0 ? "" : "; " + count_of(run.failed_builds, "build") + " failed"));
    } else {
      report.print(report::diagnose_text(run, flags_.quiet));
    }
    if (tally.failed > 0 && report_path.empty())
      report.info("With -o DIR, each failure gets a kernel file, and a driver's a reproducer.\n");
    return report.finish(is_written && !run.checks.lost_output ? code : Exit::bad_input);
  }

 private:
  // It gives the report's path, which is empty if nothing is to be kept.
  std::filesystem::path prepare_evidence() const {
    namespace fs = std::filesystem;
    if (request_.evidence.empty()) return {};
    const fs::path path = request_.evidence / "report.json";
    files_->add_output("-o", path, report_format);
    files_->check();
    if (std::error_code ignored; !is_directory(request_.evidence, ignored)) {
      make_folder(request_.evidence);
      permissions(request_.evidence, fs::perms::owner_all, ignored);
    }
    const OutputFile can_be_written(path);
    return path;
  }

  std::shared_ptr<CommandFiles> files_;
  DeviceFlags flags_;
  kernels::DiagnoseRequest request_;
};

}  // namespace

Action diagnose_command(Arguments& arguments) { return action_of<DiagnoseCommand>(arguments); }

}  // namespace clproof

#include "kernels/diagnose/evidence.hpp"

#include "core/base/output_file.hpp"
#include "core/base/text.hpp"
#include "harness/check/diagnosis.hpp"
#include "harness/check/shrinking.hpp"
#include "harness/plan/printer.hpp"
#include "kernels/diagnose/source_reducer.hpp"

#include <fmt/format.h>

#include <fstream>

namespace clproof::kernels {
namespace {

/// It lists a kernel file's folder as it was written.
constexpr const char* listing_name = ".captured";

std::string listing_of(const std::filesystem::path& folder) {
  std::set<std::string> lines;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_directory() || entry.path() == folder / listing_name) continue;
    std::error_code ignored;
    lines.insert(fmt::format("{} {} {}\n", entry.path().lexically_relative(folder).string(),
                             entry.file_size(ignored),
                             entry.last_write_time(ignored).time_since_epoch().count()));
  }
  return fmt::format("{}", fmt::join(lines, ""));
}

bool is_as_captured(const std::filesystem::path& folder) {
  std::string listing;
  return std::getline(std::ifstream(folder / listing_name), listing, '\0') &&
         listing == listing_of(folder);
}

class FaultReducer {
 public:
  FaultReducer(const JudgedKernel& judged, LaunchWorker& worker)
      : subject_(judged.example.value()), witness_(judged.witness), worker_(worker) {}

  Subject reduce() {
    constexpr double seconds = 300;
    Subject original = subject_;
    const std::optional<sanitizer::Simplifications> start = parse(subject_.source.text);
    if (!start) return original;
    const Stopwatch stopwatch;
    subject_.source.options = start->options;
    if (!still_fails(start->source)) {
      subject_.source.options = original.source.options;
      if (!still_fails(start->source)) return original;
    }
    // An edit may make a loop endless.
    const Timeouts before = worker_.timeouts;
    const double limit = 5 + 2 * stopwatch.seconds();
    worker_.timeouts = {limit, limit};
    subject_.source.text =
        reduce_source(*start, {[&](const std::string& source) { return parse(source); },
                               [&](const std::string& source) { return still_fails(source); },
                               [&] { return stopwatch.seconds() < seconds; }});
    worker_.timeouts = before;
    return subject_;
  }

 private:
  const Subject& with_source(const std::string& source) {
    subject_.source.text = source;
    return subject_;
  }

  std::optional<sanitizer::Simplifications> parse(const std::string& source) {
    auto parsed = worker_.call(ListEditsJob{with_source(source)}).result;
    const bool has_kernel = parsed && (!subject_.launch || !parsed->kernels.empty());
    return has_kernel ? parsed : std::nullopt;
  }

  bool is_legal() {
    try {
      const Sanitization found = worker_.sanitize(subject_);
      return found.is_complete() && !found.has_error() && found.findings.empty();
    } catch (const UnavailableError&) {
      return false;
    }
  }

  bool still_fails(const std::string& source) {
    with_source(source);
    if (!witness_) return worker_.replay(subject_).value_or(Fault()).kind == Fault::Kind::crash;
    const OtherBuild witness = *witness_;
    // The sanitizer's build costs the most, unless it is the witness too.
    if (witness.is_rewritten && !is_legal()) return false;
    const BuildComparison answer = worker_.compare(subject_, witness, true);
    return answer.outcome == BuildComparison::Outcome::differs && answer.doubt.empty() &&
           (witness.is_rewritten || is_legal());
  }

  Subject subject_;
  std::optional<OtherBuild> witness_;
  LaunchWorker& worker_;
};

// Whether `check` could only find the same fault if unwritten memory is left so.
bool reads_unset_memory(const CaseResult& result) {
  return result.sanitization &&
         std::ranges::count(result.sanitization->findings, Finding::Kind::uninitialized,
                            &Finding::kind) > 0;
}

bool is_drivers_fault(const CaseResult& result) {
  return result.blame && result.blame->party == Blame::Party::driver;
}

}  // namespace

std::filesystem::path kernel_file_path(const std::filesystem::path& directory,
                                       const std::string& case_name) {
  const std::string name = case_name.substr(case_name.find('/') + 1);
  for (std::filesystem::path folder = directory / name;; folder += ".captured") {
    if (!exists(folder) || is_as_captured(folder)) return folder / (name + ".toml");
  }
}

void write_kernel_file(const JudgedKernel& judged, const std::filesystem::path& path,
                       const DiagnoseRequest& request, const std::stop_token& stop) {
  LaunchWorker worker(request.settings.worker_command, worker_timeouts(request.capture.timeout),
                      stop);
  const Subject& subject = judged.example.value();
  // After a crash there is nothing to compare.
  const bool has_results = subject.launch && subject.launch->results;
  const std::string heading =
      fmt::format("Captured by clproof diagnose: {} of {}",
                  subject.launch ? fmt::format("launch {}", judged.counts.launch) : "a build",
                  printable(request.capture.command.at(0)));
  const std::filesystem::path folder = path.parent_path();
  if (std::error_code ignored; is_as_captured(folder)) remove_all(folder, ignored);
  const Reply reply =
      worker.call(WriteLaunchJob{{subject, has_results ? judged.witness : std::nullopt},
                                 path,
                                 heading,
                                 reads_unset_memory(judged.result),
                                 judged.passed_unoptimised});
  if (!reply.result)
    throw OutputError(
        fmt::format("{} has no kernel file: {}", judged.result.name, reply.fault.detail));
  write_file(folder / listing_name, listing_of(folder));
}

FailureGroup reproduce(const JudgedKernel& judged, const DescribedDevice& device,
                       const DiagnoseRequest& request, const std::stop_token& stop) {
  FailureGroup group{.members = {0}};
  if (!is_drivers_fault(judged.result)) return group;
  RunSettings settings = request.settings;
  settings.timeout = request.capture.timeout;
  LaunchWorker worker(settings.worker_command, worker_timeouts(settings.timeout), stop);
  const bool has_results = judged.result.status == ResultStatus::fail;
  const Subject reduced = FaultReducer(judged, worker).reduce();
  // A stop has ended the reduction, and these few steps keep what it had.
  const std::stop_token later_stop = stop.stop_requested() ? std::stop_token() : stop;
  LaunchWorker planner(settings.worker_command, worker_timeouts(settings.timeout), later_stop);
  for (const Subject& subject : {reduced, judged.example.value()}) {
    const Reply plan =
        planner.call(PlanLaunchJob{subject, has_results ? judged.witness : std::nullopt});
    if (!plan.result) continue;
    CheckResults run(device, {{.name = judged.result.name}});
    CaseWorker runner(device, settings, later_stop);
    runner.muted = true;
    run.results = {runner.run(*plan.result)};
    if (!is_failure(run.results[0].status)) continue;
    group.shrunk = std::make_shared<ShrunkCase>(ShrunkCase{*plan.result});
    diagnose(std::array{&group}, run, settings, request.evidence / "reproducers", {.stop = stop});
    if (group.reproducer) break;
  }
  group.shrunk = nullptr;
  return group;
}

}  // namespace clproof::kernels

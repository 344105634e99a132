#include "soaking/soak_command.hpp"

#include <clproof/error.hpp>
#include "common/process.hpp"
#include "core/base/file_identity.hpp"
#include "core/base/text.hpp"
#include "report/printers/soak.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof::soak {
namespace {

using Text = const std::string&;

// Parses a percentage, such as "90%" or "90".
double parse_percentage(std::string_view text) {
  if (text.ends_with('%')) text.remove_suffix(1);
  const double percent = real_number(trim(text));
  if (percent < 1 || percent > 100) throw InputError("it must be from 1% to 100%");
  return percent / 100;
}

}  // namespace

void SoakCommand::declare(Arguments& arguments) {
  arguments.repeated("LOAD", "", "Run only these: fp32, fp64, integer, local-memory, memory",
                     [this](Text text) { patterns_.push_back(text); });
  arguments.option(
      "--duration", "SECONDS", "How long to soak, after setting up", [this](Text text) {
        request_.duration = positive_number(text);
        if (request_.duration > SoakRequest::max_duration)
          throw InputError(fmt::format("it must be at most {:.0f}", SoakRequest::max_duration));
      });
  arguments.option(
      "--memory", "AMOUNT",
      "How much to test, such as 50% or 4G (95% of a card's; 512M of the host's)",
      [this](Text text) {
        const bool share = text.ends_with('%');
        request_.memory_fraction = share ? std::optional(parse_percentage(text)) : std::nullopt;
        request_.memory_bytes =
            share ? std::nullopt : std::optional(size_in_bytes(text, "a share such as 50%, or "));
      });
  arguments.option("--seed", "N", "The seed of the inputs (a new one for each run)",
                   [this](Text text) { request_.seed = whole_number(text, 0, UINT64_MAX); });
  arguments.option("--expect-devices", "N", "Fail a host that has another number of devices",
                   [this](Text text) { request_.expected_devices = whole_number32(text, 1); });
  arguments.input("--baseline", "Fail a device that is slow beside this output of --json",
                  [this](Text text) { request_.baseline = read_baseline(text); });
  arguments.option("--floor", "PERCENT", "The share of the baseline's rates that passes (90%)",
                   [this](Text text) { request_.floor = parse_percentage(text); });
  arguments.needs("--floor", "--baseline");
  arguments.output("--junit", "Write the results as JUnit XML", junit_format,
                   [this](Text text) { junit_path_ = text; });
  arguments.output("--prometheus", "Keep metrics here, for node_exporter",
                   {"a file of metrics", "# HELP clproof_*", ".prom"},
                   [this](Text text) { metrics_path_ = text; });
}

bool SoakCommand::takes_stdout() const {
  return is_stdout(junit_path_) || is_stdout(metrics_path_);
}

void SoakCommand::prepare(const DeviceFlags& flags, double timeout) {
  if (request_.duration == 0)
    throw InputError(
        "say how long with --duration SECONDS: 10 before a job, or 3600 for a new card");
  request_.loads = select_loads(patterns_);
  request_.worker_command = worker_command();
  request_.flags = flags.build.flags;
  request_.use_cache = !flags.build.cache_directory.empty();
  request_.timeout = timeout;
  quiet_ = flags.quiet;
  if (!junit_path_.empty()) junit_.emplace(junit_path_);
  // A pipe gets only the final metrics.
  if (!metrics_path_.empty() && !metrics_.emplace(metrics_path_).is_direct())
    request_.on_update = [this](const SoakResults& results) { update_metrics(results); };
}

// A disk that is full for a while must not end the soak. The last write says if it still is.
void SoakCommand::update_metrics(const SoakResults& results) {
  constexpr double seconds_between_writes = 10;
  if (since_metrics_.seconds() < seconds_between_writes) return;
  since_metrics_.reset();
  try {
    GuardedFile file(metrics_path_);
    file.write(report::prometheus_text(results, false));
    file.commit();
  } catch (const OutputError& error) {
    if (!quiet_) warn(error.what());
  }
}

// One output that fails must cost neither the others nor a bad card's exit code. The files come
// first, because Ctrl-C also ends whatever reads standard output.
Exit SoakCommand::finish(const SoakResults& results, Report& report) {
  bool all_written = true;
  if (metrics_) all_written &= metrics_->try_to_commit(report::prometheus_text(results, true));
  if (junit_) all_written &= junit_->try_to_commit(report::junit_of(results));
  report::add_json(report.json, results);
  all_written &= try_to_write([&] {
    report.print(report::soak_text(results, quiet_));
    report.finish();
  });
  const Exit code = exit_for(results.tally().conclusion());
  return code == Exit::done && !all_written ? Exit::bad_input : code;
}

}  // namespace clproof::soak

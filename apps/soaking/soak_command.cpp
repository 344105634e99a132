#include "common/soak_command.hpp"

#include <clproof/error.hpp>
#include "common/console.hpp"
#include "common/signals.hpp"
#include "common/soak_summary.hpp"
#include "core/base/file_identity.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <random>

namespace clproof {
namespace {

using Text = const std::string&;

constexpr double default_floor = 0.9;
constexpr double longest_soak = 1e7;
constexpr double seconds_between_metrics = 10;

// From "90%" or "90".
double fraction_in(std::string_view text) {
  if (text.ends_with('%')) text.remove_suffix(1);
  const double percent = real_number(trim(text));
  if (percent < 1 || percent > 100) throw InputError("it must be from 1% to 100%");
  return percent / 100;
}

// From such as "512M", "4G" or "1.5 GiB".
std::uint64_t bytes_in(const std::string& text) {
  const std::size_t unit = std::min(text.find_first_not_of("0123456789."), text.size());
  const std::optional<double> number = parse_number<double>(text.substr(0, unit));
  const std::string suffix = lower_case(trim(text.substr(unit)));
  for (const auto& [prefix, bytes] : {std::pair{"m", 0x1p20}, {"g", 0x1p30}}) {
    for (const char* ending : {"", "b", "ib"}) {
      if (suffix != std::string(prefix) + ending || !number) continue;
      if (*number * bytes < 0x1p20 || *number * bytes > 0x1p50) break;
      return static_cast<std::uint64_t>(*number * bytes);
    }
  }
  throw InputError(quote(text) + " is not a share such as 50%, or a size from 1M such as 4G");
}

}  // namespace

void SoakCommand::declare(Arguments& arguments) {
  arguments.repeated("LOAD", "", "Run only these: fp32, fp64, integer, local-memory, memory",
                     [this](Text text) { patterns_.push_back(text); });
  arguments.option("--duration", "SECONDS", "How long to soak, after setting up",
                   [this](Text text) {
                     settings_.duration = positive_number(text);
                     if (settings_.duration > longest_soak)
                       throw InputError(fmt::format("it must be at most {:.0f}", longest_soak));
                   });
  arguments.option(
      "--memory", "AMOUNT", "To cover, such as 50% or 4G (95% of a card's; 512M of the host's)",
      [this](Text text) {
        const bool share = text.ends_with('%');
        settings_.memory_fraction = share ? std::optional(fraction_in(text)) : std::nullopt;
        settings_.memory_bytes = share ? std::nullopt : std::optional(bytes_in(text));
      });
  arguments.option("--seed", "N", "Of the inputs (a new one for each run)",
                   [this](Text text) { seed_ = whole_number(text, 0, UINT64_MAX); });
  arguments.option("--expect-devices", "N", "Fail a host that has another number of devices",
                   [this](Text text) { expected_devices_ = whole_number32(text, 1); });
  arguments.input("--baseline", "Fail a device that is slow beside this output of --json",
                  [this](Text text) { baseline_.emplace(text); });
  arguments.option("--floor", "PERCENT", "Of the baseline's rates, the least that passes (90%)",
                   [this](Text text) { floor_ = fraction_in(text); });
  arguments.output("--junit", "Write the results as JUnit XML", junit_format,
                   [this](Text text) { junit_path_ = text; });
  arguments.output("--prometheus", "Keep metrics here, for node_exporter",
                   {"a file of metrics", "# HELP clproof_*", ".prom"},
                   [this](Text text) { prometheus_path_ = text; });
}

void SoakCommand::prepare(const DeviceFlags& flags, double timeout) {
  if (settings_.duration == 0)
    throw InputError(
        "say how long with --duration SECONDS: 10 before a job, or 3600 for a new card");
  if (floor_ && !baseline_) throw InputError("--floor needs a --baseline to be a share of");
  settings_.loads = select_loads(patterns_);
  settings_.seed = seed_.value_or(std::random_device()());
  settings_.flags = flags.build.flags;
  settings_.use_cache = !flags.build.cache_directory.empty();
  settings_.timeout = timeout;
  quiet_ = flags.quiet;
  if (!junit_path_.empty()) junit_.emplace(junit_path_);
  if (!prometheus_path_.empty()) prometheus_.emplace(prometheus_path_);
}

bool SoakCommand::takes_stdout() const {
  return is_stdout(junit_path_) || is_stdout(prometheus_path_);
}

void SoakCommand::add_host(const std::string& host, std::size_t devices) {
  outcome_.hosts.push_back({host, devices, expected_devices_});
}

void SoakCommand::add_device(DeviceWorker& worker, const DeviceInfo& device,
                             std::optional<int> rank) {
  workers_.push_back(&worker);
  outcome_.records.push_back({device, rank});
}

void SoakCommand::run(const std::stop_token& stop) {
  std::deque<DeviceSoak> soaks;
  for (SoakRecord& record : outcome_.records)
    soaks.emplace_back(*workers_[soaks.size()], record, settings_);
  ProgressLine progress("Soaking", quiet_, true);
  std::size_t errors = 0;
  const auto announce = [&](const SoakRecord& record, const std::string& line) {
    progress.set_detail(count_of(++errors, "error"));
    if (!quiet_) warn(record.label() + ": " + line);
  };
  progress.set_detail("no errors");
  for (Stopwatch since_metrics; !stop.stop_requested(); doze()) {
    bool going = false;
    double fraction = 1;
    for (DeviceSoak& soak : soaks) {
      going |= soak.advance(announce);
      fraction = std::min(fraction, soak.fraction_done());
    }
    if (!going) return;
    constexpr std::uint64_t whole = 1'000'000;
    progress.update(static_cast<std::uint64_t>(fraction * whole), whole);
    // A pipe gets only the last.
    if (prometheus_ && !prometheus_->is_direct() &&
        since_metrics.seconds() > seconds_between_metrics) {
      write_prometheus();
      since_metrics.reset();
    }
  }
  outcome_.interrupted = true;
}

// A disk that is full for a while must not end the soak. The last write says if it still is.
void SoakCommand::write_prometheus() {
  try {
    GuardedFile file(prometheus_path_);
    file.write(prometheus_text(outcome_));
    file.commit();
  } catch (const OutputError& error) {
    if (!quiet_) warn(error.what());
  }
}

Exit SoakCommand::conclude(Report& report) {
  outcome_.running = false;
  for (SoakRecord& record : outcome_.records) {
    if (baseline_) baseline_->set_floors(record, floor_.value_or(default_floor));
    if (std::none_of(record.loads.begin(), record.loads.end(),
                     [](const LoadRecord& load) { return load.skip_reason.empty(); }))
      add_absence(Fault::Kind::unavailable, record.label() + " can run none of the chosen loads");
  }
  compare_with_peers(outcome_.records);
  report.json["seed"] = settings_.seed;
  report.json["duration"] = settings_.duration;
  Exit code = exit_of(outcome_);
  // One output that fails must cost neither the others nor a bad card's exit code. The files come
  // first, because Ctrl-C also ends whatever reads standard output.
  const auto attempt = [&code](const auto& write) {
    if (!try_to_write(write) && code == Exit::done) code = Exit::bad_input;
  };
  const auto commit = [&](std::optional<GuardedFile>& file, const std::string& text) {
    attempt([&] {
      file->write(text);
      file->commit();
    });
  };
  if (prometheus_) commit(prometheus_, prometheus_text(outcome_));
  if (junit_) commit(junit_, junit_xml("soak", junit_suites(outcome_)));
  attempt([&] {
    if (baseline_ && outcome_.passed()) {
      report.info(fmt::format("Every load reached {:g}% of its baseline rate.\n",
                              100 * floor_.value_or(default_floor)));
    }
    summarise_soak(outcome_, report);
    report.finish();
  });
  return code;
}

}  // namespace clproof

#include <clproof/error.hpp>
#include <clproof/table.hpp>
#include "commands.hpp"
#include "common/console.hpp"
#include "common/measurements.hpp"
#include "core/base/input_file.hpp"
#include "core/base/patterns.hpp"
#include "core/base/text.hpp"
#include "core/formats/json_text.hpp"
#include "harness/bench/isolated.hpp"
#include "harness/measure/units.hpp"
#include "kernel_flags.hpp"
#include "kernels/timing.hpp"
#include "report/products.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace clproof {
namespace {

// What an earlier `bench --json` measured.
struct Baseline {
  struct Entry {
    double rate;
    double spread;
  };

  explicit Baseline(const std::string& path) {
    const auto refuse = [&](const std::string& cause) {
      return InputError(quote(path) + ' ' + cause);
    };
    try {
      const Json json = Json::parse(shallow_json(read_text_file(path, 16)));
      if (json.at("version") != 1) throw refuse("is from a later clproof; upgrade to read it");
      scale = json.at("scale");
      for (const Json& device : json.at("devices")) devices.push_back(device.at("name"));
      for (const Json& entry : json.at("benchmarks")) {
        if (entry.at("status") != "pass") continue;
        const Entry old{entry.at("per_second"), entry.at("spread")};
        if (!(old.rate > 0 && old.spread >= 0))
          throw refuse("has a rate or spread that is not possible");
        entries[{entry.at("device"), entry.at("name")}] = old;
      }
    } catch (const Json::exception& error) {
      throw refuse("is not the output of 'clproof bench --json': " + quote(error.what()));
    }
  }

  bool has_any_of(const std::set<std::string>& names) const {
    return std::any_of(entries.begin(), entries.end(),
                       [&](const auto& entry) { return names.contains(entry.first.second); });
  }

  double scale = 1;
  std::vector<std::string> devices;
  std::map<std::pair<std::size_t, std::string>, Entry> entries;
};

// Lines on a user's kernel: how it was verified, and where it stands on the roofline.
std::string describe_kernel(const Measurement& measurement, Json& json) {
  if (measurement.outcome != Measurement::Outcome::measured) return "";
  std::string lines;
  const auto add_line = [&](const std::string& text) {
    lines += fmt::format("{}: {}\n", measurement.name, printable(text));
  };
  if (!measurement.detail.empty()) add_line(json["detail"] = measurement.detail);
  const RooflineCost& cost = measurement.cost;
  const double bytes = measurement.rate * (cost.read_bytes + cost.written_bytes);
  const double flops = measurement.rate * cost.instructions;
  if (bytes > 0) json["bytes_per_second"] = bytes;
  if (flops > 0) json["flops_per_second"] = flops;
  if (bytes > 0 && flops > 0) {
    json["flops_per_byte"] = flops / bytes;
    add_line(fmt::format("{} and {}. At {:.3g} FLOP per byte, its limit on the roofline is {}",
                         format_rate(flops, "FLOP"), format_rate(bytes, "B"), flops / bytes,
                         measurement.ceiling));
  }
  if (measurement.share > 1 + measurement.samples.spread) {
    add_line(measurement.ceiling == "memory" ? "it beats the memory, so its data may fit in a "
                                               "cache; try --cold-cache, and check 'bytes'"
                                             : "it beats its ceiling; check 'flops'");
  }
  return lines;
}

class BenchCommand {
 public:
  explicit BenchCommand(Arguments& arguments) {
    arguments.repeated(
        "PATTERN", "",
        "Run only those that match, such as 'pricing/*'; or a kernel file, or a folder of them",
        [this](const std::string& text) { patterns_.push_back(text); });
    arguments.flag("--list", "Name the benchmarks, and run none", list_);
    arguments.input("--compare", "Say what changed since this output of --json",
                    [this](const std::string& text) { baseline_.emplace(text); });
    declare_scale(arguments, scale_);
    declare_timeout(arguments, timeout_);
    kernel_flags_.declare(arguments, true);
    flags_.declare(arguments, {.no_cache = true, .no_tuning = true});
  }

  Exit run() {
    const std::vector<ChosenKernel> kernels =
        kernel_flags_.take_files(patterns_, flags_.build.flags);
    std::vector<Benchmark> benchmarks;
    if (kernels.empty() || !patterns_.empty())
      benchmarks = select_benchmarks(all_products().benchmarks, patterns_);
    Report report("bench", flags_);
    if (list_) {
      for (const auto& names : {names_of(benchmarks), names_of(kernels)}) {
        for (const std::string& name : names) {
          report.print(name + '\n');
          report.json["benchmarks"].push_back({{"name", name}});
        }
      }
      return report.finish();
    }
    asked_ = matching(patterns_, names_of(benchmarks), "benchmark", "--list names them");
    for (const ChosenKernel& kernel : kernels) asked_.insert(kernel.name);
    if (baseline_ && !baseline_->has_any_of(asked_))
      throw InputError("--compare: the earlier run measured none of the chosen benchmarks");
    report.json["scale"] = scale_;
    if (baseline_ && baseline_->scale != scale_) warn("the earlier run had another --scale");
    for (const Device& device : flags_.devices_in_turn()) {
      report.add_tested_device(device);
      const std::vector<Measurement> own =
          measure_kernels(kernels, device, worker_command(), flags_.build.flags, timeout_);
      IsolatedBenchmarks isolated(worker_command(), device, flags_.build, scale_, timeout_);
      auto measurements = isolated.run(with_ceilings(all_products().benchmarks, benchmarks, own),
                                       ProgressLine("Measuring", flags_.quiet).control());
      measurements.insert(measurements.end(), own.begin(), own.end());
      find_shares(measurements);
      if (!isolated.trusts_event_times()) {
        report.json["devices"].back()["event_times_wrong"] = true;
        warn(
            "the driver's event times disagree with the host's clock, so launches were timed by "
            "the host");
      }
      summarise(measurements, device.info(), report);
    }
    const Exit code = exit_for_results(any_wrong_, any_verified_);
    if (code == Exit::done) report.print("Passed! Every result was verified.\n");
    if (code == Exit::unavailable)
      report.print("Not verified: every chosen benchmark was skipped.\n");
    report.json["passed"] = code == Exit::done;
    return report.finish(code);
  }

 private:
  std::string compare(const Measurement& now, std::size_t device, Json& json) const {
    const auto old = baseline_->entries.find({device, now.name});
    if (old == baseline_->entries.end()) return "new";
    const Change change =
        change_of(old->second.rate, old->second.spread, now.rate, now.samples.spread);
    json["change"] = name_of(change);
    json["ratio"] = now.rate / old->second.rate;
    return fmt::format("{} ({:.2f}x)", name_of(change), now.rate / old->second.rate);
  }

  void summarise(const std::vector<Measurement>& measurements, const DeviceInfo& device,
                 Report& report) {
    const std::size_t number = report.json["devices"].size() - 1;
    if (baseline_ && number < baseline_->devices.size() &&
        baseline_->devices[number] != device.name) {
      warn("the earlier run was on " + quote(baseline_->devices[number]));
    }
    std::vector<std::string> header = measurement_header();
    if (baseline_) header.emplace_back("Change");
    Table table(header);
    std::string notes;
    for (const Measurement& measurement : measurements) {
      Json json = json_of(measurement);
      json["device"] = number;
      if (measurement.outcome == Measurement::Outcome::measured) {
        std::vector<std::string> row = measurement_row(measurement);
        if (baseline_) row.push_back(compare(measurement, number, json));
        table.add_row(row);
        any_verified_ |= asked_.contains(measurement.name);
      } else {
        const bool wrong = measurement.outcome == Measurement::Outcome::wrong;
        any_wrong_ |= wrong;
        notes += fmt::format("{} {}: {}\n", wrong ? "Failed" : "Skipped", measurement.name,
                             printable(measurement.detail));
      }
      if (measurement.name.starts_with(kernel_prefix)) {
        notes += describe_kernel(measurement, json);
      } else if (measurement.share > 1 + measurement.samples.spread) {
        notes += fmt::format("{} passes its ceiling, so {} was measured too low\n",
                             measurement.name, measurement.ceiling);
      }
      report.json["benchmarks"].push_back(json);
    }
    report.print(table.text() + notes);
  }

  DeviceFlags flags_;
  KernelFlags kernel_flags_;
  std::vector<std::string> patterns_;
  /// Without the ceilings that are measured only for their sake.
  std::set<std::string> asked_;
  std::optional<Baseline> baseline_;
  double scale_ = 1;
  double timeout_ = default_benchmark_timeout;
  bool list_ = false;
  bool any_wrong_ = false;
  bool any_verified_ = false;
};

}  // namespace

Action bench_command(Arguments& arguments) { return action_of<BenchCommand>(arguments); }

}  // namespace clproof

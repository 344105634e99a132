#include "harness/bench/bench.hpp"

#include <clproof/error.hpp>
#include "commands.hpp"
#include "common/console.hpp"
#include "common/process.hpp"
#include "common/report.hpp"
#include "core/base/text.hpp"
#include "kernel_flags.hpp"
#include "kernels/catalogue.hpp"
#include "report/printers/json.hpp"
#include "report/printers/text.hpp"
#include "report/products.hpp"

namespace clproof {
namespace {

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
    declare_scale(arguments, request_.scale);
    declare_timeout(arguments, request_.timeout);
    kernel_flags_.declare(arguments, true);
    flags_.declare(arguments, {.no_cache = true, .no_tuning = true});
  }

  Exit run() {
    const std::vector<kernels::ChosenKernel> kernels =
        kernel_flags_.take_files(patterns_, flags_.build.flags);
    request_.peaks = report::all_products().benchmarks;
    request_.benchmarks =
        select_benchmarks(request_.peaks, patterns_, transformed(kernels, kernels::benchmark_of));
    request_.worker_command = worker_command();
    request_.build = flags_.build;
    Report report("bench", flags_);
    if (list_) return list(report);
    if (baseline_ && !baseline_->has_any_of(request_.benchmarks))
      throw InputError("--compare: the earlier run measured none of the chosen benchmarks");
    if (baseline_ && baseline_->scale != request_.scale)
      warn("the earlier run had another --scale");
    report.json["scale"] = request_.scale;

    Tally tally;
    const std::vector<Device> devices = flags_.devices_in_turn();
    for (std::size_t index = 0; index < devices.size(); ++index) {
      report.add_tested_device(devices[index]);
      const BenchResults run =
          bench(request_, devices[index], ConsoleObserver({}, flags_.quiet, false));
      if (run.event_times_wrong)
        warn(
            "the driver's event times disagree with the host's clock, so launches were timed by "
            "the host");
      const EarlierRates* earlier = earlier_rates(index, devices[index].info());
      report::add_json(report.json, run, earlier);
      report.print(report::bench_text(run, earlier));
      tally += run.tally();
    }
    const Exit code = exit_for(tally.conclusion());
    if (code == Exit::done) report.print("Passed! Every result was verified.\n");
    if (code == Exit::unavailable)
      report.print("Not verified: every chosen benchmark was skipped.\n");
    report.json["passed"] = code == Exit::done;
    return report.finish(code);
  }

 private:
  Exit list(Report& report) const {
    for (const Benchmark& benchmark : request_.benchmarks) {
      report.print(benchmark.name + '\n');
      report.json["benchmarks"].push_back({{"name", benchmark.name}});
    }
    return report.finish();
  }

  // Null without --compare.
  const EarlierRates* earlier_rates(std::size_t index, const DeviceInfo& device) {
    if (!baseline_) return nullptr;
    std::vector<EarlierRates>& devices = baseline_->devices;
    if (index == devices.size()) devices.push_back({device.name});
    if (devices[index].device != device.name)
      warn("the earlier run was on " + quote(devices[index].device));
    return &devices[index];
  }

  DeviceFlags flags_;
  KernelFlags kernel_flags_;
  std::vector<std::string> patterns_;
  BenchRequest request_;
  std::optional<BenchBaseline> baseline_;
  bool list_ = false;
};

}  // namespace

Action bench_command(Arguments& arguments) { return action_of<BenchCommand>(arguments); }

}  // namespace clproof

#include "harness/bench/isolated.hpp"

#include <clproof/error.hpp>
#include "core/base/patterns.hpp"
#include "core/base/temporary_folder.hpp"
#include "core/runtime/event_clock.hpp"
#include "harness/bench/measurement_json.hpp"
#include "harness/workers/server.hpp"

#include <algorithm>

namespace clproof {
namespace {

struct MeasureJob {
  static constexpr const char* name = "measure";
  using Result = Measurement;

  BenchmarkTarget target;
  std::string benchmark;
};

struct ClockJob {
  static constexpr const char* name = "test clock";
  using Result = bool;

  DeviceAddress device;
};

struct AssessJob {
  static constexpr const char* name = "assess";
  using Result = Candidate;

  BenchmarkTarget target;
  std::string workload;
};

struct SpeedUpJob {
  static constexpr const char* name = "speed-up";
  using Result = double;

  BenchmarkTarget target;
  std::string workload;
  std::string tuning_directory;
};

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BenchmarkTarget, device, flags, cache_directory,
                                   tuning_directory, scale)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Candidate, seconds, rejection)

namespace {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MeasureJob, target, benchmark)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ClockJob, device)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AssessJob, target, workload)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SpeedUpJob, target, workload, tuning_directory)

}  // namespace

IsolatedBenchmarks::IsolatedBenchmarks(std::vector<std::string> command, const Device& device,
                                       const BuildOptions& build, double scale, double timeout)
    : worker_(std::move(command)),
      device_(device),
      target_{DeviceAddress::of(device), build.flags, build.cache_directory, build.tuning_directory,
              scale},
      timeouts_{timeout, timeout} {}

template <class Job>
Reply<Job> IsolatedBenchmarks::call(const Job& job) {
  Reply<Job> reply = worker_.call(job, timeouts_);
  if (!reply.result) require_device_fault(reply.fault);
  return reply;
}

std::vector<Measurement> IsolatedBenchmarks::run(const std::vector<Benchmark>& benchmarks,
                                                 const Control& control) {
  const auto measure_one = [&](const Benchmark& benchmark) -> Measurement {
    const Reply reply = call(MeasureJob{target_, benchmark.name});
    if (reply.result) return *reply.result;
    if (reply.fault.kind == Fault::Kind::unavailable) throw UnavailableError(reply.fault.detail);
    if (reply.fault.kind == Fault::Kind::build_error && !target_.flags.empty()) {
      throw InputError("check the --flags file: " + reply.fault.detail);
    }
    return {benchmark.name, benchmark.unit, benchmark.cost, Measurement::Outcome::wrong,
            reply.fault.detail};
  };
  return run_benchmarks(benchmarks, device_, measure_one, control);
}

bool IsolatedBenchmarks::trusts_event_times() {
  return call(ClockJob{target_.device}).result.value_or(true);
}

// Candidates reach the workloads as stored tunings do, so what is timed is what will run.
CandidateTimer IsolatedBenchmarks::timer_for(const Tunable& tunable) {
  const auto folder = std::make_shared<TemporaryFolder>();
  const auto target_with = [this, &tunable, folder](const Settings& settings) {
    store_settings(folder->path(), device_.info(), tunable.name, settings);
    BenchmarkTarget target = target_;
    target.tuning_directory = folder->path();
    return target;
  };
  CandidateTimer timer;
  timer.assess = [this, &tunable, target_with](const Settings& settings) {
    const Reply reply = call(AssessJob{target_with(settings), tunable.name});
    return reply.result.value_or(Candidate{.rejection = reply.fault.detail});
  };
  timer.speed_up = [this, &tunable, target_with](const Settings& settings) {
    BenchmarkTarget defaults = target_;
    defaults.tuning_directory.clear();
    return call(SpeedUpJob{defaults, tunable.name, target_with(settings).tuning_directory})
        .result.value_or(0);
  };
  return timer;
}

void serve_benchmarks(Server& server, const Catalogue& catalogue) {
  // Kept between jobs, for the counts that it has confirmed.
  const auto kept = std::make_shared<std::optional<BenchmarkContext>>();
  const auto context_for = [&server, kept](const BenchmarkTarget& target) -> BenchmarkContext& {
    BenchmarkContext& bench =
        *kept ? **kept : kept->emplace(BenchmarkContext{server.context(target.device)});
    bench.build = {.flags = target.flags,
                   .cache_directory = target.cache_directory,
                   .tuning_directory = target.tuning_directory,
                   .check_arguments = false};
    bench.scale = target.scale;
    bench.heartbeat = server.occasional_heartbeat();
    return bench;
  };
  server.handle<MeasureJob>([=, &catalogue](const MeasureJob& job) {
    return measure(item_named(catalogue.benchmarks, job.benchmark), context_for(job.target));
  });
  server.handle<ClockJob>(
      [&server](const ClockJob& job) { return event_clock_is_sound(server.context(job.device)); });
  server.handle<AssessJob>([=, &catalogue](const AssessJob& job) {
    BenchmarkContext& bench = context_for(job.target);
    return assess(item_named(catalogue.tunables_for(bench.device()), job.workload), bench);
  });
  server.handle<SpeedUpJob>([=, &catalogue](const SpeedUpJob& job) {
    BenchmarkContext& bench = context_for(job.target);
    return speed_up_with(job.tuning_directory,
                         item_named(catalogue.tunables_for(bench.device()), job.workload), bench);
  });
}

}  // namespace clproof

#include "harness/check/worker.hpp"
#include "harness/check/runner.hpp"
#include "harness/workers/server.hpp"
#include "kernels/kernel_run.hpp"
#include "kernels/tuning/jobs.hpp"
#include "kernels/tuning/tuner.hpp"

#include <algorithm>

namespace clproof {
namespace {

// A short kernel's first runs pay for waking the device, so they decide nothing.
constexpr double least_timing_seconds = 0.003;
constexpr double timing_seconds = 0.03;
constexpr std::size_t most_timed_runs = 200;
// Noise seldom makes one run this many times slower, or two runs that many.
constexpr double beyond_one_run = 2.5;
constexpr double beyond_two_runs = 1.3;

class TuneHandler {
 public:
  explicit TuneHandler(Server& server) : server_(server) {}

  Verified verify(const VerifyCandidateJob& job) {
    try {
      KernelRun& run = run_for(job.target);
      BuiltKernel built =
          kept_.contains(job.macros) ? kept_.at(job.macros).built : run.build(job.macros);
      const PlanResult result = run.verify(built, job.thorough);
      Verified verified{{job.macros, result.passed() ? "pass" : "fail",
                         result.passed() ? result.remark : result.verdict.worst}};
      verified.buffer_bytes = built.bytes();
      verified.strayed = !result.passed() && result.location.symptom == Symptom::stray_write;
      if (result.passed()) kept_[job.macros].built = built;
      return verified;
    } catch (const UnusableFile& error) {
      return {.refusal = error.what(), .ends_search = true};
    } catch (const InvalidCandidate& error) {
      return {.candidate = {job.macros, "invalid", error.reason}, .refusal = error.what()};
    } catch (const OpenClError& error) {
      // A refusal leaves the process sound, and a new one would take longer than the build did.
      if (error.code() != CL_BUILD_PROGRAM_FAILURE || server_.is_in_stage()) throw;
      return {{job.macros, "fail", error.what()}};
    }
  }

  std::vector<double> time(const TimeCandidateJob& job) {
    KernelRun& run = run_for(job.target);
    if (!kept_.contains(job.macros)) {
      // Another candidate ended the process that built it.
      kept_[job.macros] = {run.build(job.macros)};
      server_.heartbeat(Phase::launch);
      run.time(kept_.at(job.macros).built);
    }
    Kept& kept = kept_.at(job.macros);
    server_.heartbeat(Phase::launch);
    const std::function<void()> heartbeat = server_.occasional_heartbeat();
    std::vector<double> seconds;
    for (const Stopwatch spent; !is_enough(seconds, spent.seconds(), job); heartbeat())
      seconds.push_back(run.time(kept.built));
    kept.seconds = summarise_samples(seconds).median;
    drop_slowest();
    return seconds;
  }

 private:
  struct Kept {
    BuiltKernel built;
    /// 0 until it is timed.
    double seconds = 0;
  };

  static bool is_enough(const std::vector<double>& seconds, double spent,
                        const TimeCandidateJob& job) {
    if (seconds.size() >= most_timed_runs) return true;
    if (seconds.empty() || spent < least_timing_seconds) return false;
    const double margin = seconds.size() == 1 ? beyond_one_run : beyond_two_runs;
    if (job.seconds_to_beat > 0 &&
        *std::min_element(seconds.begin(), seconds.end()) > margin * job.seconds_to_beat)
      return true;
    return seconds.size() >= job.fewest_runs && spent >= timing_seconds;
  }

  KernelRun& run_for(const TuneTarget& target) {
    if (run_ && target == target_) return *run_;
    kept_.clear();
    run_.reset();
    target_ = target;
    TestContext::Watcher watcher = watcher_for(server_);
    // Every candidate has a first launch, so a hang there cannot have a build's long timeout.
    watcher.phase = [this](Phase phase) {
      server_.heartbeat(phase == Phase::first_launch && !server_.is_in_stage() ? Phase::launch
                                                                               : phase);
    };
    context_.emplace(server_.context(target.device), target.flags, default_check_seed, watcher);
    return run_.emplace(target.request, *context_, target.shared_folder);
  }

  void drop_slowest() {
    const auto timed = std::count_if(kept_.begin(), kept_.end(),
                                     [](const auto& each) { return each.second.seconds > 0; });
    if (static_cast<std::size_t>(timed) <= most_finalists + 1) return;
    kept_.erase(std::max_element(kept_.begin(), kept_.end(), [](const auto& a, const auto& b) {
      return a.second.seconds < b.second.seconds;
    }));
  }

  Server& server_;
  TuneTarget target_;
  std::optional<TestContext> context_;
  std::optional<KernelRun> run_;
  std::map<Macros, Kept> kept_;
};

}  // namespace

void serve_kernel_tuning(Server& server) {
  const auto handler = std::make_shared<TuneHandler>(server);
  server.handle<VerifyCandidateJob>(
      [handler](const VerifyCandidateJob& job) { return handler->verify(job); });
  server.handle<TimeCandidateJob>(
      [handler](const TimeCandidateJob& job) { return handler->time(job); });
}

}  // namespace clproof

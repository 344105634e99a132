#include "core/base/patterns.hpp"
#include "harness/catalogue.hpp"
#include "harness/measure/sampling.hpp"
#include "harness/tune/jobs.hpp"
#include "harness/workers/server.hpp"

#include <algorithm>
#include <utility>

namespace clproof {
namespace {

// A short kernel's first runs pay for waking the device, so they decide nothing.
constexpr double min_timing_seconds = 0.003;
constexpr double timing_seconds = 0.03;
constexpr std::size_t max_timed_runs = 200;
// Noise seldom makes one run this many times slower, or two runs that many.
constexpr double beyond_one_run = 2.5;
constexpr double beyond_two_runs = 1.3;

class TuneHandler {
 public:
  TuneHandler(Server& server, const Catalogue& catalogue)
      : server_(server), catalogue_(catalogue) {}

  Verified verify(const VerifyCandidateJob& job) {
    try {
      aim_at(job.target);
      const BuiltCandidate built =
          kept_.contains(job.macros) ? kept_.at(job.macros).built : build(job.macros);
      const Verification verification = built.verify(job.thorough);
      if (verification.passed) kept_[job.macros].built = built;
      return {verification.passed ? ResultStatus::pass : ResultStatus::fail, verification};
    } catch (const UnusableKernel& error) {
      return {.refusal = error.what(), .ends_search = true};
    } catch (const InvalidCandidate& error) {
      return {ResultStatus::invalid, Verification{.detail = error.reason}, error.what()};
    } catch (const OpenClError& error) {
      // A refusal leaves the process sound, and a new one would take longer than the build did.
      if (error.code() != CL_BUILD_PROGRAM_FAILURE || server_.is_in_stage()) throw;
      return {ResultStatus::fail, Verification{.detail = error.what()}};
    }
  }

  std::vector<double> time(const TimeCandidateJob& job) {
    aim_at(job.target);
    if (!kept_.contains(job.macros)) {
      // It was dropped, or another candidate ended the process that built it.
      const BuiltCandidate built = build(job.macros);
      server_.heartbeat(Phase::launch);
      built.time();
      kept_[job.macros].built = built;
    }
    Kept& kept = kept_.at(job.macros);
    server_.heartbeat(Phase::launch);
    const std::function<void()> heartbeat = server_.occasional_heartbeat();
    std::vector<double> seconds;
    for (const Stopwatch spent; !is_enough(seconds, spent.seconds(), job); heartbeat())
      seconds.push_back(kept.built.time());
    kept.seconds = summarise_samples(seconds).median;
    return seconds;
  }

  Sanitization sanitize(const SanitizeCandidateJob& job) {
    aim_at(job.target);
    return (kept_.contains(job.macros) ? kept_.at(job.macros).built : build(job.macros)).sanitize();
  }

 private:
  struct Kept {
    BuiltCandidate built;
    /// 0 until it is timed.
    double seconds = 0;
  };

  static bool is_enough(const std::vector<double>& seconds, double spent,
                        const TimeCandidateJob& job) {
    if (seconds.size() >= max_timed_runs) return true;
    if (seconds.empty() || spent < min_timing_seconds) return false;
    const double margin = seconds.size() == 1 ? beyond_one_run : beyond_two_runs;
    if (job.seconds_to_beat > 0 &&
        *std::min_element(seconds.begin(), seconds.end()) > margin * job.seconds_to_beat)
      return true;
    return seconds.size() >= job.min_runs && spent >= timing_seconds;
  }

  void aim_at(TuneTarget target) {
    if (!target.definition.empty()) definition_ = std::exchange(target.definition, {});
    if (build_ && target == target_) return;
    kept_.clear();
    build_ = nullptr;
    target_ = target;
    BenchmarkContext& bench = bench_.emplace(benchmark_context(target.bench, server_));
    if (definition_.empty()) {
      build_ = candidates_of(item_named(catalogue_.tunables_for(bench.device()), target.workload),
                             bench, target.options);
      return;
    }
    TestContext::Watcher watcher = watcher_for(server_);
    // Every candidate has a first launch, so a hang there cannot have a build's long timeout.
    watcher.phase = [this](Phase phase) {
      server_.heartbeat(phase == Phase::first_launch && !server_.is_in_stage() ? Phase::launch
                                                                               : phase);
    };
    TestContext& context =
        context_.emplace(bench.context, target.bench.flags, default_check_seed, watcher);
    build_ = catalogue_.user_kernels.tune(definition_, context, target.options);
  }

  // It first drops the slowest of those that have been timed.
  BuiltCandidate build(const Macros& macros) {
    const auto is_timed = [](const auto& each) { return each.second.seconds > 0; };
    const auto is_faster = [](const auto& a, const auto& b) {
      return a.second.seconds < b.second.seconds;
    };
    while (std::cmp_greater(std::count_if(kept_.begin(), kept_.end(), is_timed), target_.max_kept))
      kept_.erase(std::max_element(kept_.begin(), kept_.end(), is_faster));
    return build_(macros);
  }

  Server& server_;
  const Catalogue& catalogue_;
  std::string definition_;
  TuneTarget target_;
  std::optional<BenchmarkContext> bench_;
  std::optional<TestContext> context_;
  BuildCandidate build_;
  std::map<Macros, Kept> kept_;
};

}  // namespace

void serve_tuning(Server& server, const Catalogue& catalogue) {
  const auto handler = std::make_shared<TuneHandler>(server, catalogue);
  server.handle<VerifyCandidateJob>(
      [handler](const VerifyCandidateJob& job) { return handler->verify(job); });
  server.handle<TimeCandidateJob>(
      [handler](const TimeCandidateJob& job) { return handler->time(job); });
  server.handle<SanitizeCandidateJob>(
      [handler](const SanitizeCandidateJob& job) { return handler->sanitize(job); });
}

}  // namespace clproof

#include <clproof/timing.hpp>
#include "harness/workers/server.hpp"
#include "soak/jobs.hpp"
#include "soak/loads.hpp"

#include <map>

namespace clproof {
namespace {

// A card that is failing everywhere says no more with further ones.
constexpr std::size_t most_findings = 8;

class RunningLoad {
 public:
  explicit RunningLoad(std::unique_ptr<Load> load) : load_(std::move(load)) {}

  TurnResult take_turn(double seconds, const std::function<void()>& heartbeat) {
    const Stopwatch stopwatch;
    const std::size_t known = findings_.size();
    TurnResult turn{.covered_bytes = load_->covered_bytes()};
    if (!was_wrong_) note(load_->revisit(), turn, heartbeat);
    double amount = 0;
    double timed = 0;
    while (findings_.size() == known &&
           (stopwatch.seconds() < seconds || (amount == 0 && turn.wrong_passes == 0))) {
      heartbeat();
      const Stopwatch own;
      const Load::Pass pass = load_->run();
      const double taken = own.seconds();
      ++turn.passes;
      // Some drivers compile a kernel again at its first launch.
      if (++passes_ > 1 && pass.amount > 0 && !pass.finding) {
        amount += pass.amount;
        timed += taken;
        turn.rate = amount / timed;
      }
      note(pass.finding, turn, heartbeat);
    }
    turn.findings = findings_;
    return turn;
  }

 private:
  void note(std::optional<Finding> finding, TurnResult& turn,
            const std::function<void()>& heartbeat) {
    was_wrong_ = finding.has_value();
    if (!finding) return;
    ++turn.wrong_passes;
    for (Finding& earlier : findings_) {
      if (!earlier.is_at_place_of(*finding)) continue;
      ++earlier.times;
      return;
    }
    if (findings_.size() == most_findings) return;
    finding->pass = passes_;
    std::uint32_t identical = 0;
    for (std::uint32_t retry = 0; retry < Finding::retries; ++retry) {
      heartbeat();
      const std::optional<Finding> again = load_->repeat();
      if (!again) continue;
      ++(finding->is_at_place_of(*again) ? finding->repeats : finding->repeats_elsewhere);
      if (again->address == finding->address && again->actual == finding->actual) ++identical;
    }
    if (finding->address && finding->kind == Finding::Kind::wrong_bits &&
        identical == Finding::retries)
      finding->kind = Finding::Kind::stuck_bits;
    findings_.push_back(*finding);
  }

  std::unique_ptr<Load> load_;
  std::uint64_t passes_ = 0;
  /// So that one pass is not counted wrong twice.
  bool was_wrong_ = false;
  std::vector<Finding> findings_;
};

}  // namespace

void serve_soak(Server& server) {
  const auto running = std::make_shared<std::map<std::string, RunningLoad>>();
  server.handle<TurnJob>([&server, running](const TurnJob& job) {
    const std::function<void()> heartbeat = server.occasional_heartbeat();
    if (!running->contains(job.load)) {
      LoadContext context{server.context(job.device),
                          {.flags = job.flags, .check_arguments = false},
                          job.seed,
                          job.memory_bytes,
                          heartbeat};
      if (!job.use_cache) context.build.cache_directory.clear();
      const LoadInfo info = select_loads({job.load}).front();
      if (const auto reason = skip_reason(info.requirements, context.context.device()))
        return TurnResult{.skip_reason = *reason};
      running->emplace(job.load, info.make(context));
    }
    return running->at(job.load).take_turn(job.seconds, heartbeat);
  });
}

}  // namespace clproof

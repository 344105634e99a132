#include <clproof/error.hpp>
#include <clproof/timing.hpp>
#include "core/runtime/drivers.hpp"
#include "harness/workers/server.hpp"
#include "soak/catalogue.hpp"
#include "soak/jobs.hpp"
#include "soak/loads.hpp"

#include <map>

namespace clproof::soak {
namespace {

// On a card that fails everywhere, more would add nothing.
constexpr std::size_t max_findings = 8;

class RunningLoad {
 public:
  RunningLoad(std::unique_ptr<Load> load, std::function<void()> heartbeat)
      : load_(std::move(load)), heartbeat_(std::move(heartbeat)) {}

  TurnResult take_turn(double seconds) {
    const Stopwatch stopwatch;
    const std::size_t known = findings_.size();
    TurnResult turn{.covered_bytes = load_->covered_bytes()};
    if (!was_wrong_) record(load_->recheck(), turn);
    double amount = 0;
    double timed = 0;
    // Even a turn with no time goes on until it has a rate or an error.
    while (findings_.size() == known &&
           (stopwatch.seconds() < seconds || (amount == 0 && turn.wrong_passes == 0))) {
      heartbeat_();
      const Stopwatch pass_stopwatch;
      const Load::Pass pass = load_->run();
      const double taken = pass_stopwatch.seconds();
      ++turn.passes;
      // Some drivers compile a kernel again at its first launch.
      if (++passes_ > 1 && pass.amount > 0 && !pass.finding) {
        amount += pass.amount;
        timed += taken;
        turn.rate = amount / timed;
      }
      record(pass.finding, turn);
    }
    turn.findings = findings_;
    return turn;
  }

 private:
  void record(std::optional<Finding> finding, TurnResult& turn) {
    was_wrong_ = finding.has_value();
    if (!finding) return;
    ++turn.wrong_passes;
    for (Finding& earlier : findings_) {
      if (!earlier.has_same_location(*finding)) continue;
      ++earlier.wrong_passes;
      return;
    }
    if (findings_.size() == max_findings) return;
    finding->pass = passes_;
    std::uint32_t identical = 0;
    for (std::uint32_t retry = 0; retry < Finding::retries; ++retry) {
      heartbeat_();
      const std::optional<Finding> again = load_->repeat();
      if (!again) continue;
      ++(finding->has_same_location(*again) ? finding->repeats : finding->repeats_elsewhere);
      if (again->address == finding->address && again->actual == finding->actual) ++identical;
    }
    if (finding->address && finding->kind == Finding::Kind::wrong_bits &&
        identical == Finding::retries)
      finding->kind = Finding::Kind::stuck_bits;
    findings_.push_back(*finding);
  }

  std::unique_ptr<Load> load_;
  std::function<void()> heartbeat_;
  std::uint64_t passes_ = 0;
  /// Whether the last pass was wrong. Checking it again would count it twice.
  bool was_wrong_ = false;
  std::vector<Finding> findings_;
};

void serve_device_list(Server& server) {
  server.handle<ListDevicesJob>([](const ListDevicesJob& job) {
    const std::vector<Device> chosen = choose_without_fallback(job.choice);
    return ListDevicesJob::Result(chosen.begin(), chosen.end());
  });
}

void serve_turns(Server& server) {
  const auto running = std::make_shared<std::map<std::string, RunningLoad>>();
  server.handle<TurnJob>([&server, running](const TurnJob& job) {
    if (!running->contains(job.load)) {
      LoadContext context{server.context(job.device),
                          {.flags = job.flags, .check_arguments = false},
                          job.seed,
                          job.memory_bytes,
                          server.occasional_heartbeat()};
      if (!job.use_cache) context.build.cache_directory.clear();
      const LoadInfo info = select_loads({job.load}).front();
      if (const auto reason = skip_reason(info.requirements, context.context.device()))
        return TurnResult{.skip_reason = *reason};
      running->emplace(job.load, RunningLoad(info.make(context), context.heartbeat));
    }
    return running->at(job.load).take_turn(job.seconds);
  });
}

}  // namespace

std::vector<Device> choose_without_fallback(const DeviceChoice& choice) {
  std::vector<Device> chosen = choose_devices(choice);
  if (choice.kind == DeviceChoice::Kind::gpu && chosen[0].info().type != DeviceType::gpu)
    throw UnavailableError("no GPU was found" + driver_problems_text());
  return chosen;
}

Catalogue catalogue() { return {.services = {serve_device_list, serve_turns}}; }

}  // namespace clproof::soak

#include "kernels/tuning/tuner.hpp"

#include "core/base/temporary_folder.hpp"
#include "core/runtime/program_file.hpp"
#include "kernels/fingerprint.hpp"
#include "kernels/tuning/search.hpp"
#include "kernels/tuning/worker_pool.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <set>

namespace clproof {
namespace {

constexpr Timeouts first_timeouts{.launch = 40, .build = 120};
// Builds stop for each round of timing, so a round must be long beside its last build.
constexpr std::size_t builds_per_worker = 16;
// A first timing this much slower than the best may still be noise.
constexpr double finalist_margin = 1.25;
constexpr double finals_share = 0.06;

struct ReferenceFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

KernelCandidate rejected_by(const Macros& macros, const Fault& fault) {
  using Kind = Fault::Kind;
  if (fault.kind == Kind::bad_input) return {macros, "invalid", fault.detail};
  if (fault.kind == Kind::crash) return {macros, "crash", fault.detail};
  if (fault.kind == Kind::timeout)
    return {macros, "timeout", fault.detail + "; --timeout can allow longer"};
  return {macros, "error", fault.detail};
}

// Each worker has copies of the buffers on the device, for restoring, and their bounds on the host.
std::size_t workers_that_fit(const DeviceInfo& device, std::uint64_t buffer_bytes) {
  constexpr std::uint64_t context_bytes = 1 << 30;
  const auto host = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  const std::uint64_t on_device = device.global_memory_bytes / (2 * buffer_bytes + context_bytes);
  return std::max<std::uint64_t>(1,
                                 std::min(on_device, host / (10 * buffer_bytes + context_bytes)));
}

class Tuner {
 public:
  Tuner(const ChosenKernel& kernel, const Device& device, const KernelTunerSettings& settings,
        const Control& control)
      : device_(device.info()),
        settings_(settings),
        control_(control),
        space_(kernel.file, kernel.request.fixed),
        request_(kernel.request),
        work_(pin_request(request_, kernel.file, settings.flags)),
        pool_(settings.worker_command,
              {DeviceAddress::of(device), settings.flags, request_, folder_.path()}, control.stop) {
    pool_.timeouts = settings.timeout ? Timeouts{*settings.timeout,
                                                 std::max(*settings.timeout, first_timeouts.build)}
                                      : first_timeouts;
    tuning_.space = space_.points().size();
    if (settings.journal == nullptr) return;
    search_ = digest(fmt::format("{}\n{}.{}\n{}\n{}\n{}\n{}", work_, device_.platform_index,
                                 device_.index, device_.name, device_.driver_version,
                                 settings.flags, request_.cold_cache));
    resume();
  }

  KernelTuning run() {
    try {
      search();
    } catch (const ReferenceFailure& failure) {
      tuning_.failure = failure.what();
      return tuning_;
    }
    if (const std::vector<std::size_t> order = ranking(); !order.empty()) tuning_.best = order[0];
    if (const auto first = index_of_default(); first && tuning_.best)
      tuning_.speed_up = seconds_of(*first) / seconds_of(*tuning_.best);
    return tuning_;
  }

 private:
  void search() {
    try {
      if (!indices_.contains(space_.points()[0])) evaluate({space_.points()[0]});
      is_budgeted() ? follow_model() : try_all();
      const auto is_invalid = [](const KernelCandidate& each) { return each.status == "invalid"; };
      if (!first_refusal_.empty() &&
          std::all_of(tuning_.candidates.begin(), tuning_.candidates.end(), is_invalid)) {
        throw InputError(first_refusal_ + "; no candidate can be launched");
      }
      hold_finals();
      verify_leader();
    } catch (const Cancelled&) {
      // What has been timed stands, but the best so far must still pass all that `check` does.
      pool_.resume();
      verify_leader();
    }
  }

  std::size_t index_of(const Macros& macros) const {
    return indices_.at(space_.point_of(macros).value());
  }

  void reject(const KernelCandidate& candidate) {
    announce(tuning_.candidates[index_of(candidate.macros)] = candidate);
  }

  // As `check` does. Gives those that passed.
  std::vector<Macros> verify_thoroughly(const std::vector<Macros>& all) {
    std::vector<Macros> passed = verify(
        all, true, [] { return true; }, [&](const KernelCandidate& each) { reject(each); });
    thoroughly_verified_.insert(passed.begin(), passed.end());
    return passed;
  }

  void verify_leader() {
    for (const std::size_t index : ranking()) {
      const Macros macros = tuning_.candidates[index].macros;
      if (thoroughly_verified_.contains(macros) || !verify_thoroughly({macros}).empty()) return;
    }
  }

  bool is_budgeted() const { return settings_.budget_seconds || settings_.most_evaluations; }
  double seconds_of(std::size_t index) const { return tuning_.candidates[index].samples.median; }

  bool has_time() const {
    if (tuning_.candidates.empty() || !settings_.budget_seconds) return true;
    // The finals need a few runs of each finalist, however long those take.
    const double budget = *settings_.budget_seconds;
    const double reserve = 2 * finals_share * budget + 4 * most_finalists * fastest_;
    return stopwatch_.seconds() < std::max(budget - reserve, budget / 2);
  }

  std::optional<std::size_t> index_of_default() const {
    const auto found = indices_.find(space_.points()[0]);
    if (found == indices_.end() || !tuning_.candidates[found->second].passed()) return std::nullopt;
    return found->second;
  }

  // Those that passed, the fastest first.
  std::vector<std::size_t> ranking() const {
    std::vector<std::size_t> order;
    for (std::size_t index = 0; index < tuning_.candidates.size(); ++index) {
      if (tuning_.candidates[index].passed()) order.push_back(index);
    }
    std::stable_sort(order.begin(), order.end(),
                     [&](std::size_t a, std::size_t b) { return seconds_of(a) < seconds_of(b); });
    return order;
  }

  void resume() {
    // A later line, such as a rejection in the finals, replaces an earlier one.
    std::vector<Space::Point> order;
    std::map<Space::Point, KernelCandidate> latest;
    for (const KernelCandidate& candidate :
         settings_.journal->candidates_of(search_, settings_.timeout)) {
      const std::optional<Space::Point> point = space_.point_of(candidate.macros);
      if (point && latest.insert_or_assign(*point, candidate).second) order.push_back(*point);
    }
    for (const Space::Point point : order) add(point, latest.at(point));
    tuning_.resumed = tuning_.candidates.size();
  }

  void add(Space::Point point, const KernelCandidate& candidate) {
    indices_[point] = tuning_.candidates.size();
    tuning_.candidates.push_back(candidate);
    observations_.push_back({point});
    if (!candidate.passed()) return;
    observations_.back().seconds = candidate.samples.median;
    if (fastest_ == 0 || candidate.samples.median < fastest_) fastest_ = candidate.samples.median;
  }

  void announce(const KernelCandidate& candidate) const {
    if (settings_.journal != nullptr) settings_.journal->add(search_, candidate, settings_.timeout);
    if (settings_.on_candidate) settings_.on_candidate(candidate);
  }

  void record(const KernelCandidate& candidate) {
    add(space_.point_of(candidate.macros).value(), candidate);
    announce(candidate);
    if (!control_.progress) return;
    const auto goal =
        static_cast<double>(std::min(tuning_.space, settings_.most_evaluations.value_or(SIZE_MAX)));
    const double done =
        std::max(static_cast<double>(observations_.size()) / goal,
                 stopwatch_.seconds() / settings_.budget_seconds.value_or(INFINITY));
    control_.progress(static_cast<std::uint64_t>(1000 * std::min(done, 1.0)), 1000);
  }

  KernelCandidate outcome_of(const Macros& macros, const Reply<VerifyCandidateJob>& reply,
                             double seconds) {
    if (!reply.result) {
      // Once one candidate has run, a mismatch is the fault of another's values, not of the file.
      if (reply.fault.kind != Fault::Kind::bad_input || !has_run_)
        require_device_fault(reply.fault);
      if (reply.fault.kind == Fault::Kind::unavailable && !has_run_)
        throw UnavailableError(reply.fault.detail);
      if (reply.fault.detail.find(moved_inputs_stage) != std::string::npos) {
        pool_.stop_moving_inputs();
        return {macros, "fail", reply.fault.detail};
      }
      if (reply.fault.in_stage) throw ReferenceFailure(reply.fault.detail);
      return rejected_by(macros, reply.fault);
    }
    if (reply.result->ends_search) throw InputError(reply.result->refusal);
    KernelCandidate candidate = reply.result->candidate;
    if (first_refusal_.empty()) first_refusal_ = reply.result->refusal;
    if (reply.result->buffer_bytes > 0 && !std::exchange(has_run_, true)) {
      workers_ = std::min(settings_.jobs, workers_that_fit(device_, reply.result->buffer_bytes));
      if (!settings_.timeout) pool_.timeouts.launch = std::ceil(10 + 10 * seconds);
    }
    if (candidate.passed() && tuning_.remark.empty()) tuning_.remark = candidate.detail;
    if (candidate.passed()) candidate.detail.clear();
    return candidate;
  }

  // Gives those that passed. The rest go to `on_rejection`.
  std::vector<Macros> verify(const std::vector<Macros>& all, bool thorough,
                             const std::function<bool()>& may_start,
                             const std::function<void(const KernelCandidate&)>& on_rejection) {
    std::vector<Macros> passed;
    const Stopwatch stopwatch;
    pool_.grow(std::min(workers_, all.size()));
    pool_.verify(all, thorough, may_start,
                 [&](const Macros& macros, const Reply<VerifyCandidateJob>& reply) {
                   const KernelCandidate candidate = outcome_of(macros, reply, stopwatch.seconds());
                   candidate.passed() ? passed.push_back(macros) : on_rejection(candidate);
                 });
    return passed;
  }

  Reply<TimeCandidateJob> time(const Macros& macros, std::size_t runs, double seconds_to_beat) {
    Reply reply = pool_.time(macros, runs, seconds_to_beat);
    // It has been built before, so only a change in its files could make it bad input.
    if (!reply.result) require_device_fault(reply.fault);
    return reply;
  }

  void evaluate(const std::vector<Space::Point>& points) {
    std::vector<Macros> possible;
    for (const Space::Point point : points) {
      try {
        space_.range_of(point, device_);
        possible.push_back(space_.macros_of(point));
      } catch (const InvalidCandidate& error) {
        if (first_refusal_.empty()) first_refusal_ = error.what();
        record({space_.macros_of(point), "invalid", error.reason});
      }
    }
    constexpr std::size_t fewest_runs = 3;
    for (const Macros& macros : verify(
             possible, false, [&] { return has_time(); },
             [&](const auto& rejected) { record(rejected); })) {
      const Reply reply = time(macros, fewest_runs, fastest_);
      record(reply.result ? KernelCandidate{macros, "pass", "", summarise_samples(*reply.result)}
                          : rejected_by(macros, reply.fault));
    }
  }

  // Until one has run, neither the number of workers nor the timeout is known.
  void try_all() {
    std::vector<Space::Point> round;
    for (const Space::Point point : space_.points()) {
      if (!indices_.contains(point)) round.push_back(point);
      if (round.size() >= (has_run_ ? builds_per_worker * workers_ : 1))
        evaluate(std::exchange(round, {}));
    }
    evaluate(round);
  }

  void follow_model() {
    Search search(space_, device_);
    const std::size_t goal = settings_.most_evaluations.value_or(SIZE_MAX);
    while (has_time() && observations_.size() < goal) {
      // Smaller rounds waste cores, and larger ones learn too seldom.
      const std::size_t size = has_run_ ? std::clamp<std::size_t>(goal / 10, 2, 2 * workers_) : 1;
      const std::vector<Space::Point> round =
          search.choose(observations_, std::min(size, goal - observations_.size()));
      if (round.empty()) return;
      evaluate(round);
    }
  }

  // Times the fastest few in turn, so that drift in the machine's speed falls on all alike.
  void race(const std::vector<std::size_t>& entrants, double allowance) {
    std::vector<Macros> all;
    all.reserve(entrants.size());
    for (const std::size_t index : entrants) all.push_back(tuning_.candidates[index].macros);
    std::map<Macros, std::size_t> racing;
    for (const Macros& macros : verify_thoroughly(all)) racing[macros] = index_of(macros);
    constexpr int fewest_rounds = 3;
    constexpr int most_rounds = 20;
    const Stopwatch stopwatch;
    for (int round = 1; round <= fewest_rounds || (round <= most_rounds && racing.size() > 1 &&
                                                   stopwatch.seconds() < allowance);
         ++round) {
      double leader = INFINITY;
      for (const auto& [macros, index] : std::map(racing)) {
        const Reply reply = time(macros, 1, 0);
        if (!reply.result) {
          racing.erase(macros);
          reject(rejected_by(macros, reply.fault));
          continue;
        }
        std::vector<double>& seconds = final_seconds_[index];
        seconds.insert(seconds.end(), reply.result->begin(), reply.result->end());
        tuning_.candidates[index].samples = summarise_samples(seconds);
        leader = std::min(leader, seconds_of(index));
      }
      // The more rounds there have been, the less of a gap noise can explain.
      const double margin = 1 + (finalist_margin - 1) / std::sqrt(round);
      if (round >= fewest_rounds)
        std::erase_if(racing,
                      [&](const auto& each) { return seconds_of(each.second) > margin * leader; });
    }
  }

  // If the machine slows down, the finalists' new times may fall behind others' old ones, and then
  // those must race too.
  void hold_finals() {
    const double allowance =
        finals_share * settings_.budget_seconds.value_or(std::max(stopwatch_.seconds(), 10.0));
    for (int heat = 0; heat < 4; ++heat) {
      std::vector<std::size_t> entrants = ranking();
      if (entrants.empty() || final_seconds_.contains(entrants[0])) return;
      const double limit = finalist_margin * seconds_of(entrants[0]);
      std::erase_if(entrants, [&](std::size_t index) { return seconds_of(index) > limit; });
      entrants.resize(std::min(entrants.size(), most_finalists));
      race(entrants, heat == 0 ? allowance : 0);
    }
  }

  const DeviceInfo& device_;
  const KernelTunerSettings& settings_;
  const Control& control_;
  Stopwatch stopwatch_;
  TemporaryFolder folder_;
  Space space_;
  KernelRequest request_;
  std::string work_;
  WorkerPool pool_;
  std::size_t workers_ = 1;
  bool has_run_ = false;
  std::string search_;
  std::string first_refusal_;
  KernelTuning tuning_;
  std::map<Space::Point, std::size_t> indices_;
  std::vector<Search::Observation> observations_;
  /// The least median so far, or 0.
  double fastest_ = 0;
  std::map<std::size_t, std::vector<double>> final_seconds_;
  std::set<Macros> thoroughly_verified_;
};

}  // namespace

KernelTuning tune_kernel(const ChosenKernel& kernel, const Device& device,
                         const KernelTunerSettings& settings, const Control& control) {
  return Tuner(kernel, device, settings, control).run();
}

}  // namespace clproof

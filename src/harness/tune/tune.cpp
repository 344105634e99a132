#include "harness/tune/tune.hpp"

#include "core/base/output_file.hpp"
#include "harness/check/sanitizing.hpp"
#include "harness/tune/candidate_journal.hpp"
#include "harness/tune/evaluator.hpp"
#include "harness/tune/search.hpp"
#include "harness/tune/winner_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace clproof {
namespace {

// Builds stop for each round of timing, so a round must be long beside its last build.
constexpr std::size_t builds_per_worker = 16;
// The finalists are the fastest few, which are timed again. A first timing this much slower than
// the best may still be noise.
constexpr std::size_t max_finalists = 8;
constexpr double finalist_margin = 1.25;
// The part of a search's time that goes to timing them.
constexpr double finals_share = 0.06;

class Tuner {
 public:
  Tuner(const Tunable& tunable, const TuneRequest& request, const DescribedDevice& device,
        const Observer& observer)
      : tunable_(tunable),
        space_(tunable.space),
        request_(request),
        device_(device.info()),
        observer_(observer),
        // A workload's data is too large to keep for more than the best and the next candidate.
        evaluator_(tunable, request, device, tunable.is_users() ? max_finalists : 1,
                   observer.stop) {
    if (request.journal.empty()) return;
    for (const Candidate& each : journal_.emplace(tunable, request, device_).earlier()) add(each);
    results_.resumed = results_.candidates.size();
  }

  TuneResults run() {
    try {
      search();
      choose_best();
    } catch (const ReferenceFailure& failure) {
      results_.detail = failure.what();
    }
    results_.seconds = stopwatch_.seconds();
    results_.interrupted = observer_.stop.stop_requested();
    return results_;
  }

 private:
  void search() {
    try {
      if (!indices_.contains(tunable_.defaults)) evaluate({tunable_.defaults});
      if (!tunable_.is_users()) return tune_workload();
      request_.budget_seconds || request_.max_evaluations ? follow_model() : try_all();
      const auto is_invalid = [](const Candidate& each) {
        return each.status == ResultStatus::invalid;
      };
      if (!evaluator_.first_refusal.empty() &&
          std::all_of(results_.candidates.begin(), results_.candidates.end(), is_invalid))
        throw InputError(evaluator_.first_refusal + "; no candidate can be launched");
      retime_best();
    } catch (const Cancelled&) {
      // What has been timed stands.
    }
    // Even after a stop, the best so far must pass all that `check` does.
    evaluator_.ignore_stop();
    for (const std::size_t index : results_.ranking()) {
      Candidate& candidate = results_.candidates[index];
      if (winner_check_.passes_over(candidate) || verify_thoroughly({index}).empty()) continue;
      if (winner_check_.passes(candidate)) return;
    }
  }

  void choose_best() {
    const std::vector<std::size_t> ranking = results_.ranking();
    if (ranking.empty()) {
      results_.detail = why_none_passed();
      return;
    }
    results_.status = ResultStatus::pass;
    results_.detail = evaluator_.remark();
    const std::size_t best = results_.best.emplace(winner_.value_or(ranking[0]));
    const auto defaults = indices_.find(tunable_.defaults);
    if (defaults != indices_.end() && results_.candidates[defaults->second].passed())
      results_.speed_up = seconds_of(defaults->second) / seconds_of(best);
  }

  std::string why_none_passed() const {
    if (results_.candidates.empty()) return "no candidate was tried";
    if (!winner_check_.rejected().empty())
      return "no candidate passed; the fastest: " + winner_check_.rejected()[0].detail;
    return "no candidate passed; the first: " + results_.candidates[0].detail;
  }

  double seconds_of(std::size_t index) const { return results_.candidates[index].samples.median; }
  std::size_t index_of(const Macros& macros) const {
    return indices_.at(space_.point_of(macros).value());
  }
  std::size_t max_evaluations() const { return request_.max_evaluations.value_or(SIZE_MAX); }

  bool may_go_on() const {
    if (results_.candidates.size() >= max_evaluations()) return false;
    if (results_.candidates.empty() || !request_.budget_seconds) return true;
    // Each finalist needs a few runs, however long those take.
    const double budget = *request_.budget_seconds;
    const double reserve = 2 * finals_share * budget + 4 * max_finalists * fastest_;
    return stopwatch_.seconds() < std::max(budget - reserve, budget / 2);
  }

  // Recording results.

  void add(const Candidate& candidate) {
    const Space::Point point = space_.point_of(candidate.macros).value();
    indices_[point] = results_.candidates.size();
    results_.candidates.push_back(candidate);
    observations_.push_back({point});
    if (!candidate.passed()) return;
    observations_.back().seconds = candidate.samples.median;
    if (fastest_ == 0 || candidate.samples.median < fastest_) fastest_ = candidate.samples.median;
  }

  void announce(const Candidate& candidate) {
    if (journal_) journal_->add(candidate);
    if (request_.on_candidate) request_.on_candidate(candidate);
  }

  void record(const Candidate& candidate) {
    add(candidate);
    announce(candidate);
    const auto goal = static_cast<double>(std::min(space_.points().size(), max_evaluations()));
    const double done =
        std::max({static_cast<double>(observations_.size()) / goal, climbed_,
                  stopwatch_.seconds() / request_.budget_seconds.value_or(INFINITY)});
    observer_.on_progress({"Tuning " + tunable_.name, std::min(done, 1.0)});
  }

  void reject(const Candidate& candidate) {
    announce(results_.candidates[index_of(candidate.macros)] = candidate);
  }

  // Searching.

  void evaluate(const std::vector<Space::Point>& points) {
    std::vector<Macros> possible;
    for (const Space::Point point : points) {
      const Macros macros = space_.macros_of(point);
      try {
        if (tunable_.launch) tunable_.launch(macros, device_);
        possible.push_back(macros);
      } catch (const InvalidCandidate& error) {
        if (evaluator_.first_refusal.empty()) evaluator_.first_refusal = error.what();
        record({macros, ResultStatus::invalid, error.reason});
      }
    }
    // A workload's only test is thorough, and its search relies on each first timing.
    const bool thorough = !tunable_.is_users();
    for (const Macros& macros : evaluator_.verify(
             possible, thorough, [&] { return may_go_on(); },
             [&](const Candidate& each) { record(each); })) {
      if (thorough) thoroughly_verified_.insert(macros);
      std::vector<double> seconds;
      record(evaluator_.time(macros, thorough ? 5 : 3, fastest_, seconds));
    }
  }

  // Until one has run, neither the number of workers nor the timeout is known.
  void try_all() {
    std::vector<Space::Point> round;
    for (const Space::Point point : space_.points()) {
      if (!indices_.contains(point)) round.push_back(point);
      if (round.size() >= builds_per_worker * evaluator_.jobs()) evaluate(std::exchange(round, {}));
    }
    evaluate(round);
  }

  void follow_model() {
    Search search(tunable_, device_);
    while (may_go_on()) {
      // Smaller rounds waste cores, and larger ones learn too seldom.
      const std::size_t jobs = evaluator_.jobs();
      const std::size_t size =
          jobs > 0 ? std::clamp<std::size_t>(max_evaluations() / 10, 2, 2 * jobs) : 1;
      const std::vector<Space::Point> round =
          search.choose(observations_, std::min(size, max_evaluations() - observations_.size()));
      if (round.empty()) return;
      evaluate(round);
    }
  }

  // A workload's defaults are good already, so the search stays near them.
  void tune_workload() {
    const std::size_t defaults = indices_.at(tunable_.defaults);
    if (!results_.candidates[defaults].passed())
      throw ReferenceFailure(results_.candidates[defaults].detail);
    const Space::Point top =
        climb(space_, tunable_.defaults,
              [&](Space::Point point, double fraction) -> std::optional<double> {
                climbed_ = fraction;
                if (!indices_.contains(point) && may_go_on()) evaluate({point});
                return indices_.contains(point) ? observations_[indices_.at(point)].seconds
                                                : std::nullopt;
              });
    const std::size_t best = indices_.at(top);
    constexpr double max_race_seconds = 0.25;
    // The defaults need no race against themselves, but a journal's must still be verified.
    if (best == defaults) {
      verify_thoroughly({best});
    } else {
      race({best, defaults}, max_race_seconds);
    }
    const bool wins =
        results_.candidates[best].passed() && (!results_.candidates[defaults].passed() ||
                                               seconds_of(best) * min_gain < seconds_of(defaults));
    winner_ = wins ? best : defaults;
    if (!results_.candidates[*winner_].passed())
      throw ReferenceFailure(results_.candidates[defaults].detail);
  }

  // Timing the fastest again.

  // Gives those that passed.
  std::vector<std::size_t> verify_thoroughly(std::vector<std::size_t> indices) {
    std::vector<Macros> untested;
    for (const std::size_t index : indices) {
      const Macros& macros = results_.candidates[index].macros;
      if (!thoroughly_verified_.contains(macros)) untested.push_back(macros);
    }
    for (const Macros& macros : evaluator_.verify(
             untested, true, [] { return true; }, [&](const Candidate& each) { reject(each); }))
      thoroughly_verified_.insert(macros);
    std::erase_if(indices, [&](std::size_t index) { return !results_.candidates[index].passed(); });
    return indices;
  }

  // Times the finalists in turn, so that drift in the machine's speed falls on all alike.
  void race(const std::vector<std::size_t>& finalists, double max_seconds) {
    constexpr int min_rounds = 3;
    constexpr int max_rounds = 20;
    std::vector<std::size_t> racing = verify_thoroughly(finalists);
    const Stopwatch stopwatch;
    for (int round = 1; round <= min_rounds || (round <= max_rounds && racing.size() > 1 &&
                                                stopwatch.seconds() < max_seconds);
         ++round) {
      double leader = INFINITY;
      for (const std::size_t index : racing) {
        Candidate& candidate = results_.candidates[index];
        candidate = evaluator_.time(candidate.macros, 1, 0, final_seconds_[index]);
        if (candidate.passed())
          leader = std::min(leader, seconds_of(index));
        else
          announce(candidate);
      }
      // The more rounds there have been, the less of a gap noise can explain.
      const double margin =
          round < min_rounds ? INFINITY : 1 + (finalist_margin - 1) / std::sqrt(round);
      std::erase_if(racing, [&](std::size_t index) {
        return !results_.candidates[index].passed() || seconds_of(index) > margin * leader;
      });
    }
  }

  // If the machine slows down, the finalists' new times may fall behind others' old ones, and then
  // those must be timed again too.
  void retime_best() {
    const double max_seconds =
        finals_share * request_.budget_seconds.value_or(std::max(stopwatch_.seconds(), 10.0));
    for (int attempt = 0; attempt < 4; ++attempt) {
      std::vector<std::size_t> finalists = results_.ranking();
      if (finalists.empty() || final_seconds_.contains(finalists[0])) return;
      const double limit = finalist_margin * seconds_of(finalists[0]);
      std::erase_if(finalists, [&](std::size_t index) { return seconds_of(index) > limit; });
      finalists.resize(std::min(finalists.size(), max_finalists));
      race(finalists, attempt == 0 ? max_seconds : 0);
    }
  }

  const Tunable& tunable_;
  const Space& space_;
  const TuneRequest& request_;
  const DeviceInfo& device_;
  const Observer& observer_;
  Stopwatch stopwatch_;
  Evaluator evaluator_;
  WinnerCheck winner_check_{tunable_, request_, evaluator_};
  std::optional<CandidateJournal> journal_;
  TuneResults results_;
  /// Each tried point's index in the candidates and the observations.
  std::map<Space::Point, std::size_t> indices_;
  std::vector<Search::Observation> observations_;
  /// The shortest median so far, or 0.
  double fastest_ = 0;
  /// For a workload: the fraction of its parameters that are done, and the candidate to store.
  double climbed_ = 0;
  std::optional<std::size_t> winner_;
  /// Each finalist's runs.
  std::map<std::size_t, std::vector<double>> final_seconds_;
  std::set<Macros> thoroughly_verified_;
};

}  // namespace

Tally TuneResults::tally() const {
  Tally counts{.interrupted = interrupted};
  counts.add(status);
  return counts;
}

std::vector<std::size_t> TuneResults::ranking() const {
  std::vector<std::size_t> order;
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    if (candidates[index].passed()) order.push_back(index);
  }
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return candidates[a].samples.median < candidates[b].samples.median;
  });
  return order;
}

TuneResults tune(const Tunable& tunable, const TuneRequest& request, const DescribedDevice& device,
                 const Observer& observer) {
  require_valid_scale(request.scale);
  require_valid(request.sanitizer);
  if (const auto reason = skip_reason(tunable.requirements, device))
    return {.status = ResultStatus::skip, .detail = *reason};
  const std::filesystem::path& folder = request.tuning_directory;
  const bool stores = !tunable.is_users() && !folder.empty();
  if (stores) {
    // Better to learn of a damaged file or a protected folder before the search.
    stored_settings(folder, device.info(), "");
    make_folder(folder);
    const OutputFile probe(tuning_path(folder, device.info()));
  }
  TuneResults results = Tuner(tunable, request, device, observer).run();
  if (stores && results.best && !results.interrupted)
    store_settings(folder, device.info(), tunable.name,
                   settings_of(results.candidates[*results.best].macros));
  return results;
}

}  // namespace clproof

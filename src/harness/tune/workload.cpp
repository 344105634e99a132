#include "harness/tune/tuner.hpp"

#include "harness/measure/sampling.hpp"

#include <algorithm>
#include <cmath>

namespace clproof {
namespace {

// Less than this is noise, and not worth leaving the tested defaults for.
constexpr double least_gain = 1.015;

std::vector<Trial> warm_trials(const Tunable& tunable, BenchmarkContext& bench) {
  std::vector<Trial> trials = tunable.trials(bench);
  for (const Trial& trial : trials) trial.run();
  return trials;
}

double time_of(const std::vector<Trial>& trials, const BenchmarkContext& bench) {
  double product = 1;
  for (const Trial& trial : trials) {
    bench.heartbeat();
    product *= sample_until_settled(trial.run, 0.1).median;
  }
  return std::pow(product, 1 / static_cast<double>(trials.size()));
}

}  // namespace

Candidate assess(const Tunable& tunable, BenchmarkContext& bench) {
  const std::vector<Trial> trials = warm_trials(tunable, bench);
  const double seconds = time_of(trials, bench);
  for (const Trial& trial : trials) {
    if (const Verdict verdict = trial.verify(); !verdict.passed())
      return {.rejection = verdict.worst};
  }
  return {.seconds = seconds};
}

double speed_up_with(const std::filesystem::path& folder, const Tunable& tunable,
                     BenchmarkContext& bench) {
  BenchmarkContext other = bench;
  other.build.tuning_directory = folder;
  const std::vector<Trial> before = warm_trials(tunable, bench);
  const std::vector<Trial> after = warm_trials(tunable, other);
  std::vector<double> ratios(5);
  for (double& ratio : ratios) ratio = time_of(before, bench) / time_of(after, bench);
  return summarise_samples(ratios).median;
}

TuningOutcome tune(const Tunable& tunable, const CandidateTimer& timer,
                   const std::function<void(const Candidate&)>& on_candidate) {
  TuningOutcome outcome{.best = tunable.defaults};
  const auto attempt = [&](const Settings& settings) {
    outcome.tried.emplace_back(timer.assess(settings)).settings = settings;
    on_candidate(outcome.tried.back());
    return outcome.tried.back();
  };
  Candidate best = attempt(tunable.defaults);
  if (!best.rejection.empty()) return outcome;

  for (const Tunable::Axis& axis : tunable.axes) {
    const auto start =
        std::find(axis.choices.begin(), axis.choices.end(), best.settings[axis.name]) -
        axis.choices.begin();
    for (const std::ptrdiff_t step : {1, -1}) {
      for (auto at = start + step; at >= 0 && at < std::ssize(axis.choices); at += step) {
        Settings settings = best.settings;
        settings[axis.name] = axis.choices[at];
        const Candidate candidate = attempt(settings);
        if (!candidate.rejection.empty()) continue;
        if (candidate.seconds > best.seconds * least_gain) break;
        if (candidate.seconds * least_gain < best.seconds) best = candidate;
      }
    }
  }
  if (best.settings == tunable.defaults) return outcome;
  if (const double speed_up = timer.speed_up(best.settings); speed_up > least_gain) {
    outcome.best = best.settings;
    outcome.speed_up = speed_up;
  }
  return outcome;
}

}  // namespace clproof

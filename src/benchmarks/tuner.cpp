#include "benchmarks/tuner.hpp"

#include <clproof/error.hpp>
#include "base/temporary_folder.hpp"
#include "measure/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace clproof {
namespace {

// Less than this is noise, and not worth leaving the tested defaults for.
constexpr double least_gain = 1.015;

// Candidates reach the workloads as stored tunings do, so what is timed is what will run.
class Search {
 public:
  Search(const Tunable& tunable, BenchmarkContext& bench)
      : tunable_(tunable),
        bench_(bench),
        own_folder_(std::exchange(bench.build.tuning_directory, folder_.path())) {}
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;
  ~Search() { bench_.build.tuning_directory = own_folder_; }

  Candidate assess(const Settings& settings) {
    try {
      const std::vector<Trial> trials = warm_trials(settings);
      const double seconds = time_of(trials);
      for (const Trial& trial : trials) {
        if (const auto fault = trial.verify()) return {settings, 0, *fault};
      }
      return {settings, seconds};
    } catch (const OpenClError& error) {
      return {settings, 0, error.what()};
    }
  }

  double speed_up(const Settings& settings) {
    const std::vector<Trial> before = warm_trials(tunable_.defaults);
    const std::vector<Trial> after = warm_trials(settings);
    std::vector<double> ratios(5);
    for (double& ratio : ratios) ratio = time_of(before) / time_of(after);
    return summarise_samples(ratios).median;
  }

 private:
  std::vector<Trial> warm_trials(const Settings& settings) {
    store_settings(folder_.path(), bench_.device(), tunable_.name, settings);
    std::vector<Trial> trials = tunable_.trials(bench_);
    for (const Trial& trial : trials) trial.run();
    return trials;
  }

  static double time_of(const std::vector<Trial>& trials) {
    double product = 1;
    for (const Trial& trial : trials) product *= sample_until_settled(trial.run, 0.1).median;
    return std::pow(product, 1 / static_cast<double>(trials.size()));
  }

  const Tunable& tunable_;
  BenchmarkContext& bench_;
  TemporaryFolder folder_;
  std::filesystem::path own_folder_;
};

}  // namespace

TuningOutcome tune(const Tunable& tunable, BenchmarkContext& bench,
                   const std::function<void(const Candidate&)>& on_candidate) {
  Search search(tunable, bench);
  TuningOutcome outcome{.best = tunable.defaults};
  const auto attempt = [&](const Settings& settings) {
    on_candidate(outcome.tried.emplace_back(search.assess(settings)));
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
  if (const double speed_up = search.speed_up(best.settings); speed_up > least_gain) {
    outcome.best = best.settings;
    outcome.speed_up = speed_up;
  }
  return outcome;
}

}  // namespace clproof

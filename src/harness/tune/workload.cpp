#include "harness/tune/tunable.hpp"

#include <clproof/version.hpp>
#include "core/base/patterns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace clproof {

std::vector<Tunable> select_tunables(const std::vector<TunableWorkload>& all,
                                     const std::vector<std::string>& patterns) {
  const std::vector<std::string> names = names_of(all);
  const auto wanted =
      matching(patterns, names, "workload", fmt::format("they are {}", fmt::join(names, " ")));
  std::vector<Tunable> chosen;
  for (const TunableWorkload& workload : all) {
    if (!wanted.contains(workload.name)) continue;
    Tunable& tunable = chosen.emplace_back(Tunable{workload.name, workload.requirements});
    tunable.space = Space(workload.parameters);
    tunable.defaults = tunable.space.point_of(workload.defaults).value();
    tunable.fingerprint = fmt::format("{} {}", workload.name, version());
  }
  return chosen;
}

Settings settings_of(const Macros& macros) {
  Settings settings;
  for (const auto& [name, value] : macros) settings[name] = std::stoul(value);
  return settings;
}

// A candidate reaches the workload as a stored tuning does, so what is timed is what will run.
BuildCandidate candidates_of(const TunableWorkload& workload, BenchmarkContext& bench,
                             const CandidateOptions& options) {
  return
      [workload, &bench, folder = options.shared_folder](const Macros& macros) -> BuiltCandidate {
        bench.build.tuning_directory =
            std::filesystem::path(folder) / text_of(macros, workload.parameters);
        store_settings(bench.build.tuning_directory, bench.device(), workload.name,
                       settings_of(macros));
        const std::vector<Trial> trials = workload.trials(bench);
        const auto time = [trials] {
          double product = 1;
          for (const Trial& trial : trials) product *= trial.run();
          return std::pow(product, 1 / static_cast<double>(trials.size()));
        };
        const auto verify = [trials, time](bool /*thorough*/) -> Verification {
          time();
          Verdict verdict;
          for (const Trial& trial : trials) verdict += trial.verify();
          return {verdict.passed(), verdict.passed() ? "" : verdict.worst};
        };
        return {verify, time};
      };
}

}  // namespace clproof

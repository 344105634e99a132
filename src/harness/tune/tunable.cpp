#include "harness/tune/tunable.hpp"

#include "core/base/patterns.hpp"

#include <fmt/format.h>

#include <cmath>

namespace clproof {

std::vector<Tunable> select_tunables(std::vector<Tunable> all,
                                     const std::vector<std::string>& patterns) {
  const std::vector<std::string> names = names_of(all);
  const auto wanted =
      matching(patterns, names, "workload", fmt::format("they are {}", fmt::join(names, " ")));
  std::erase_if(all, [&](const Tunable& each) { return !wanted.contains(each.name); });
  return all;
}

Settings settings_of(const Macros& macros) {
  Settings settings;
  for (const auto& [name, value] : macros) settings[name] = std::stoul(value);
  return settings;
}

// A candidate reaches the workload as a stored tuning does, so what is timed is what will run.
BuildCandidate candidates_of(const Tunable& workload, BenchmarkContext& bench,
                             const CandidateOptions& options) {
  return
      [workload, &bench, folder = options.shared_folder](const Macros& macros) -> BuiltCandidate {
        bench.build.tuning_directory =
            std::filesystem::path(folder) / text_of(macros, workload.space.parameters());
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

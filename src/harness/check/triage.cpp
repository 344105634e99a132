#include "harness/check/diagnosis.hpp"

#include "core/base/text.hpp"
#include "harness/check/case_worker.hpp"
#include "harness/check/shrinking.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <tuple>

namespace clproof {
namespace {

constexpr double seconds_for_a_case = 240;
// A long search may find one fault hundreds of times. After so many in a row that show nothing new,
// the rest with that family and symptom are left as they are.
constexpr std::size_t max_duplicates = 12;
// A reduced kernel must fail in this many fresh processes.
constexpr std::size_t fresh_tries = 3;

// A wild access may raise any signal, so of a crash only its phase and an abort's message count.
bool is_same_failure(const CaseResult& result, const CaseResult& seen) {
  const auto words = [](const CaseResult& failure, Aspect aspect) {
    const auto found = failure.profile.aspects.find(aspect);
    return found == failure.profile.aspects.end() ? std::set<std::string>() : found->second.words;
  };
  return result.fails_as(seen) &&
         (result.status != ResultStatus::crash ||
          (words(result, Aspect::phase) == words(seen, Aspect::phase) &&
           words(result, Aspect::message) == words(seen, Aspect::message)));
}

class Triage {
 public:
  Triage(const CheckResults& run, const RunSettings& settings) : run_(run), settings_(settings) {}

  // Several threads may call it.
  void add(std::size_t member, const std::stop_token& stop) {
    FailureGroup single{.members = {member}};
    std::unique_lock lock(mutex_);
    std::size_t& duplicates =
        duplicates_[{run_.cases[member].family, run_.results[member].symptom}];
    single.passed_over = duplicates >= max_duplicates || is_explained(single, nullptr);
    if (!single.passed_over) {
      lock.unlock();
      single.shrunk = shrunk_case(single, stop);
      if (single.shrunk) single.constructs = single.shrunk->constructs.text();
      lock.lock();
      const bool is_new = single.shrunk && !is_explained(single, constructs_in(single));
      duplicates = is_new ? 0 : duplicates + 1;
    }
    singles_.push_back(single);
  }

  // Each under the simplest that explains it. Those that a stop left out stand alone.
  std::vector<FailureGroup> merged(const std::vector<std::size_t>& failures) {
    for (const std::size_t member : failures) {
      if (std::ranges::count(singles_, std::vector{member}, &FailureGroup::members) == 0)
        singles_.push_back({.members = {member}});
    }
    const auto order_of = [](const FailureGroup& group) {
      const ShrunkCase* shrunk = group.shrunk.get();
      return shrunk == nullptr ? std::tuple(SIZE_MAX, SIZE_MAX, group.members[0])
                               : std::tuple(shrunk->constructs.minor.size(),
                                            shrunk->plan.source.size(), group.members[0]);
    };
    std::sort(singles_.begin(), singles_.end(), [&](const FailureGroup& a, const FailureGroup& b) {
      return order_of(a) < order_of(b);
    });
    std::vector<FailureGroup> groups;
    for (const FailureGroup& single : singles_) {
      const auto cause = std::find_if(groups.begin(), groups.end(), [&](const FailureGroup& group) {
        return explains(group, single, constructs_in(single));
      });
      if (cause == groups.end()) {
        groups.push_back(single);
      } else {
        cause->members.push_back(single.members[0]);
      }
    }
    for (FailureGroup& group : groups) {
      std::sort(group.members.begin() + 1, group.members.end());
      group.pattern = pattern_of(run_, group.members);
    }
    return groups;
  }

 private:
  static const Constructs* constructs_in(const FailureGroup& group) {
    return group.shrunk ? &group.shrunk->constructs : nullptr;
  }

  // The mutex must be held.
  bool is_explained(const FailureGroup& single, const Constructs* constructs) const {
    return std::any_of(singles_.begin(), singles_.end(), [&](const FailureGroup& earlier) {
      return earlier.shrunk && explains(earlier, single, constructs);
    });
  }

  // The other's constructs are null if it has not been shrunk.
  bool explains(const FailureGroup& cause, const FailureGroup& other,
                const Constructs* constructs) const {
    const CaseResult& first = run_.results[cause.members[0]];
    const CaseResult& second = run_.results[other.members[0]];
    // One fault may give a wrong value in one kernel, and lose a write in another.
    const bool alike = first.symptom == second.symptom ||
                       (first.status == ResultStatus::fail && first.symptom != refused_group &&
                        second.symptom != refused_group);
    if (first.status != second.status || !alike) return false;
    // A case is known or expected only if a list says so of that case.
    if (first.expected != second.expected || first.known != second.known ||
        first.change != second.change ||
        first.beyond_known.has_value() != second.beyond_known.has_value())
      return false;
    if (first.symptom.find(stderr_tail_prefix) != std::string::npos) return true;
    if (constructs != nullptr) return cause.shrunk && cause.shrunk->constructs.explain(*constructs);
    return cause.passed_over && other.passed_over &&
           run_.cases[cause.members[0]].family == run_.cases[other.members[0]].family;
  }

  std::shared_ptr<ShrunkCase> shrunk_case(const FailureGroup& single, const std::stop_token& stop) {
    const CaseInfo& info = run_.cases[single.members[0]];
    const CaseResult& seen = run_.results[single.members[0]];
    // A step that hangs takes a whole timeout, and a faulty compiler may hang on any. This stays
    // long enough that a slow build is not taken for a hang. The reproducer gets the full one.
    constexpr double shortest = 2;
    RunSettings settings = settings_;
    const double usual = seen.status == ResultStatus::timeout ? 0 : seen.seconds;
    settings.timeout =
        std::min(settings.timeout, std::max({settings.timeout / 10, shortest, usual}));
    CaseWorker worker(run_.device, settings, stop);
    worker.muted = true;
    if (worker.build({info.name}, info.definition) || !worker.run(info).fails_as(seen))
      return nullptr;

    const auto with_flags = [&](TestPlan plan) {
      plan.options = trim(settings_.flags + ' ' + plan.options);
      if (info.requirements.newer_language)
        plan.options += ' ' + newer_language_option(run_.device.info());
      return plan;
    };
    const Stopwatch stopwatch;
    bool afresh = false;
    const auto keeps_failing = [&](const std::function<CaseResult()>& run) {
      for (std::size_t tries = afresh ? fresh_tries : 1; tries > 0; --tries) {
        if (afresh) worker.restart();
        if (!is_same_failure(run(), seen)) return false;
      }
      return true;
    };
    const auto still_fails = [&](const TestPlan& plan) {
      return keeps_failing([&] { return worker.run(with_flags(plan)); });
    };
    const auto is_duplicate = [&](const Constructs& constructs) {
      const std::scoped_lock lock(mutex_);
      return is_explained(single, &constructs);
    };
    const ShrinkRequest request{info.name, settings_.seed, still_fails,
                                [&] { return stopwatch.seconds() < seconds_for_a_case; },
                                is_duplicate};
    ShrunkCase shrunk = info.shrink(request);
    // A fault that reads what was left in memory may have come to need earlier kernels, or luck. If
    // the whole kernel did not, it starts again.
    afresh = true;
    try {
      if (!is_duplicate(shrunk.constructs) && !still_fails(shrunk.plan) && request.has_time() &&
          keeps_failing([&] { return worker.run(info); })) {
        ShrunkCase again = info.shrink(request);
        if (!stop.stop_requested()) shrunk = std::move(again);
      }
    } catch (const Cancelled&) {
      // It has failed at least once.
    }
    shrunk.plan = with_flags(shrunk.plan);
    return std::make_shared<ShrunkCase>(shrunk);
  }

  const CheckResults& run_;
  const RunSettings& settings_;
  std::mutex mutex_;
  std::vector<FailureGroup> singles_;
  std::map<std::pair<std::string, std::string>, std::size_t> duplicates_;
};

}  // namespace

void triage(CheckResults& run, const RunSettings& settings, const Observer& observer) {
  std::vector<FailureGroup> groups;
  std::vector<std::size_t> failures;
  for (const FailureGroup& group : run.groups) {
    if (run.cases[group.members[0]].shrink == nullptr) {
      groups.push_back(group);
      continue;
    }
    failures.insert(failures.end(), group.members.begin(), group.members.end());
  }
  Triage triage(run, settings);
  try {
    for_each_in_pool(
        failures.size(), settings.jobs, observer.stop,
        [&](std::size_t at, const std::stop_token& stop) { triage.add(failures[at], stop); },
        [&](double fraction) {
          observer.on_progress({"Reducing", fraction});
        });
  } catch (const Cancelled&) {
    // The kernels are kept as far as they were reduced.
  }
  for (const FailureGroup& group : triage.merged(failures)) groups.push_back(group);
  run.groups = groups;
}

}  // namespace clproof

#include "kernels/diagnose/verdict.hpp"

#include "harness/check/sanitizing.hpp"

#include <fmt/core.h>

#include <map>

namespace clproof::kernels {
namespace {

/// What each build that was asked says of the program's results.
class Witnesses {
 public:
  using enum BuildComparison::Outcome;

  Witnesses(bool is_sanitized, const CompareBuilds& compare) : compare_(compare) {
    if (is_sanitized) ask({.is_rewritten = true});
    ask({.is_unoptimised = true});
    const auto elsewhere = ask({.is_on_reference_device = true});
    const std::size_t against = with(differs).size();
    if (against == 0 || against > supporters() || !is_sanitized) return;
    // The other build may be the wrong one, so one that is unlike all of these decides.
    const bool has_reference = elsewhere != absent && elsewhere != inconclusive;
    const auto last = ask({has_reference, !has_reference, true});
    is_outvoted = last != differs && supporters() > against;
    is_tied = last != differs && !is_outvoted;
  }

  std::size_t supporters() const { return with(agrees).size() + with(allowed).size(); }

  // The best witness comes first: a plain build, on another driver if there is one.
  std::vector<OtherBuild> with(BuildComparison::Outcome outcome) const {
    std::vector<OtherBuild> builds;
    for (const auto& [build, answer] : answers) {
      if (answer.outcome == outcome) builds.push_back(build);
    }
    std::ranges::sort(builds, {}, [](const OtherBuild& each) {
      return std::tuple(each.is_rewritten, !each.is_on_reference_device, each.is_unoptimised);
    });
    return builds;
  }

  std::map<OtherBuild, BuildComparison> answers;
  /// Whether those that differ are outvoted.
  bool is_outvoted = false;
  bool is_tied = false;

 private:
  BuildComparison::Outcome ask(const OtherBuild& build) {
    return (answers[build] = compare_(build)).outcome;
  }

  const CompareBuilds& compare_;
};

// What a user should know of a pass.
std::string remark_on(const Witnesses& witnesses) {
  using enum BuildComparison::Outcome;
  for (const OtherBuild& build : witnesses.with(differs)) {
    return fmt::format("most builds agree with the program, so {} seems wrong; in the program, {}",
                       name_of(build), witnesses.answers.at(build).reason);
  }
  for (const OtherBuild& build : witnesses.with(inconclusive)) {
    return fmt::format("not compared with {}: {}", name_of(build),
                       witnesses.answers.at(build).reason);
  }
  for (const OtherBuild& build : witnesses.with(allowed))
    return "builds differ, but that proves nothing: " + witnesses.answers.at(build).reason;
  return "";
}

}  // namespace

LaunchVerdict verdict_on(const Sanitization& found, bool is_strict,
                         const CompareBuilds& with_program, const CompareBuilds& with_replay) {
  using enum BuildComparison::Outcome;
  LaunchVerdict verdict{with_sanitization({}, found, is_strict)};
  CaseResult& result = verdict.result;
  if (is_failure(result.status)) {
    result.blame = blame_for(result, is_strict, with_replay);
    return verdict;
  }
  const Witnesses witnesses(found.is_complete(), with_program);
  const std::vector<OtherBuild> differing = witnesses.with(differs);
  if (differing.empty() || witnesses.is_outvoted) {
    result.detail = remark_on(witnesses);
    const auto unoptimised = witnesses.answers.at({.is_unoptimised = true}).outcome;
    verdict.passed_unoptimised = unoptimised == agrees || unoptimised == allowed;
    if (!found.is_complete() && witnesses.with(agrees).empty()) {
      result.status = ResultStatus::skip;
      result.detail = fmt::format("{}; {}", found.obstacle, result.detail);
    }
    if (witnesses.supporters() == 0 && found.findings.empty()) result.status = ResultStatus::skip;
    return verdict;
  }
  const OtherBuild& witness = verdict.witness.emplace(differing[0]);
  result.detail =
      fmt::format("it differs from {}: {}", name_of(witness), witnesses.answers.at(witness).reason);
  result.status =
      with_replay(witness).outcome == differs ? ResultStatus::fail : ResultStatus::flaky;
  result.first_status = ResultStatus::fail;
  result.symptom = names_of(Symptom::wrong_value).group;
  result.profile.add(Symptom::wrong_value);
  result.blame = blame_for(result, is_strict, [&](const OtherBuild& build) {
    return witnesses.answers.contains(build) ? witnesses.answers.at(build) : BuildComparison();
  });
  if (witnesses.is_tied && result.blame->party == Blame::Party::driver)
    result.blame = {Blame::Party::unknown,
                    "as many builds agree as disagree; compare it with another driver"};
  return verdict;
}

}  // namespace clproof::kernels

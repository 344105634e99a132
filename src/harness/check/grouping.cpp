#include "harness/check/grouping.hpp"

#include "core/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

namespace clproof {
namespace {

using Traits = std::vector<int>;

bool are_neighbours(const Traits& a, const Traits& b, const std::vector<const Traits*>& passed) {
  std::size_t differences = 0;
  for (std::size_t trait = 0; trait < a.size(); ++trait)
    differences += a[trait] != b.at(trait) ? 1 : 0;
  if (differences > std::max<std::size_t>(a.size() / 2, 1)) return false;
  const auto lies_between = [&](const Traits* other) {
    for (std::size_t trait = 0; trait < a.size(); ++trait) {
      if (other->at(trait) != a[trait] && other->at(trait) != b[trait]) return false;
    }
    return true;
  };
  return std::none_of(passed.begin(), passed.end(), lies_between);
}

/// What all the failures of a group have in common.
struct FailureKind {
  auto tied() const {
    return std::tie(family, status, symptom, expected, known, beyond_known, change);
  }
  bool operator<(const FailureKind& other) const { return tied() < other.tied(); }

  std::string family;
  ResultStatus status = ResultStatus::fail;
  std::string symptom;
  bool expected = false;
  std::optional<std::string> known;
  bool beyond_known = false;
  CaseChange change = CaseChange::none;
};

// That two generated kernels give wrong values says nothing about why, until they are reduced.
const std::string& family_of(const CaseInfo& info, const CaseResult& result) {
  const bool lacks_evidence =
      info.numbered && result.symptom.find(stderr_tail_prefix) == std::string::npos;
  return info.family.empty() || lacks_evidence ? info.name : info.family;
}

FailureKind kind_of(const CaseInfo& info, const CaseResult& result) {
  FailureKind kind{.status = result.status,
                   .expected = result.expected,
                   .known = result.known,
                   .beyond_known = result.beyond_known.has_value(),
                   .change = result.change};
  if (kind.known) return kind;
  kind.family = family_of(info, result);
  kind.symptom = result.symptom;
  return kind;
}

}  // namespace

// Each part of the names, or its common start and a star.
std::string pattern_of(const CheckResults& run, const std::vector<std::size_t>& members) {
  std::vector<std::string> common = split(run.results[members[0]].name, "/");
  for (const std::size_t member : members) {
    const std::vector<std::string> parts = split(run.results[member].name, "/");
    if (parts.size() != common.size()) {
      common.resize(std::min(parts.size(), common.size()));
      if (!common.back().ends_with('*')) common.back() += '*';
    }
    for (std::size_t at = 0; at < common.size(); ++at) {
      const auto [end, other_end] =
          std::mismatch(common[at].begin(), common[at].end(), parts[at].begin(), parts[at].end());
      if (end != common[at].end() || other_end != parts[at].end())
        common[at] = std::string(common[at].begin(), end) + '*';
    }
  }
  return fmt::format("{}", fmt::join(common, "/"));
}

const FailureGroup* GroupedResults::group_of(std::size_t result) const {
  const auto found = std::find_if(groups.begin(), groups.end(), [&](const FailureGroup& group) {
    return group.members[0] == result ||
           std::binary_search(group.members.begin() + 1, group.members.end(), result);
  });
  return found == groups.end() ? nullptr : &*found;
}

Tally GroupedResults::tally() const {
  Tally counts{.not_run = not_run, .interrupted = interrupted || not_run > 0};
  for (const CaseResult& result : results) counts.add(result.status, result.expected);
  return counts;
}

std::vector<FailureGroup> group_failures(const CheckResults& run) {
  std::map<std::string, std::vector<const Traits*>> passed;
  std::map<FailureKind, std::vector<std::size_t>> alike;
  for (std::size_t index = 0; index < run.results.size(); ++index) {
    const CaseResult& result = run.results[index];
    const CaseInfo& info = run.cases[index];
    // Numbered cases are in no order, so none lies between two others.
    if (result.status == ResultStatus::pass && !info.numbered)
      passed[family_of(info, result)].push_back(&info.traits);
    if (is_failure(result.status)) alike[kind_of(info, result)].push_back(index);
  }

  std::vector<FailureGroup> groups;
  for (auto& [kind, left] : alike) {
    const std::vector<const Traits*>& passed_here = passed[kind.family];
    const bool kind_is_known = kind.known.has_value();
    while (!left.empty()) {
      std::vector<std::size_t> members{left.front()};
      left.erase(left.begin());
      for (std::size_t next = 0; next < members.size(); ++next) {
        const Traits& own = run.cases[members[next]].traits;
        const auto linked = std::stable_partition(left.begin(), left.end(), [&](std::size_t other) {
          return !kind_is_known && !are_neighbours(own, run.cases[other].traits, passed_here);
        });
        members.insert(members.end(), linked, left.end());
        left.erase(linked, left.end());
      }
      std::sort(members.begin(), members.end());
      groups.push_back({members, pattern_of(run, members)});
    }
  }
  std::sort(groups.begin(), groups.end(), [](const FailureGroup& a, const FailureGroup& b) {
    return a.members[0] < b.members[0];
  });
  return groups;
}

std::string_view caveat_on(const Reproducer& reproducer) {
  if (reproducer.compiled) return "";
  return reproducer.interrupted
             ? " (its launches failed, but the run was interrupted before it was compiled)"
             : " (its launches were run and failed, but cc could not compile it here)";
}

std::vector<std::string> remarks_on(const FailureGroup& group, const CaseResult& result) {
  std::vector<std::string> lines;
  if (result.sanitization) lines = lines_of(result.sanitization->findings);
  if (!result.build_log.empty() && !result.expected) {
    lines.emplace_back("Build log:");
    for (const std::string& line : split(result.build_log, "\n")) lines.push_back("  " + line);
  }
  if (group.members.size() > 1) {
    lines.push_back(fmt::format("One of {} cases that fail alike, among {}", group.members.size(),
                                group.pattern));
  }
  if (!group.constructs.empty()) lines.push_back("Reduced, it has " + group.constructs);
  if (group.passed_over)
    lines.emplace_back(
        "Not reduced, as others like it only showed faults above; name one to reduce it");
  if (!result.rule.empty()) lines.push_back("Rule: " + result.rule);
  if (result.known) lines.push_back("A known fault of this driver: " + *result.known);
  if (result.beyond_known) lines.push_back("Not the known failure: " + *result.beyond_known);
  if (result.change == CaseChange::worse) lines.push_back("Worse than before: " + result.how_worse);
  if (const std::optional<Blame>& blame = result.blame)
    lines.push_back(fmt::format("Blame: {}; {}", name_of(blame->party), blame->reason));
  if (!group.kernel_file.empty()) lines.push_back("Kernel file: " + group.kernel_file.string());
  if (group.cured_by_opt_disable) {
    lines.emplace_back(*group.cured_by_opt_disable ? "-cl-opt-disable cures it"
                                                   : "-cl-opt-disable does not cure it");
  }
  if (const std::optional<Reproducer>& reproducer = group.reproducer) {
    lines.push_back(
        fmt::format("Reproducer{}: {}{}",
                    reproducer->kernel_lines == 0
                        ? ""
                        : ", with a kernel of " + count_of(reproducer->kernel_lines, "line"),
                    reproducer->folder.string(), caveat_on(*reproducer)));
  }
  return lines;
}

}  // namespace clproof

#pragma once

#include "harness/check/case.hpp"

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clproof {

struct Reproducer {
  std::filesystem::path folder;
  /// 0 if it has no kernel.
  std::size_t kernel_lines = 0;
  /// Whether reproduce.c itself was compiled and seen to fail. Its plan always was.
  bool compiled = false;
  /// Whether a stop cut its reduction short, or came before it could be compiled.
  bool interrupted = false;
};

/// Failures that seem to have one cause.
struct FailureGroup {
  /// Indices of results. The first stands for the rest, which are in order.
  std::vector<std::size_t> members;
  /// A glob for all their names.
  std::string pattern;

  /// From `triage`: the first member, made simple.
  std::shared_ptr<const ShrunkCase> shrunk;
  /// The constructs that are then left in it, in words.
  std::string constructs;
  /// Whether they were not reduced, after many others like them had shown nothing new.
  bool passed_over = false;

  // From `diagnose`.
  std::optional<bool> cured_by_opt_disable;
  std::optional<Reproducer> reproducer;
  /// For a launch that was captured from a program.
  std::filesystem::path kernel_file;
};

/// The part of CheckResults that can go to another host.
struct GroupedResults {
  /// Null unless that result is a failure.
  const FailureGroup* group_of(std::size_t result) const;
  /// The result that stands for a group. All its members are expected, or known, if this one is.
  const CaseResult& first_of(const FailureGroup& group) const { return results[group.members[0]]; }
  Tally tally() const;

  std::vector<CaseResult> results;
  std::vector<FailureGroup> groups;
  /// Number of cases that an interruption left out.
  std::size_t not_run = 0;
  /// A search can be interrupted after all the chosen cases have run.
  bool interrupted = false;
};

/// What `check` learnt about one device.
struct CheckResults : GroupedResults {
  explicit CheckResults(DescribedDevice checked, std::vector<CaseInfo> chosen = {})
      : device(std::move(checked)), cases(std::move(chosen)) {}

  DescribedDevice device;
  /// Those that finished, in the order of their results.
  std::vector<CaseInfo> cases;
  double seconds = 0;
  /// Whether the journal or a reproducer could not be written. The observer was told why.
  bool lost_output = false;
};

/// Two failures are linked if they are of one family and symptom, and differ in few traits, and no
/// case that passed lies between them. A group is all that links reach, or else all that one known
/// fault explains. Generated kernels have no traits, so only the same message before a crash
/// links them.
std::vector<FailureGroup> group_failures(const CheckResults& run);

/// A glob for the names of some results.
std::string pattern_of(const CheckResults& run, const std::vector<std::size_t>& members);

/// What to put after its path, if it was not seen to fail.
std::string_view caveat_on(const Reproducer& reproducer);

/// What is known of one of a group's failures beyond its detail, a line for each thing.
std::vector<std::string> remarks_on(const FailureGroup& group, const CaseResult& result);

}  // namespace clproof

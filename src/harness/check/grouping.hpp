#pragma once

#include "harness/check/case.hpp"
#include "harness/check/expectations.hpp"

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
};

/// Failures that seem to have one cause.
struct FailureGroup {
  /// Indices of results. The first stands for the rest, which are in order.
  std::vector<std::size_t> members;
  /// A glob for all their names.
  std::string pattern;
  /// Whether the user's expectations excuse them.
  bool expected = false;
  /// The line on the fault, if it is in the list of known ones.
  std::optional<std::string> known;
  /// If a list names the first member but does not excuse it: how it exceeds that line.
  std::optional<std::string> beyond_known;

  /// From `triage`: the first member, made simple.
  std::shared_ptr<const ShrunkCase> shrunk;
  /// What is then left in it, in words.
  std::string constructs;
  /// Or whether they were left alone, after many others like them had shown nothing new.
  bool passed_over = false;

  // From `diagnose`.
  std::optional<bool> cured_by_opt_disable;
  std::optional<Reproducer> reproducer;
};

/// The part of DeviceResults that can go to another host.
struct GroupedResults {
  /// Null unless that result is a failure.
  const FailureGroup* group_of(std::size_t result) const;

  std::vector<CaseResult> results;
  std::vector<FailureGroup> groups;
  /// Left out by an interruption.
  std::size_t not_run = 0;
  /// A search can be interrupted after all the chosen cases have run.
  bool interrupted = false;
};

/// What `check` learnt about one device.
struct DeviceResults : GroupedResults {
  explicit DeviceResults(Device checked, std::vector<CaseInfo> chosen = {})
      : device(std::move(checked)), cases(std::move(chosen)) {}

  Device device;
  /// Those that finished, in the order of their results.
  std::vector<CaseInfo> cases;
  double seconds = 0;
};

/// Two failures are linked if they are of one family and symptom, and differ in few traits, and no
/// case that passed lies between them. A group is all that links reach, or else all that one known
/// fault explains. Generated kernels have no traits, so only the same last words of a crash link
/// them.
std::vector<FailureGroup> group_failures(const DeviceResults& run,
                                         const Expectations& expectations);

/// A glob for the names of some results.
std::string pattern_of(const DeviceResults& run, const std::vector<std::size_t>& members);

/// What is known of one of a group's failures beyond its detail, a line for each thing.
std::vector<std::string> remarks_on(const FailureGroup& group, const CaseResult& result);

}  // namespace clproof

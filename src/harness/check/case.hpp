#pragma once

#include "core/runtime/features.hpp"
#include "harness/check/blame.hpp"
#include "harness/check/finding.hpp"
#include "harness/measure/verdict.hpp"
#include "harness/plan/judge.hpp"
#include "harness/result.hpp"
#include "harness/workers/fault.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clproof {

inline constexpr std::uint64_t default_check_seed = 16;

/// What stands between a crash's detail and the last line that the driver printed.
inline constexpr std::string_view stderr_tail_prefix = "; it had printed: ";

/// A driver that aborts has usually just said why. For a crash, this moves the last line that was
/// `printed` to the end of its detail.
void add_last_words(Fault& fault, std::string& printed);

/// The first errors of a build log, each without the place before it, which often names a temporary
/// file.
std::vector<std::string> build_errors_in(std::string_view log);

/// The first two parts of a case's name: its suite and its function.
inline std::string function_of(const std::string& case_name) {
  return case_name.substr(0, case_name.find('/', case_name.find('/') + 1));
}

/// How a case's result differs from that in an earlier report.
enum class CaseChange { none, new_failure, worse, fixed, newly_skipped };

inline std::string_view name_of(CaseChange change) {
  return std::array{"", "new", "worse", "fixed", "skipped"}.at(static_cast<std::size_t>(change));
}

struct CaseResult {
  /// Whether it seems to be the failure that was `seen` before.
  bool fails_as(const CaseResult& seen) const {
    return status == seen.failure_status() &&
           (status == ResultStatus::crash || symptom == seen.symptom);
  }
  bool is_unexpected_failure() const { return is_failure(status) && !expected; }
  /// Its status, or for a flaky case the one that it failed with.
  ResultStatus failure_status() const {
    return status == ResultStatus::flaky ? first_status : status;
  }

  std::string name;
  ResultStatus status = ResultStatus::pass;
  std::string detail;
  /// What failures with one cause have in common, such as "missing write".
  std::string symptom;
  /// For a flaky case, how it failed.
  ResultStatus first_status = ResultStatus::pass;
  double seconds = 0;
  /// Kernel time for one element: the mean and the best over the case's launches, or 0.
  double average_ns = 0;
  double best_ns = 0;
  std::optional<Accuracy> accuracy;
  /// How it failed. A generated kernel's has its seed even if it passed.
  FailureProfile profile;
  /// The log of a program that did not build. It is cut short if long, and its lines are printable.
  std::string build_log;
  /// Every user's kernel has the first of these, and one that failed has both.
  std::optional<Sanitization> sanitization;
  std::optional<Blame> blame;

  /// For a failure of one of clproof's own cases: the specification, its version and the section.
  std::string rule;

  // From `Expectations::annotate`. Journals do not store these.
  /// Whether the user's list excuses it, and whether it passed although the list says that it
  /// fails.
  bool expected = false;
  bool unexpected_pass = false;
  /// The comment on the fault, if clproof's own list has it.
  std::optional<std::string> known;
  /// If a list names the case but does not excuse this failure: how it exceeds that line.
  std::optional<std::string> beyond_known;
  CaseChange change = CaseChange::none;
  std::string how_worse;
};

/// A part of OpenCL's specifications.
struct Rule {
  enum class Specification { language, api };

  Specification specification = Specification::language;
  std::string_view section;
};
using FindRule = Rule (*)(const CaseResult& failure);

struct ShrunkCase;
struct ShrinkRequest;

struct CaseInfo {
  bool is_users() const { return !definition.empty(); }

  std::string name;
  /// The name of its batch. Cases of one batch share a program.
  std::string batch;
  /// Optional. Small batches of one pool are merged, because every program takes time to start.
  std::string pool;
  Requirements requirements;
  /// Roughly its hundredths of a second on a CPU, building included. The longest batches start
  /// first.
  double cost = 1;
  /// Whether --quick runs it.
  bool quick = true;
  /// Whether its launches take milliseconds, so that a hang can be suspected early.
  bool brief = false;
  /// Whether -t gives its time.
  bool timed = false;
  /// For an exhaustive sweep: the case that it extends or, ending in a slash, how their names
  /// begin.
  std::string extends;
  /// Only failures of one family can have one cause. Empty for a family of its own.
  std::string family;
  /// What tells it from the rest of its family, such as its width and its address space.
  std::vector<int> traits;
  /// For a user's own kernel: what the worker needs to build it, and a hash that changes with it,
  /// so that a journal's result is not stale.
  std::string definition;
  std::string fingerprint;
  /// Whether a driver may well complain of it, or leave debugging files where it runs. The user is
  /// spared both.
  bool upsets_driver = false;
  /// Whether its name ends in a number, and any other number there names a case too.
  bool numbered = false;
  /// Null for a user's kernel.
  FindRule rule = nullptr;
  /// Optional: simplifies a failing case by changing what it computes, which no plan can do.
  ShrunkCase (*shrink)(const ShrinkRequest&) = nullptr;
};

/// Gives a failure its `rule`, in the version that the device must follow.
void cite_rule(CaseResult& result, const CaseInfo& info, const DeviceInfo& device);

/// What it means for a case that its worker gave no result. Throws InputError if the user is the
/// cause.
CaseResult result_of(const Fault& fault);

}  // namespace clproof

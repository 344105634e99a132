#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// What the sanitizer says of a user's kernel. docs/kernels/sanitizer.md defines each kind.

namespace clproof {

struct SourceLine {
  std::string file;
  /// It counts from 1, in the user's own text.
  std::size_t line = 0;
  std::string function;
  /// The line itself, without its indentation.
  std::string text;
};

/// Something that one work-item did.
struct WorkItemStep {
  const SourceLine& place() const { return stack.at(0); }

  /// Such as "read of 4 bytes".
  std::string action;
  /// Its global id, in each dimension of the launch.
  std::vector<std::size_t> work_item;
  /// The line, and then the calls that led there. It is never empty.
  std::vector<SourceLine> stack;
};

/// One cause of undefined behaviour, with one example of it.
struct Finding {
  enum class Kind {
    out_of_bounds,
    misaligned,
    race,
    divergent_barrier,
    uninitialized,
    division_by_zero,
    signed_overflow
  };

  std::string_view severity() const { return is_note ? "note" : "error"; }

  Kind kind = Kind::out_of_bounds;
  /// Whether it is a note, which fails only a strict check, rather than an error.
  bool is_note = false;
  /// It names the object, with its size and the index.
  std::string message;
  WorkItemStep step;
  /// A race's other access, or the other end of an uninitialised value's way from read to use.
  std::optional<WorkItemStep> other;
};

struct Sanitization {
  bool is_complete() const { return obstacle.empty(); }
  /// Whether the user must be told that it is not complete.
  bool has_obstacle() const { return is_wanted && !is_complete(); }
  bool has_error() const { return has_unplaced_error || has_error_finding(); }
  bool has_error_finding() const;

  /// Errors come first, and each sort is in the order of the source.
  std::vector<Finding> findings;
  /// Why not every check could be made. It is empty if the kernel was sanitized.
  std::string obstacle;
  /// Whether a check failed, and the obstacle kept its line from being found or cleared.
  bool has_unplaced_error = false;
  /// The device's time for one launch with every check.
  double seconds = 0;
  /// The buffer arguments that no statement of the kernel can read.
  std::vector<std::string> unread_arguments;
  /// Those of them that would be taken as scratch memory, though the user has not said so.
  std::vector<std::string> unverified_outputs;
  /// False if the user turned the sanitizer off, or the case was skipped.
  bool is_wanted = true;
};

struct SanitizerOptions {
  bool is_on = true;
  /// Whether a note fails, and so does a kernel that could not be sanitized.
  bool is_strict = false;
};

/// Such as "out-of-bounds".
std::string_view name_of(Finding::Kind kind);
std::optional<Finding::Kind> finding_kind_named(std::string_view name);

/// Adds the findings of a later launch, unless an earlier one of their kind is on the same line.
void add_findings(std::vector<Finding>& findings, const std::vector<Finding>& later);

/// One printable line, with its kind, place and message.
std::string summary_of(const Finding& finding);
/// The printable lines of a report on the first few findings, with their steps and stacks.
std::vector<std::string> lines_of(std::span<const Finding> findings);

}  // namespace clproof

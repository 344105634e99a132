#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

// Whose fault the failure of a user's kernel is. docs/kernels/your-kernel.md gives the rule.

namespace clproof {

struct CaseResult;

struct Blame {
  enum class Party { kernel, driver, unknown };

  Party party = Party::unknown;
  /// The evidence or, if the party is unknown, what would settle it.
  std::string reason;
};
std::string_view name_of(Blame::Party party);
std::optional<Blame::Party> party_named(std::string_view name);

/// Another build of the same kernel, with the same values of its parameters.
struct OtherBuild {
  auto operator<=>(const OtherBuild&) const = default;

  bool is_on_reference_device = false;
  bool is_unoptimised = false;
  /// Whether it is the sanitizer's, whose source a compiler's fault seldom survives in.
  bool is_rewritten = false;
  /// Whether to ask only if it too writes to an input or a guard.
  bool is_about_writes = false;
};
/// Such as "an unoptimised build".
std::string name_of(const OtherBuild& build);

/// What that build did, beside the tested one.
struct BuildComparison {
  enum class Outcome {
    /// The user gave no reference device.
    absent,
    /// It gives the same values to within rounding, or makes a forbidden write too.
    agrees,
    differs,
    /// It differs in a way that OpenCL allows.
    allowed,
    /// A difference would prove nothing, or it could not be run.
    inconclusive,
  };

  Outcome outcome = Outcome::absent;
  /// Where it differs, or why that is allowed or inconclusive.
  std::string reason;
  /// If it differs: what in the kernel may be the cause, though the sanitizer cannot check it.
  std::string doubt;
};
using CompareBuilds = std::function<BuildComparison(const OtherBuild&)>;

/// The failure must have its `sanitization`. A comparison costs a build, so it asks only for those
/// that could change the answer.
Blame blame_for(const CaseResult& failure, bool is_strict, const CompareBuilds& compare);

}  // namespace clproof

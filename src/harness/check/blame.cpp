#include "harness/check/blame.hpp"

#include "core/base/text.hpp"
#include "harness/check/sanitizing.hpp"

#include <fmt/core.h>

#include <array>

namespace clproof {
namespace {

using Party = Blame::Party;

// Journals store these, so they must not change.
constexpr auto party_names = std::to_array<std::string_view>({"kernel", "driver", "unknown"});

constexpr std::string_view try_another_driver =
    "give a device of another driver with --reference-device";

Blame unknown_blame(std::string advice) { return {Party::unknown, std::move(advice)}; }

// Nothing if another build's disagreement would be the driver's fault.
std::optional<std::string> why_not_comparable(const CaseResult& failure,
                                              const Sanitization& found) {
  if (!found.findings.empty())
    return "mend the notes first, because a compiler may assume that they never happen";
  if (failure.profile.has(Symptom::build_failure))
    return "if the build log shows no mistake in the source, build it with another driver";
  if (!found.is_complete()) return "sanitize the kernel, because it may have undefined behaviour";
  if (failure.symptom == sanitizer_group) return "describe that buffer, and check it again";
  if (failure.status == ResultStatus::flaky)
    return "it did not fail again; soak the device, and check the kernel on another";
  if (failure.status == ResultStatus::error && !failure.profile.aspects.contains(Aspect::call))
    return "check the kernel on another driver";
  return std::nullopt;
}

Blame blame_by_comparing(const CaseResult& failure, const BuildComparison& unoptimised,
                         const CompareBuilds& compare, bool wrote) {
  using enum BuildComparison::Outcome;
  constexpr std::string_view clean = "the sanitizer finds nothing";
  const auto blame_driver = [&](const BuildComparison& other, std::string_view name) -> Blame {
    const std::string evidence = fmt::format("{}, and {} disagrees", clean, name);
    if (other.doubt.empty()) return {Party::driver, evidence};
    return unknown_blame(fmt::format("{}, but {}", evidence, other.doubt));
  };
  if (unoptimised.outcome == differs) return blame_driver(unoptimised, "an unoptimised build");
  const BuildComparison elsewhere =
      compare({.is_on_reference_device = true, .is_about_writes = wrote});
  if (elsewhere.outcome == differs && elsewhere.doubt.empty())
    return blame_driver(elsewhere, "the reference device");
  const bool has_device = elsewhere.outcome != absent;
  const BuildComparison& last = has_device ? elsewhere : unoptimised;
  // Some faults are there without the optimiser too.
  if (!wrote && elsewhere.outcome != agrees && last.outcome != allowed) {
    const BuildComparison rewritten = compare({.is_rewritten = true});
    if (rewritten.outcome == differs) return blame_driver(rewritten, "its own build");
  }
  if (elsewhere.outcome == differs) return blame_driver(elsewhere, "the reference device");
  if (last.outcome == inconclusive || last.outcome == allowed) {
    return unknown_blame(fmt::format("{}, but {}", clean, last.reason));
  }
  if (failure.status != ResultStatus::fail)
    return unknown_blame(
        "the same kernel then ran to its end; check the timeout and the reference");
  return unknown_blame(
      fmt::format("{}, and {} agrees; check the formula, the expected values and the tolerance{}",
                  clean, has_device ? "the reference device" : "an unoptimised build",
                  has_device ? "" : fmt::format(", or {}", try_another_driver)));
}

}  // namespace

std::string_view name_of(Blame::Party party) {
  return party_names.at(static_cast<std::size_t>(party));
}

std::string name_of(const OtherBuild& build) {
  if (build.is_rewritten && build.is_on_reference_device)
    return "the sanitizer's build on the reference device";
  if (build.is_rewritten)
    return build.is_unoptimised ? "the sanitizer's unoptimised build" : "the sanitizer's build";
  return build.is_on_reference_device ? "the reference device" : "an unoptimised build";
}

std::optional<Blame::Party> party_named(std::string_view name) {
  return enum_named<Party>(party_names, name);
}

Blame blame_for(const CaseResult& failure, bool is_strict, const CompareBuilds& compare) {
  const Sanitization& found = failure.sanitization.value();
  if (found.has_error_finding() || (is_strict && !found.findings.empty()))
    return {Party::kernel, "its behaviour is undefined, so no driver need run it correctly"};
  if (found.has_unplaced_error)
    return unknown_blame("check it on another driver, where the sanitizer may find the line");

  const bool changed_input = failure.profile.has(Symptom::changed_input);
  const bool wrote = failure.status == ResultStatus::fail &&
                     (changed_input || failure.profile.has(Symptom::stray_write));
  std::optional<BuildComparison> unoptimised;
  // The sanitizer would have found a write to a guard, but one to an input is in bounds.
  if (wrote && (changed_input || !found.is_complete())) {
    if (unoptimised.emplace(compare({.is_unoptimised = true, .is_about_writes = true})).outcome ==
        BuildComparison::Outcome::agrees)
      return {Party::kernel, "an unoptimised build also writes where it must not"};
  }
  if (const auto advice = why_not_comparable(failure, found)) return unknown_blame(*advice);
  if (!unoptimised) unoptimised = compare({.is_unoptimised = true, .is_about_writes = wrote});
  return blame_by_comparing(failure, *unoptimised, compare, wrote);
}

}  // namespace clproof

#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace clproof {

/// What was wrong in a case that failed. docs/driver/checking.md lists them.
enum class Symptom {
  /// The case gave a verdict without one.
  unspecified,
  wrong_value,
  missing_write,
  stray_write,
  changed_input,
  build_failure,
  /// An invalid call gave another status than the specified one.
  wrong_code,
  /// A check in the host's code failed, such as that timestamps are in order.
  wrong_result,
  /// A sweep of all floats ends at its first wrong value, so nothing is known of the rest.
  stopped_sweep,
};

/// The group of the symptoms that have no wrong output to show.
inline constexpr std::string_view refused_group = "refused";

/// Journals and expectations files store these, so they must not change.
struct SymptomNames {
  /// Its name in a failure's profile and in an expectations file.
  std::string_view name;
  /// Failures are grouped only if they have the same text here.
  std::string_view group;
};

constexpr SymptomNames names_of(Symptom symptom) {
  constexpr auto table = std::to_array<SymptomNames>({
      {"", ""},
      {"wrong-value", "wrong value"},
      {"missing-write", "missing write"},
      {"stray-write", "stray write"},
      {"changed-input", "changed input"},
      {"build-failure", refused_group},
      {"wrong-code", refused_group},
      {"wrong-result", refused_group},
      {"stopped-sweep", "wrong value"},
  });
  return table.at(static_cast<std::size_t>(symptom));
}

}  // namespace clproof

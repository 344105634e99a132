#pragma once

#include <nlohmann/json_fwd.hpp>

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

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

/// Something that is recorded about a failure. docs/driver/checking.md defines each.
enum class Aspect {
  seed,
  symptom,
  buffer,
  x,
  y,
  z,
  expected,
  actual,
  ulp,
  share,
  call,
  code,
  signal,
  phase,
  message,
};
std::string_view name_of(Aspect aspect);
std::optional<Aspect> aspect_named(std::string_view name);

/// Whether its values are numbers, of which "nan" is the only word.
bool is_numeric(Aspect aspect);
/// Whether only its largest value matters.
inline bool is_maximum(Aspect aspect) { return aspect == Aspect::ulp || aspect == Aspect::share; }

/// The values that an aspect took, or may take.
struct ValueSet {
  /// It includes both ends, and -0 comes before +0.
  struct Interval {
    bool contains(const Interval& other) const;

    double low = 0;
    double high = 0;
  };

  /// Keeps each zero, each infinity and NaN by itself, and one interval for the rest of each sign.
  void add(double number);
  void add(const Interval& interval);

  std::set<std::string> words;
  std::vector<Interval> intervals;
};

/// How a case failed: the values that each aspect took, over all that went wrong in it.
struct FailureProfile {
  void add(Aspect aspect, std::string_view word) { aspects[aspect].words.emplace(word); }
  void add(Symptom symptom) { add(Aspect::symptom, names_of(symptom).name); }
  bool has(Symptom symptom) const;
  /// The largest number that an aspect took, if it took any.
  std::optional<double> largest(Aspect aspect) const;
  FailureProfile& operator+=(const FailureProfile& other);

  std::map<Aspect, ValueSet> aspects;
};

/// Each value as an expectations file has it, such as "nan", "-0", "1..2" or "5%".
std::vector<std::string> texts_of(Aspect aspect, const ValueSet& values);
/// The reverse of `texts_of`. Throws InputError for a malformed number.
ValueSet parse_values(Aspect aspect, const std::vector<std::string>& texts);

/// An object with the texts of each aspect. Journals and reports store this form.
void to_json(nlohmann::json& json, const FailureProfile& profile);
void from_json(const nlohmann::json& json, FailureProfile& profile);

}  // namespace clproof

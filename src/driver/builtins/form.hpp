#pragma once

#include "driver/builtins/call.hpp"
#include "driver/builtins/inputs.hpp"

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace clproof::driver::builtins {

/// One way to write a form. In its texts, `$w` is the width, and `$n` is that as a type's suffix.
struct Spelling {
  /// Of the case, such as "math/sin/float/$w".
  std::string name;
  /// Statements that set `r[i]`, and `s[i]` for a second result, from `$x`, `$y` and `$z`.
  std::string code;
  /// Whether it uses `tile[get_local_id(0)]`, which has the second result's type.
  bool tile = false;
};

/// A built-in or operator that works on each lane by itself, for one choice of types.
struct Form {
  /// A default Answer stands for an absent second result.
  using Answers = std::array<Answer, 2>;
  /// Gives nothing for operands that must not be used, because the behaviour is undefined.
  using Reference = std::function<std::optional<Answers>(const Operands&, const Rules&)>;
  /// A result to about the precision of a double, quickly.
  using Estimate = double (*)(double);
  enum class Flushing { as_device_says, never, always };

  /// They share the reference's work.
  std::vector<Spelling> spellings;
  std::vector<Operand> operands;
  std::vector<ScalarType> results;
  Reference reference;
  std::span<const std::size_t> widths = all_widths;
  /// Whether a subnormal operand or result may become zero.
  Flushing flushing = Flushing::as_device_says;
  /// Whether some results are zeros of a prescribed sign. Those get cases of their own.
  bool signed_zeros = false;
  bool periodic = false;
  /// Optional: answers that the specification may only recommend, and the advice if they differ.
  Reference recommended;
  std::string_view recommendation;
  /// For --exhaustive, which asks the reference only about results that are far from these.
  std::array<Estimate, 2> estimates{};
  std::string options;
  Requirements requirements;
  /// As in CaseInfo. The spelling and the width are added to the traits.
  std::string family;
  std::vector<int> traits;
  /// Whether its first spelling gets a kernel to itself for scalars.
  bool scalar_alone = false;
  /// Of building one call.
  double cost = 0.2;
  /// --quick runs one in this many of its cases.
  std::size_t quick_period = 64;
};

/// Adds a case for each spelling and width, and sweeps if the one operand is a float.
void add_form(Cases& cases, Form form);

/// What each result may be, with all the freedoms that the device and the form have.
std::optional<std::array<Allowed, 2>> allowed_for(const Form& form, const Operands& operands,
                                                  const Rules& rules);

/// Such as "$x, $y".
inline std::string_view operand_list(std::size_t count) {
  return std::string_view("$x, $y, $z").substr(0, 4 * count - 2);
}

/// For a form with one result.
inline std::optional<Form::Answers> one(const Answer& answer) { return Form::Answers{answer}; }

/// For the type of a comparison, which gives 1 in a scalar and -1 in a vector. The answer of
/// `form.reference` must be 0 or 1, and `form.results` is set here.
void add_predicate(Cases& cases, Form form);

}  // namespace clproof::driver::builtins

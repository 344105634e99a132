#pragma once

#include "driver/builtins/call.hpp"
#include "driver/builtins/inputs.hpp"

namespace clproof::driver::builtins {

/// One way to write a form. In its texts, `$w` is the width, and `$n` is that as a type's suffix.
struct Spelling {
  /// The case's name, such as "math/sin/float/$w".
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
  /// A fast function with about the precision of a double.
  using Estimate = double (*)(double);
  enum class Flushing { as_device_says, never, always };

  /// The spellings share their inputs and expected results.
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
  /// With these, --exhaustive asks the reference only about results that are far from them.
  std::array<Estimate, 2> estimates{};
  std::string options;
  Requirements requirements;
  /// These are as in CaseInfo. The spelling and the width are added to the traits.
  std::string family;
  std::vector<int> traits;
  /// Whether its first spelling gets a kernel to itself for scalars.
  bool scalar_alone = false;
  /// The cost of building one call, as in CaseInfo.
  double cost = 0.2;
  /// --quick runs one in this many of its cases.
  std::size_t quick_period = 64;
};

/// The form `r[i] = function($x, ...)`, whose operands and result have one type. Its cases are
/// named SUITE/FUNCTION/TYPE/WIDTH, and then `variant`.
Form function_form(std::string_view suite, std::string_view function, ScalarType type,
                   std::size_t operands, std::string_view variant = "");

/// Adds a case for each spelling and width, and sweeps if the one operand is a float.
void add_form(Cases& cases, Form form);

/// What each result may be, with all the freedoms that the device and the form have.
std::optional<std::array<Allowed, 2>> allowed_for(const Form& form, const Operands& operands,
                                                  const Rules& rules);

/// The answers of a form with one result.
inline std::optional<Form::Answers> one(const Answer& answer) { return Form::Answers{answer}; }

/// Gives nothing where the behaviour is undefined or left to the implementation. A result that the
/// type cannot hold is wrapped.
using IntegerReference = std::optional<Int> (*)(const Integers&);

inline Form::Reference on_integers(IntegerReference reference) {
  return [reference](const Operands& operands,
                     const Rules& /*rules*/) -> std::optional<Form::Answers> {
    const auto& [x, y, z] = operands;
    const std::optional<Int> result = reference({x.ordinal(), y.ordinal(), z.ordinal(), x.type});
    if (!result) return std::nullopt;
    return one(Answer::exactly(static_cast<std::int64_t>(*result)));
  };
}

/// Unsigned arithmetic wraps. Signed arithmetic must not overflow.
inline std::optional<Int> unless_overflow(Int result, ScalarType type) {
  return is_signed_integer(type) && !fits(result, type) ? std::nullopt : std::optional(result);
}

/// Adds a comparison, which gives 1 in a scalar and -1 in a vector. The answer of
/// `form.reference` must be 0 or 1, and `form.results` is set here.
void add_predicate(Cases& cases, Form form);

/// Adds a form that gives the operand with the index `if_true` if its third operand is true, and
/// otherwise the other. A scalar tests the whole of that, and a vector the top bit of each lane.
void add_selection(Cases& cases, Form form, ScalarType condition, std::size_t if_true);

inline constexpr std::size_t zero_sign_sample = 1;

/// Inputs and expected results that serve every width of a form. A second sample, for a form with
/// signed zeros, judges only those. The last, for a form with recommended answers, has only those.
std::vector<Sample> samples_of(const Form& form, const Rules& rules, Random& random);

/// The case that makes a call on all 2^32 floats. The form has one operand, which is a float.
KernelCase sweep_of(std::shared_ptr<const Form> form, const Call& call);

}  // namespace clproof::driver::builtins

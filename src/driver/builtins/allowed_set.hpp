#pragma once

#include "driver/numbers.hpp"
#include "harness/measure/verdict.hpp"
#include "harness/plan/plan.hpp"

#include <optional>
#include <vector>

namespace clproof::driver::builtins {

/// What the specification says that one result must be.
struct Answer {
  enum class Bound { exact, rounded, ulps, absolute, measured, unspecified };

  /// The type holds `value`. An integer type wraps it.
  static Answer exactly(Real value) { return {.exact = value}; }
  static Answer rounded(Real value, Rounding rounding) {
    return {.exact = value, .bound = Bound::rounded, .rounding = rounding};
  }
  static Answer within_ulps(Real value, double ulps) {
    return {.exact = value, .bound = Bound::ulps, .tolerance = ulps};
  }
  static Answer within(Real value, Real tolerance) {
    return {.exact = value, .bound = Bound::absolute, .tolerance = tolerance};
  }
  /// Any result is allowed, and its error is reported.
  static Answer measured(Real value) { return {.exact = value, .bound = Bound::measured}; }
  static Answer unspecified() { return {.bound = Bound::unspecified}; }

  Answer or_else(Real value) const {
    Answer either = *this;
    either.other = value;
    return either;
  }
  Answer with_either_zero() const {
    Answer either = *this;
    either.either_zero = true;
    return either;
  }

  /// The infinitely precise result.
  Real exact = 0;
  Bound bound = Bound::exact;
  Real tolerance = 0;
  Rounding rounding = Rounding::nearest_even;
  /// A second right answer, which is rounded in the same way.
  std::optional<Real> other;
  /// Whether no rule gives a zero's sign.
  bool either_zero = false;
  /// Whether an edge case sets the bound aside, and asks for exactly `exact`.
  bool prescribed = false;
};

/// How to give a float result's error in ULP.
struct ErrorScale {
  /// The error of `actual`, or Accuracy::unbounded.
  double ulps(Value actual) const;

  Real exact = 0;
  /// 0 if the error is not to be reported.
  Real per_ulp = 0;
  /// Empty if there is no bound.
  std::optional<double> allowed_ulps = 0;
};

/// One element of an `Expected`. Any zero that it allows may have either sign.
struct Allowed {
  /// Allows every value.
  static Allowed anything(ScalarType type);
  bool contains(Value actual) const;

  Bits value = 0;
  Bits low = 0;
  Bits high = 0;
  Bits alternative = 0;
  /// Whether `low` and `high` allow more than the other two do.
  bool ranged = false;
  /// Whether `value` is a zero whose sign the specification gives.
  bool signed_zero = false;
  ErrorScale scale;
};

/// Gathers the answers for one result: the true one, then those for flushed operands.
class AllowedSet {
 public:
  /// With `flushes`, a subnormal result may be zero.
  AllowedSet(ScalarType type, bool flushes, const Answer& first);
  void add(const Answer& answer);
  /// A set that is more than one range and one other value becomes `anything`.
  Allowed finish();

 private:
  struct Interval {
    Int low;
    Int high;
  };

  void add_around(Real exact, const Answer& answer);
  void add_interval(Int low, Int high);
  Bits nearest(Real exact, const Answer& answer) const;

  ScalarType type_;
  bool flushes_;
  Allowed allowed_;
  /// Intervals of ordinals, which neither overlap nor touch.
  std::array<Interval, 4> intervals_;
  std::size_t count_ = 0;
  bool nan_ = false;
  bool anything_ = false;
  bool widened_ = false;
};

/// What an output must hold, and how to measure its errors.
struct Output {
  Expected expected;
  /// It is empty for an integer type.
  std::vector<ErrorScale> scales;
};

/// The output whose element `index` is `all[order[index]]`.
Output output_of(ScalarType type, std::span<const Allowed> all, std::span<const std::size_t> order);
/// The output whose elements are `all`, in order.
Output output_of(ScalarType type, std::span<const Allowed> all);

}  // namespace clproof::driver::builtins

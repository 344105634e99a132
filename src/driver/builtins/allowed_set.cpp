#include "driver/builtins/allowed_set.hpp"

#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

namespace clproof::driver::builtins {
namespace {

using Bound = Answer::Bound;

// How far from `exact` a result may be, if its bound is a distance.
Real radius_of(Real exact, const Answer& answer, ScalarType type) {
  if (answer.bound == Bound::absolute) return answer.tolerance;
  // A zero, like an infinity or a NaN, is always prescribed.
  return answer.bound == Bound::ulps && exact != 0 && !answer.prescribed
             ? answer.tolerance * ulp_at(exact, type)
             : 0;
}

// An infinity counts as the power of two that follows the largest number.
Int end_of_range(Real end, ScalarType type, Rounding inward) {
  if (std::abs(end) >= two_to(format_of(type).max_exponent)) end *= infinity;
  return rounded_to(end, type, inward).ordinal();
}

ErrorScale scale_of(const Answer& answer, ScalarType type) {
  ErrorScale scale{.exact = answer.exact, .per_ulp = 1};
  const Real overflow = two_to(format_of(type).max_exponent);
  if (std::isfinite(answer.exact)) {
    scale.exact = std::clamp(answer.exact, -overflow, overflow);
    scale.per_ulp = 1 / ulp_at(answer.exact, type);
  }
  if (answer.bound == Bound::rounded)
    scale.allowed_ulps = answer.rounding == Rounding::nearest_even ? 0.5 : 1;
  if (answer.bound == Bound::ulps) scale.allowed_ulps = static_cast<double>(answer.tolerance);
  if (answer.bound == Bound::absolute)
    scale.allowed_ulps =
        static_cast<double>(std::min<Real>(answer.tolerance * scale.per_ulp, Accuracy::unbounded));
  if (answer.bound == Bound::measured) scale.allowed_ulps.reset();
  return scale;
}

}  // namespace

double ErrorScale::ulps(Value actual) const {
  if (actual.is_nan() || std::isnan(exact))
    return actual.is_nan() == std::isnan(exact) ? 0 : Accuracy::unbounded;
  Real got = actual.real();
  if (got == exact) return 0;
  if (std::isinf(got)) got = std::copysign(two_to(format_of(actual.type).max_exponent), got);
  return static_cast<double>(std::min<Real>(std::abs(got - exact) * per_ulp, Accuracy::unbounded));
}

Allowed Allowed::anything(ScalarType type) {
  if (!is_float(type))
    return {.low = wrap(min_of(type), type), .high = wrap(max_of(type), type), .ranged = true};
  return {.low = round_to(-infinity, type),
          .high = round_to(infinity, type),
          .alternative = round_to(not_a_number, type),
          .ranged = true};
}

bool Allowed::contains(Value actual) const {
  const auto ordinal = [&](Bits bits) { return Value{bits, actual.type}.ordinal(); };
  const auto is_nan = [&](Bits bits) { return Value{bits, actual.type}.is_nan(); };
  if (actual.is_nan()) return is_nan(value) || is_nan(alternative);
  const Int own = actual.ordinal();
  return own == ordinal(value) || own == ordinal(alternative) ||
         (ordinal(low) <= own && own <= ordinal(high));
}

AllowedSet::AllowedSet(ScalarType type, bool flushes, const Answer& first)
    : type_(type), flushes_(flushes) {
  allowed_.value = nearest(first.exact, first);
  add_around(first.exact, first);
  if (first.other) add_around(*first.other, first);
  widened_ |= first.other.has_value();
  if (!is_float(type) || first.bound == Bound::unspecified) return;
  allowed_.signed_zero =
      Value{allowed_.value, type}.is_zero() && !first.either_zero &&
      (first.bound <= Bound::rounded || (first.bound == Bound::ulps && first.exact == 0));
  allowed_.scale = scale_of(first, type);
}

void AllowedSet::add(const Answer& answer) {
  widened_ = true;
  add_around(answer.exact, answer);
  if (answer.other) add_around(*answer.other, answer);
}

Bits AllowedSet::nearest(Real exact, const Answer& answer) const {
  return is_float(type_) ? round_to(exact, type_, answer.rounding) : bits_of(exact, type_);
}

void AllowedSet::add_around(Real exact, const Answer& answer) {
  anything_ |= answer.bound >= Bound::measured;
  nan_ |= std::isnan(exact);
  if (std::isnan(exact)) return;
  const Int middle =
      Value{count_ == 0 && !nan_ ? allowed_.value : nearest(exact, answer), type_}.ordinal();
  const Real radius = std::isfinite(exact) ? radius_of(exact, answer, type_) : 0;
  if (radius == 0) {
    add_interval(middle, middle);
  } else {
    add_interval(std::min(middle, end_of_range(exact - radius, type_, Rounding::upward)),
                 std::max(middle, end_of_range(exact + radius, type_, Rounding::downward)));
  }
  if (flushes_ && exact != 0 && std::abs(exact) - radius < two_to(format_of(type_).min_exponent)) {
    add_interval(0, 0);
    widened_ = true;
  }
}

void AllowedSet::add_interval(Int low, Int high) {
  for (std::size_t at = count_; at-- > 0;) {
    if (intervals_[at].low > high + 1 || low > intervals_[at].high + 1) continue;
    low = std::min(low, intervals_[at].low);
    high = std::max(high, intervals_[at].high);
    intervals_[at] = intervals_[--count_];
  }
  anything_ |= count_ == intervals_.size();
  if (count_ < intervals_.size()) intervals_[count_++] = {low, high};
}

Allowed AllowedSet::finish() {
  const Value value{allowed_.value, type_};
  allowed_.low = allowed_.high = allowed_.alternative = value.bits;
  // A flushed result is right, but many ULP from the exact one.
  if (widened_) allowed_.scale.per_ulp = 0;
  allowed_.signed_zero &= !widened_;

  bool has_alternative = nan_ && !value.is_nan();
  if (has_alternative) allowed_.alternative = round_to(not_a_number, type_);
  // The widest comes first, because only one can be a range.
  std::sort(intervals_.begin(), intervals_.begin() + count_,
            [](const Interval& a, const Interval& b) { return a.high - a.low > b.high - b.low; });
  for (const auto& [low, high] : std::span(intervals_).first(count_)) {
    const bool zero = is_float(type_) && low == 0;
    if (low == high && low == value.ordinal() && !zero) continue;
    if (low == high && !has_alternative) {
      has_alternative = true;
      // An alternative that is the value itself would add nothing.
      allowed_.alternative =
          zero && value.is_zero() ? value.bits ^ sign_bit(type_) : from_ordinal(low, type_);
    } else {
      anything_ |= std::exchange(allowed_.ranged, true);
      allowed_.low = from_ordinal(low, type_);
      allowed_.high = from_ordinal(high, type_);
    }
  }
  if (!anything_) return allowed_;
  Allowed all = Allowed::anything(type_);
  all.value = allowed_.value;
  all.scale = allowed_.scale;
  return all;
}

Output output_of(ScalarType type, std::span<const Allowed> all,
                 std::span<const std::size_t> order) {
  const auto column = [&](Bits Allowed::*field) {
    // Gathering from a packed column misses the cache far less.
    const std::vector<Bits> packed = transformed(all, field);
    return make_array(type, order.size(), [&](std::size_t index) { return packed[order[index]]; });
  };
  Output output;
  output.expected.values = column(&Allowed::value);
  if (std::any_of(all.begin(), all.end(), std::mem_fn(&Allowed::ranged))) {
    output.expected.low = column(&Allowed::low);
    output.expected.high = column(&Allowed::high);
  }
  if (std::any_of(all.begin(), all.end(),
                  [](const Allowed& each) { return each.alternative != each.value; }))
    output.expected.alternatives = column(&Allowed::alternative);
  if (is_float(type))
    output.scales = transformed(order, [&](std::size_t index) { return all[index].scale; });
  return output;
}

Output output_of(ScalarType type, std::span<const Allowed> all) {
  std::vector<std::size_t> order(all.size());
  std::iota(order.begin(), order.end(), 0);
  return output_of(type, all, order);
}

}  // namespace clproof::driver::builtins

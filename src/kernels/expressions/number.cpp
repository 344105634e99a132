#include "kernels/expressions/number.hpp"

#include "core/base/text.hpp"

#include <fmt/core.h>
#include <gmpxx.h>
#include <mpfr.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

namespace clproof::kernels {
namespace {

constexpr std::size_t max_bits = 4096;
constexpr mpfr_prec_t result_bits = 256;
// After some arithmetic on a rounded result, this many of its bits are still right.
constexpr mpfr_prec_t trusted_bits = 200;

/// A floating-point number of MPFR.
class Real {
 public:
  explicit Real(mpfr_prec_t bits) { mpfr_init2(value_, bits); }
  // An operand's extra bits let a rational result, such as log10(0.001), come out exact.
  explicit Real(const mpq_class& fraction, mpfr_prec_t bits = 2 * result_bits) : Real(bits) {
    mpfr_set_q(value_, fraction.get_mpq_t(), MPFR_RNDN);
  }
  Real(const Real&) = delete;
  Real& operator=(const Real&) = delete;
  ~Real() { mpfr_clear(value_); }

  mpfr_ptr get() { return value_; }

  std::optional<mpq_class> fraction() {
    if (mpfr_zero_p(value_)) return mpq_class();
    if (mpfr_number_p(value_) == 0 || std::abs(mpfr_get_exp(value_)) > long{max_bits})
      return std::nullopt;
    mpq_class exact;
    mpfr_get_q(exact.get_mpq_t(), value_);
    return exact;
  }

 private:
  mpfr_t value_;
};

struct RealFunction {
  std::string_view name;
  int (*compute)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
};

constexpr auto real_functions = std::to_array<RealFunction>({
    {"sqrt", mpfr_sqrt},
    {"log2", mpfr_log2},
    {"log10", mpfr_log10},
    {"log", mpfr_log},
    {"ln", mpfr_log},
    {"exp", mpfr_exp},
    {"sin", mpfr_sin},
    {"cos", mpfr_cos},
    {"tan", mpfr_tan},
    {"asin", mpfr_asin},
    {"acos", mpfr_acos},
    {"atan", mpfr_atan},
    {"sinh", mpfr_sinh},
    {"cosh", mpfr_cosh},
    {"tanh", mpfr_tanh},
    {"asinh", mpfr_asinh},
    {"acosh", mpfr_acosh},
    {"atanh", mpfr_atanh},
});

std::size_t bits_in(const mpq_class& fraction) {
  return std::max(mpz_sizeinbase(fraction.get_num_mpz_t(), 2),
                  mpz_sizeinbase(fraction.get_den_mpz_t(), 2));
}

// Gives nothing unless the root is a fraction too.
std::optional<mpq_class> exact_root(mpq_class fraction, const mpz_class& degree) {
  if (degree == 1) return fraction;
  if (fraction < 0 || degree > max_bits) return std::nullopt;
  for (mpz_ptr part : {fraction.get_num_mpz_t(), fraction.get_den_mpz_t()}) {
    if (mpz_root(part, part, degree.get_ui()) == 0) return std::nullopt;
  }
  return fraction;
}

std::optional<mpq_class> whole_power(mpq_class base, const mpz_class& exponent) {
  if (exponent < 0 && base == 0) return std::nullopt;
  if (exponent < 0) base = 1 / base;
  const mpz_class times = abs(exponent);
  if (times * (bits_in(base) - 1) > max_bits) return std::nullopt;
  // Only the powers of 0, 1 and -1 may have a huge exponent, and they repeat.
  const unsigned long count = times > max_bits ? 2 + times.get_ui() % 2 : times.get_ui();
  for (mpz_ptr part : {base.get_num_mpz_t(), base.get_den_mpz_t()}) mpz_pow_ui(part, part, count);
  return base;
}

}  // namespace

struct Number::Big {
  double nearest() const {
    constexpr mpfr_prec_t double_bits = 53;
    return fraction ? mpfr_get_d(Real(*fraction, double_bits).get(), MPFR_RNDN) : special;
  }

  std::optional<mpq_class> fraction;
  /// An infinity or a NaN, if there is no fraction.
  double special = NAN;
  bool is_rounded = false;
};

Number::Number(Big big) {
  if (big.fraction && bits_in(*big.fraction) > max_bits) big = {};
  if (big.fraction && big.is_rounded) {
    Real nearby(*big.fraction, trusted_bits);
    if (mpfr_min_prec(nearby.get()) <= trusted_bits / 2) big = {nearby.fraction()};
  }
  if (big.fraction && big.fraction->get_den() == 1 && big.fraction->get_num().fits_slong_p()) {
    numerator_ = big.fraction->get_num().get_si();
  } else {
    big_ = std::make_shared<const Big>(std::move(big));
  }
}

Number::Big Number::as_big() const {
  return big_ ? *big_ : Big{mpq_class(mpq_class(numerator_) / denominator_)};
}

Number Number::undefined() { return Number(Big()); }

Number Number::of(long double value) {
  if (!std::isfinite(value)) return Number(Big{.special = static_cast<double>(value)});
  const bool is_integer = value == std::floor(value) && std::abs(value) <= UINT64_MAX;
  return parse(is_integer ? fmt::format("{:.0f}", value)
                          : fmt::format("{}", static_cast<double>(value)))
      .value_or(undefined());
}

std::optional<Number> Number::parse(std::string_view text) {
  const std::size_t marker = std::min(text.find_first_of("eE"), text.size());
  const auto exponent = marker == text.size() ? 0 : parse_number<int>(text.substr(marker + 1));
  std::string digits(text.substr(0, marker));
  const bool is_negative = digits.starts_with('-');
  if (is_negative || digits.starts_with('+')) digits.erase(0, 1);
  const std::size_t point = std::min(digits.find('.'), digits.size());
  digits.erase(point, 1);
  if (!exponent || digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos)
    return std::nullopt;
  const mpz_class whole(digits, 10);
  const Number shift(*exponent - std::ssize(digits) + static_cast<std::int64_t>(point));
  return Number(Big{mpq_class(is_negative ? -whole : whole)}) * Number(10).power(shift);
}

bool Number::is_defined() const { return !big_ || big_->fraction || !std::isnan(big_->special); }

bool Number::is_whole() const {
  return big_ ? big_->fraction && big_->fraction->get_den() == 1 : denominator_ == 1;
}

long double Number::rounded() const {
  if (is_small_whole()) return numerator_;
  const Big big = as_big();
  const std::optional<mpq_class>& fraction = big.fraction;
  if (fraction && is_whole() && fraction->get_num().fits_ulong_p())
    return fraction->get_num().get_ui();
  return big.nearest();
}

std::string Number::text() const {
  if (!is_defined()) return "undefined";
  const Big big = as_big();
  const double nearest = big.nearest();
  constexpr std::size_t max_shown_bits = 128;
  if (big.fraction && nearest == std::floor(nearest) && bits_in(*big.fraction) <= max_shown_bits)
    return big.fraction->get_str();
  return fmt::format(
      is_whole() || nearest != std::floor(nearest) ? fmt::runtime("{}") : fmt::runtime("nearly {}"),
      nearest);
}

template <class Operation>
Number Number::combine(const Number& other, const Operation& operation) const {
  const Big left = as_big();
  const Big right = other.as_big();
  if (left.fraction && right.fraction)
    return Number(Big{.fraction = mpq_class(operation(*left.fraction, *right.fraction)),
                      .is_rounded = left.is_rounded || right.is_rounded});
  return of(operation(left.nearest(), right.nearest()));
}

Number Number::operator+(const Number& other) const {
  std::int64_t sum = 0;
  if (is_small_whole() && other.is_small_whole() &&
      !__builtin_add_overflow(numerator_, other.numerator_, &sum))
    return Number(sum);
  return combine(other, std::plus());
}

Number Number::operator-(const Number& other) const {
  std::int64_t difference = 0;
  if (is_small_whole() && other.is_small_whole() &&
      !__builtin_sub_overflow(numerator_, other.numerator_, &difference))
    return Number(difference);
  return combine(other, std::minus());
}

Number Number::operator*(const Number& other) const {
  std::int64_t product = 0;
  if (is_small_whole() && other.is_small_whole() &&
      !__builtin_mul_overflow(numerator_, other.numerator_, &product))
    return Number(product);
  return combine(other, std::multiplies());
}

Number Number::operator/(const Number& other) const {
  if (!other.is_true()) return undefined();
  if (!is_small_whole() || !other.is_small_whole() || other.numerator_ < 0)
    return combine(other, std::divides());
  if (numerator_ % other.numerator_ == 0) return Number(numerator_ / other.numerator_);
  Number quotient = *this;
  quotient.denominator_ = other.numerator_;
  return quotient;
}

Number Number::operator%(const Number& other) const {
  if (is_small_whole() && other.is_small_whole() && other.numerator_ > 0)
    return Number(numerator_ % other.numerator_);
  const Number quotient = *this / other;
  return *this - other * (quotient < Number() ? quotient.ceil() : quotient.floor());
}

std::partial_ordering Number::operator<=>(const Number& other) const {
  __extension__ using Product = __int128;
  if (!big_ && !other.big_)
    return Product{numerator_} * other.denominator_ <=> Product{other.numerator_} * denominator_;
  if (big_ && big_->fraction && other.is_small_whole())
    return cmp(*big_->fraction, other.numerator_) <=> 0;
  const Big left = as_big();
  const Big right = other.as_big();
  if (left.fraction && right.fraction) return cmp(*left.fraction, *right.fraction) <=> 0;
  return (left.fraction ? 0 : left.special) <=> (right.fraction ? 0 : right.special);
}

Number Number::floor() const {
  if (!big_) return Number(numerator_ / denominator_ - (numerator_ % denominator_ < 0 ? 1 : 0));
  if (!big_->fraction) return *this;
  const mpq_class& fraction = *big_->fraction;
  mpz_class whole;
  mpz_fdiv_q(whole.get_mpz_t(), fraction.get_num_mpz_t(), fraction.get_den_mpz_t());
  return Number(Big{mpq_class(whole)});
}

Number Number::ceil() const { return is_whole() ? *this : floor() + Number(1); }

Number Number::power(const Number& exponent) const {
  const std::optional<mpq_class> base = as_big().fraction;
  const std::optional<mpq_class> times = exponent.as_big().fraction;
  if (!base || !times) return undefined();
  if (const std::optional<mpq_class> root = exact_root(*base, times->get_den()))
    return Number(
        Big{.fraction = whole_power(*root, times->get_num()), .is_rounded = as_big().is_rounded});
  Real result(result_bits);
  mpfr_pow(result.get(), Real(*base).get(), Real(*times).get(), MPFR_RNDN);
  return Number(Big{.fraction = result.fraction(), .is_rounded = true});
}

std::optional<Number> Number::apply(std::string_view function) const {
  const auto* found = std::find_if(real_functions.begin(), real_functions.end(),
                                   [&](const RealFunction& each) { return each.name == function; });
  if (found == real_functions.end()) return std::nullopt;
  const std::optional<mpq_class> operand = as_big().fraction;
  if (!operand) return undefined();
  Real result(result_bits);
  found->compute(result.get(), Real(*operand).get(), MPFR_RNDN);
  return Number(Big{.fraction = result.fraction(), .is_rounded = true});
}

}  // namespace clproof::kernels

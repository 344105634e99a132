#include "driver/builtins/inputs.hpp"

#include "driver/builtins/mpfr_number.hpp"

#include <gmpxx.h>

#include <numbers>

namespace clproof::driver::builtins {
namespace {

constexpr Real half_pi = std::numbers::pi_v<Real> / 2;
// A multiple of the number of styles of floats and of integers, and of each kind of relation.
constexpr std::size_t all_styles = 14 * 6 * 5 * 3;

std::vector<Bits> without_repeats(std::vector<Bits> values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

std::vector<Real> special_magnitudes(ScalarType type, bool few) {
  if (!is_float(type)) {
    const Real top = sign_bit(type);
    std::vector<Real> sizes{0, 1, 2, 3, top - 1, top, top / 2, two_to(bit_count(type) / 2)};
    if (few) return sizes;
    for (const int power : {7, 8, 15, 16, 23, 24, 31, 32})
      sizes.insert(sizes.end(), {two_to(power) - 1, two_to(power)});
    sizes.insert(sizes.end(), {4, 5, 7, 8, 31, 32, 33, 63, 64, top - 2});
    return sizes;
  }
  const auto [digits, min_exponent, max_exponent] = format_of(type);
  const Real gap = two_to(-digits);
  const Real smallest = two_to(min_exponent);
  const Real largest = two_to(max_exponent) * (1 - gap);
  std::vector<Real> sizes{0,       smallest * 2 * gap, smallest,    0.5, 1, 1 + 2 * gap, 3,
                          largest, infinity,           not_a_number};
  if (few) return sizes;
  sizes.insert(sizes.end(),
               {smallest * (1 - 2 * gap), two_to(min_exponent / 2), gap, 0.25, 0.75, 1 - gap, 1.5,
                2, 2.5, 4, 10, 0.5 / gap - 0.5, 0.5 / gap + 1, 1 / gap - 1, 1 / gap, 0x1p31, 0x1p64,
                two_to(max_exponent / 2), largest / 2});
  return sizes;
}

// The largest denominator under `limit` among the convergents of a fraction. No smaller number
// makes a multiple of the fraction that is closer to a whole number.
Bits best_multiplier(mpz_class numerator, mpz_class denominator, Bits limit) {
  mpz_class before = 0;
  mpz_class last = 1;
  while (numerator != 0) {
    const mpz_class next = denominator / numerator * last + before;
    if (next >= limit) break;
    before = std::exchange(last, next);
    denominator %= numerator;
    swap(numerator, denominator);
  }
  return last.get_ui();
}

std::vector<Real> find_hard_angles(ScalarType type) {
  constexpr int fraction_digits = 192;
  const FloatFormat format = format_of(type);
  MpfrNumber<1024 + 2 * fraction_digits> turns;
  mpfr_const_pi(turns.get(), MPFR_RNDN);
  mpfr_ui_div(turns.get(), 2, turns.get(), MPFR_RNDN);
  mpz_class digits;
  const long scale = mpfr_get_z_2exp(digits.get_mpz_t(), turns.get());
  const mpz_class one = mpz_class(1) << fraction_digits;

  std::vector<Real> angles;
  for (int unit = 1 - format.digits; unit <= format.max_exponent - format.digits; ++unit) {
    const mpz_class fraction = (digits >> (-scale - unit - fraction_digits)) % one;
    angles.push_back(best_multiplier(fraction, one, Bits{1} << format.digits) * two_to(unit));
  }
  return angles;
}

// Their neighbours and their negations are used too.
std::vector<Real> edge_magnitudes(ScalarType type, bool periodic) {
  std::vector<Real> sizes = special_magnitudes(type, false);
  for (int power = 0; power <= 64; ++power) {
    sizes.push_back(two_to(power));
    if (is_float(type))
      sizes.insert(sizes.end(), {two_to(power) - 1, two_to(power) - 0.5L, two_to(power) + 0.5L});
  }
  if (!is_float(type)) return sizes;
  const auto [digits, min_exponent, max_exponent] = format_of(type);
  for (int power = min_exponent - digits; power < max_exponent; ++power) {
    if (std::abs(power) < 150 || power < min_exponent + 4 || power > max_exponent - 4 ||
        power % 32 == 0)
      sizes.push_back(two_to(power));
  }
  for (int quarters = 1; quarters < 160; ++quarters) sizes.push_back(quarters / 4.0L);
  for (int quarters = 1; periodic && quarters < 200; ++quarters)
    sizes.push_back(quarters * half_pi / 2);
  return sizes;
}

std::vector<Bits> edge_values(ScalarType type, bool periodic) {
  std::vector<Bits> values;
  for (const Real size : edge_magnitudes(type, periodic)) {
    for (const Real value : {size, -size}) {
      const Value centre{bits_of(value, type), type};
      values.push_back(centre.bits);
      for (const int step : {-1, 1}) values.push_back(from_ordinal(centre.ordinal() + step, type));
    }
  }
  if (periodic) {
    for (const Real angle : hard_angles(type))
      values.insert(values.end(), {round_to(angle, type), round_to(-angle, type)});
  }
  return without_repeats(values);
}

}  // namespace

const std::vector<Real>& hard_angles(ScalarType type) {
  static const std::array all{find_hard_angles(ScalarType::half),
                              find_hard_angles(ScalarType::float32),
                              find_hard_angles(ScalarType::float64)};
  return all.at(std::countr_zero(size_of(type)) - 1);
}

std::vector<Bits> special_values(ScalarType type, bool few) {
  std::vector<Bits> values;
  for (const Real size : special_magnitudes(type, few))
    values.insert(values.end(), {bits_of(size, type), bits_of(-size, type)});
  return without_repeats(values);
}

InputGenerator::InputGenerator(std::vector<Operand> operands, ScalarType result, bool periodic,
                               Random& random)
    : operands_(std::move(operands)), result_(result), periodic_(periodic), random_(random) {
  for (std::size_t place = 0; place < operands_.size(); ++place) {
    if (!operands_[place].constant) free_.push_back(place);
  }
}

bool InputGenerator::is_exhaustive() const {
  return free_.size() == 1 && size_of(operands_[free_[0]].type) == 2 &&
         is_float(operands_[free_[0]].type);
}

std::vector<Operands> InputGenerator::edge_cases() {
  std::vector<Operands> all{draw()};
  for (const std::size_t place : free_) {
    const ScalarType type = operands_[place].type;
    std::vector<Bits> values;
    if (is_exhaustive()) {
      for (Bits bits = 0; bits < 2 * sign_bit(type); ++bits) values.push_back(quieted(bits, type));
    } else {
      values =
          free_.size() == 1 ? edge_values(type, periodic_) : special_values(type, free_.size() > 2);
    }
    for (Operands operands : std::exchange(all, {})) {
      for (const Bits bits : values) {
        operands[place].bits = bits;
        all.push_back(operands);
      }
    }
  }
  return all;
}

void InputGenerator::change_style() {
  for (std::size_t& style : styles_) style = random_.below(all_styles);
  relation_.reset();
  if (operands_.size() > 1 && random_.below(3) == 0) relation_ = random_.below(all_styles);
  reversed_ = random_.below(2) == 0;
}

Operands InputGenerator::draw() {
  Operands drawn;
  for (std::size_t place = 0; place < operands_.size(); ++place) {
    const auto& [type, constant, broadcast] = operands_[place];
    drawn[place].type = type;
    if (constant) {
      drawn[place].bits = *constant;
    } else {
      drawn[place].bits =
          is_float(type) ? draw_float(type, styles_[place]) : draw_integer(type, styles_[place]);
    }
  }
  if (!relation_) return drawn;
  const std::size_t relation = *relation_;
  if (free_.size() == 3 && drawn[2].type == drawn[0].type) {
    relate_addend(relation, drawn);
    return drawn;
  }
  const bool alike = is_float(drawn[0].type) == is_float(drawn[1].type);
  const bool first_follows =
      operands_[1].constant || (reversed_ && alike && !operands_[0].constant);
  const Value& base = drawn[first_follows ? 1 : 0];
  Value& other = drawn[first_follows ? 0 : 1];
  if (!is_float(base.type)) {
    if (alike) relate_integers(relation, base, other);
  } else if (std::isfinite(base.real()) && !base.is_zero()) {
    alike ? relate_floats(relation, base, other) : relate_power(relation, base, other);
  }
  return drawn;
}

Bits InputGenerator::near_value(Real value, ScalarType type) {
  return from_ordinal(Value{bits_of(value, type), type}.ordinal() + random_.between(-1, 1), type);
}

// A number halfway between two numbers of the result's type.
Real InputGenerator::draw_tie() {
  const auto [digits, min_exponent, max_exponent] = format_of(result_);
  const int exponent = random_.below(2) == 0 ? random_.between(digits, std::min(max_exponent, 64))
                                             : random_.between(min_exponent - digits, max_exponent);
  const int length = digits + 1 - std::max(min_exponent - exponent, 0);
  const Real odd = random_.of_length(length) | 1U;
  return random_.sign() * odd * two_to(exponent + 1 - length);
}

Bits InputGenerator::draw_float(ScalarType type, std::size_t style) {
  const auto [digits, min_exponent, max_exponent] = format_of(type);
  const Real sign = random_.sign();
  const auto near = [&](Real size) { return round_to(sign * size, type); };
  switch (style % 14) {
    case 0:
      return near(random_.scaled(-12, 12));
    case 1:
      return near(random_.unit());
    case 2:
      return near(10 * random_.unit());
    case 3:  // Across the range of the exponential functions.
      return near((max_exponent + 2 * digits) * random_.unit());
    case 4:
      return round_to(1 + sign * random_.scaled(-digits, -2), type);
    case 5:
      return near(random_.scaled(min_exponent - digits, min_exponent + 1));
    case 6:  // Whole numbers, halves and quarters.
      return near_value(sign * random_.of_length(random_.between(1, 64)) / 4, type);
    case 7: {  // Few digits, so that results are often exact or ties.
      const Real odd = random_.of_length(random_.between(1, digits / 2 + 2)) | 1U;
      return near(odd * two_to(random_.between(-2 * digits, digits)));
    }
    case 8:
      if (periodic_)
        return near_value(sign * half_pi * random_.of_length(random_.between(1, 48)), type);
      return is_float(result_) && result_ < type ? near_value(draw_tie(), type)
                                                 : near(40 * random_.unit());
    case 9:
      return round_to(random_.scaled(-40, 40), type);
    default:
      return random_.bits(type);
  }
}

Bits InputGenerator::draw_integer(ScalarType type, std::size_t style) {
  const bool negated = is_signed_integer(type) && random_.below(2) == 0;
  const auto with_sign = [&](Int size) { return wrap(negated ? -size : size, type); };
  switch (style % 6) {
    case 0:
      return with_sign(random_.below(70));
    case 1: {
      const Int power = Int{1} << random_.between(0, bit_count(type));
      return with_sign(power + random_.between(-2, 2));
    }
    case 2:
      if (is_float(result_)) return near_value(std::fmod(std::trunc(draw_tie()), 0x1p64L), type);
      [[fallthrough]];
    case 3:
      return with_sign(random_.of_length(random_.between(1, bit_count(type))));
    default:
      return random_.bits(type);
  }
}

void InputGenerator::relate_floats(std::size_t relation, const Value& base, Value& other) {
  const auto [digits, min_exponent, max_exponent] = format_of(base.type);
  const Real x = base.real() * random_.sign();
  switch (relation % 5) {
    case 0:
      other.bits = near_value(x, other.type);
      return;
    case 1:  // Their digits overlap.
      other.bits = round_to(x * random_.scaled(-digits - 2, digits + 2), other.type);
      return;
    case 2:  // A quotient that is whole, or a tie.
      other.bits = near_value(x * random_.of_length(random_.between(1, 12)) / 2, other.type);
      return;
    case 3:  // A product that underflows.
      other.bits =
          round_to(random_.scaled(min_exponent - digits - 1, min_exponent) / x, other.type);
      return;
    default:
      relate_power(relation, base, other);
  }
}

// Makes base^power or base * 2^power lie anywhere in range, or just outside it.
void InputGenerator::relate_power(std::size_t relation, const Value& base, Value& power) {
  const auto [digits, min_exponent, max_exponent] = format_of(base.type);
  const int exponent = std::ilogb(base.real());
  Real chosen = 0;
  if (is_float(power.type) || relation % 3 == 0) {
    const Real reach = (2 * random_.unit() - 1) * (max_exponent + digits);
    // The logarithm to a few digits, by arithmetic that is the same on every machine.
    const Real mantissa = std::abs(base.real()) * two_to(-exponent);
    const Real logarithm = exponent + (mantissa - 1) * (1.3465L - 0.3465L * (mantissa - 1));
    chosen = logarithm == 0 ? reach : reach / logarithm;
  } else if (relation % 3 == 1) {
    chosen = random_.between(min_exponent - digits - 1, min_exponent) - exponent;
  } else {
    chosen = random_.between(max_exponent - 2, max_exponent + 1) - exponent;
  }
  if (!is_float(power.type) || base.is_negative()) chosen = std::trunc(chosen);
  power.bits = bits_of(chosen, power.type);
}

void InputGenerator::relate_integers(std::size_t relation, const Value& base, Value& other) {
  const Int x = base.ordinal();
  const Int limit = random_.below(2) == 0 ? min_of(base.type) : max_of(base.type);
  const std::array<Int, 5> targets{
      x, -x, limit - x, x == 0 ? limit : limit / x,
      static_cast<Bits>(x) * random_.of_length(random_.between(1, bit_count(base.type)))};
  other.bits = wrap(targets.at(relation % 5) + random_.between(-1, 1), other.type);
}

// Chooses z for x * y + z.
void InputGenerator::relate_addend(std::size_t relation, Operands& operands) {
  auto& [x, y, z] = operands;
  if (!is_float(x.type)) {
    if (reversed_) relate_integers(relation, x, y);
    const Int limit = random_.below(2) == 0 ? min_of(x.type) : max_of(x.type);
    z.bits = wrap(limit - static_cast<Bits>(x.ordinal()) * static_cast<Bits>(y.ordinal()) +
                      random_.between(-1, 1),
                  z.type);
    return;
  }
  const int digits = format_of(x.type).digits;
  const Real product = x.real() * y.real();
  const Real sign = random_.sign();
  if (relation % 3 == 0) z.bits = near_value(-product, z.type);
  if (relation % 3 == 1)
    z.bits = round_to(sign * product * random_.scaled(-2 * digits, digits + 2), z.type);
  if (relation % 3 != 2) return;
  // The product is just under half an ULP of z, so that rounding twice gives the wrong neighbour.
  const Real small = two_to(-random_.between(digits / 2 + 1, digits - 1));
  x.bits = round_to(sign * (1 + small), x.type);
  y.bits = round_to(1 - small, y.type);
  z.bits = round_to(2.0L * random_.of_length(digits), z.type);
}

}  // namespace clproof::driver::builtins

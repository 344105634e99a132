#include "mandelbrot/rendering/fixed_orbit.hpp"

namespace clproof::mandelbrot {
namespace {

// With fewer places, threads spend longer passing digits than multiplying them.
constexpr std::size_t min_places_for_threads = 448;
constexpr std::size_t max_threads = 8;

// A digit is barely over half the radix at most, so a column of xx - yy or of 2 xy is barely over
// places x radix^2 / 2. It must stay under 2^53.
int digit_bits_for(std::size_t places) {
  return (54 - static_cast<int>(std::bit_width(places + places / 16))) / 2;
}

// The first place is the whole part. The first column that is dropped is worth up to
// places x radix / 2 in the last place.
long bits_in(std::size_t places) {
  return digit_bits_for(places) * static_cast<long>(places - 2) -
         static_cast<long>(std::bit_width(places));
}

std::size_t places_for(long bits) {
  std::size_t places = digit_block;
  while (bits_in(places) < bits) places += digit_block;
  return places;
}

}  // namespace

// Each row has a block of zeros before it, and so does the end.
FixedOrbit::FixedOrbit(const ExactPoint& c, long bits)
    : places_(places_for(bits)),
      digit_bits_(digit_bits_for(places_)),
      radix_(std::ldexp(1.0, digit_bits_)),
      digits_(row_count * (digit_block + places_) + digit_block) {
  set(x, c.x);
  set(y, c.y);
  set(cx, c.x);
  set(cy, c.y);
  multiply_digits(products(), places_);
}

long FixedOrbit::rounded_up(long bits) { return bits_in(places_for(bits)); }

double* FixedOrbit::row(Row which) {
  return &digits_[which * (digit_block + places_) + digit_block];
}

const double* FixedOrbit::row(Row which) const {
  return &digits_[which * (digit_block + places_) + digit_block];
}

void FixedOrbit::set(Row which, const mpq_class& value) {
  const long half = 1L << (digit_bits_ - 1);
  mpz_class rest = (value.get_num() << digit_bits_ * (places_ - 1)) / value.get_den();
  for (std::size_t place = places_ - 1; place > 0; --place) {
    rest += half;
    row(which)[place] = mpz_class((rest & (2 * half - 1)) - half).get_d();
    rest >>= digit_bits_;
  }
  row(which)[0] = rest.get_d();
}

std::unique_ptr<SpinningTeam> FixedOrbit::make_team(std::size_t cores) {
  const std::size_t threads = std::min(cores, max_threads);
  if (threads < 2 || places_ < min_places_for_threads) return nullptr;
  return std::make_unique<SpinningTeam>(threads, [this, threads](std::size_t part) {
    multiply_digits(products(), places_, part, threads);
  });
}

// After two passes a carry is tiny beside the radix, so it need go no further.
void FixedOrbit::carry_sum_to(Row which) {
  carry_digits(row(sum), row(carried), places_, radix_);
  carry_digits(row(carried), row(which), places_, radix_);
}

void FixedOrbit::step(SpinningTeam* team) {
  for (std::size_t place = 0; place < places_; ++place)
    row(sum)[place] = row(xx)[place] - row(yy)[place] + row(cx)[place];
  carry_sum_to(x);
  for (std::size_t place = 0; place < places_; ++place)
    row(sum)[place] = row(twice_xy)[place] + row(cy)[place];
  carry_sum_to(y);
  team != nullptr ? team->run() : multiply_digits(products(), places_);
}

// The first digit that is not 0 outweighs the rest. Each pair of digits is exact in a double.
ComplexFloatExp FixedOrbit::rounded(Row which) const {
  const double* digit =
      std::find_if(row(which), row(which) + places_, [](double d) { return d != 0; });
  const double high = digit[0] * radix_ + digit[1];
  const double low = digit[2] * radix_ + digit[3];
  return {high * radix_ * radix_ + low, 0, -digit_bits_ * static_cast<int>(digit - row(which) + 3)};
}

ComplexFloatExp FixedOrbit::z() const {
  const ComplexFloatExp imaginary = rounded(y);
  return rounded(x) + ComplexFloatExp(0, imaginary.x, imaginary.exponent);
}

ComplexFloatExp FixedOrbit::margin() {
  for (std::size_t place = 0; place < places_; ++place)
    row(sum)[place] = -row(xx)[place] - row(yy)[place];
  row(sum)[0] += 4;
  carry_sum_to(spare);
  return rounded(spare);
}

std::span<const double> FixedOrbit::state() const { return {row(x), row(y) + places_}; }

void FixedOrbit::set_state(std::span<const double> state) {
  std::copy(state.begin(), state.end(), row(x));
  multiply_digits(products(), places_);
}

}  // namespace clproof::mandelbrot

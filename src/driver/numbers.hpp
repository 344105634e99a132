#pragma once

#include "core/base/lists.hpp"
#include "harness/plan/half.hpp"
#include "harness/plan/ulp_scale.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>

// OpenCL C's types and numbers, as the references of every suite compute with them.

namespace clproof::driver {

/// It holds every value of every OpenCL type. A result that it cannot hold is rounded to odd, so
/// that rounding it again to a double is the same as rounding once.
using Real = long double;
static_assert(std::numeric_limits<Real>::digits >= 64);

/// It holds every value of every integer type, and their sums.
using Int = Ordinal;
/// An element's bits, with zeros above its size.
using Bits = std::uint64_t;
using clproof::half::Rounding;

inline constexpr Real infinity = std::numeric_limits<Real>::infinity();
inline constexpr Real not_a_number = std::numeric_limits<Real>::quiet_NaN();

inline constexpr std::array integer_types{ScalarType::int8,   ScalarType::uint8, ScalarType::int16,
                                          ScalarType::uint16, ScalarType::int32, ScalarType::uint32,
                                          ScalarType::int64,  ScalarType::uint64};
inline constexpr std::array float_types{ScalarType::float32, ScalarType::float64, ScalarType::half};
inline constexpr std::array all_types{ScalarType::int8,    ScalarType::uint8,  ScalarType::int16,
                                      ScalarType::uint16,  ScalarType::int32,  ScalarType::uint32,
                                      ScalarType::int64,   ScalarType::uint64, ScalarType::float32,
                                      ScalarType::float64, ScalarType::half};

inline int bit_count(ScalarType type) { return 8 * static_cast<int>(size_of(type)); }
/// The integer types of the same size.
inline ScalarType signed_type(ScalarType type) {
  return with_bits_type(
      type, []<class Own>(Own /*zero*/) { return scalar_type<std::make_signed_t<Own>>(); });
}
inline ScalarType unsigned_type(ScalarType type) {
  return with_bits_type(type, []<class Own>(Own /*zero*/) { return scalar_type<Own>(); });
}

inline constexpr std::array<std::size_t, 6> all_widths{1, 2, 3, 4, 8, 16};
inline constexpr std::array all_roundings{Rounding::standard, Rounding::nearest_even,
                                          Rounding::toward_zero, Rounding::upward,
                                          Rounding::downward};
enum class Space { in_global, in_local, in_private, in_constant };
inline constexpr std::array all_spaces{Space::in_global, Space::in_local, Space::in_private,
                                       Space::in_constant};

inline std::string width_suffix(std::size_t width) {
  return width == 1 ? "" : std::to_string(width);
}
/// Such as "float4", or "float" for a width of 1.
inline std::string type_name(ScalarType type, std::size_t width) {
  return std::string(name_of(type)) + width_suffix(width);
}
inline std::string_view rounding_suffix(Rounding rounding) {
  return std::array{"", "_rte", "_rtz", "_rtp", "_rtn"}.at(static_cast<std::size_t>(rounding));
}
inline std::string_view space_name(Space space) {
  return std::array{"global", "local", "private", "constant"}.at(static_cast<std::size_t>(space));
}
/// The line of source that enables an extension.
inline std::string enable_extension(std::string_view name) {
  return "#pragma OPENCL EXTENSION " + std::string(name) + " : enable\n";
}

/// The same, for one that a device may have as a core feature instead.
inline std::string enable_extension_if_defined(std::string_view name) {
  return "#ifdef " + std::string(name) + '\n' + enable_extension(name) + "#endif\n";
}

/// The product of a range's first `dimensions` sizes.
inline std::size_t volume_of(std::span<const std::size_t> extent, std::size_t dimensions = 3) {
  std::size_t product = 1;
  for (std::size_t at = 0; at < std::min(dimensions, extent.size()); ++at) product *= extent[at];
  return product;
}

// Integer types.

inline Int min_of(ScalarType type) { return is_signed_integer(type) ? -Int{sign_bit(type)} : 0; }
inline Int max_of(ScalarType type) { return min_of(type) + 2 * Int{sign_bit(type)} - 1; }
inline bool fits(Int value, ScalarType type) {
  return min_of(type) <= value && value <= max_of(type);
}
inline Int saturate(Int value, ScalarType type) {
  return std::clamp(value, min_of(type), max_of(type));
}
inline Bits wrap(Int value, ScalarType type) {
  return static_cast<Bits>(value) & (2 * sign_bit(type) - 1);
}

/// The product wraps at 128 bits, which only two ulongs can reach.
inline Int product_of(Int x, Int y) {
  Int product = 0;
  __builtin_mul_overflow(x, y, &product);
  return product;
}

/// One lane's operands.
struct Integers {
  Int x = 0;
  Int y = 0;
  Int z = 0;
  /// The type of x.
  ScalarType type = ScalarType::int32;
};

inline Int high_half(const Integers& in) { return product_of(in.x, in.y) >> bit_count(in.type); }
inline Int leading_zeros(const Integers& in) {
  return std::countl_zero(wrap(in.x, in.type)) - 64 + bit_count(in.type);
}
inline Int rotated(const Integers& in) {
  const Int both = wrap(in.x, in.type) * (Int{1} << (in.y & (bit_count(in.type) - 1)));
  return both | both >> bit_count(in.type);
}

// Float types.

struct FloatFormat {
  int digits;
  /// The exponents of the smallest normal number, and of the first power of two that overflows.
  int min_exponent;
  int max_exponent;
};

constexpr FloatFormat format_of(ScalarType type) {
  if (type == ScalarType::half) return {11, -14, 16};
  return type == ScalarType::float32 ? FloatFormat{24, -126, 128} : FloatFormat{53, -1022, 1024};
}

inline Real two_to(int power) { return __builtin_scalbnl(1, power); }
Bits round_to(Real value, ScalarType type, Rounding rounding = Rounding::nearest_even);
/// The unit of the specification's "Relative Error as ULPs": the gap at the exact result, and at a
/// power of two the smaller gap. It is no count of steps, as `UlpScale` gives: when 1 is right, the
/// next float up is one step away but 2 of these.
Real ulp_at(Real value, ScalarType type);

/// An element of any type.
struct Value {
  Bits bits = 0;
  ScalarType type = ScalarType::uint8;

  /// A NaN keeps its sign.
  Real real() const;
  Int ordinal() const { return clproof::ordinal(bits, type); }
  bool is_negative() const {
    return (is_float(type) || is_signed_integer(type)) && (bits & sign_bit(type)) != 0;
  }
  Bits magnitude() const { return bits & (sign_bit(type) - 1); }
  bool is_nan() const { return is_float(type) && magnitude() > infinity_of(type); }
  bool is_zero() const { return (is_float(type) ? magnitude() : bits) == 0; }
  bool is_subnormal() const {
    return is_float(type) && !is_zero() && magnitude() >> (format_of(type).digits - 1) == 0;
  }
};

inline Value rounded_to(Real value, ScalarType type, Rounding rounding = Rounding::nearest_even) {
  return {round_to(value, type, rounding), type};
}
/// `value` must be a whole number for an integer type, which wraps it.
Bits bits_of(Real value, ScalarType type);
inline Array array_of(std::span<const Bits> elements, ScalarType type) {
  return make_array(type, elements.size(), [&](std::size_t index) { return elements[index]; });
}
/// Makes a signalling NaN quiet, because devices need not support those.
Bits quieted(Bits bits, ScalarType type);
/// An expression of OpenCL C with that value and type.
std::string literal_of(Value value);

}  // namespace clproof::driver

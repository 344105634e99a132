#pragma once

#include <cstdint>

namespace clproof::half {

/// The modes of the suffixes _rte, _rtz, _rtp and _rtn. `standard` has no suffix.
enum class Rounding { standard, nearest_even, toward_zero, upward, downward };

constexpr bool is_nan(std::uint16_t bits) { return (bits & 0x7fffU) > 0x7c00U; }

/// The exact value of an IEEE 754 binary16 number.
double widen(std::uint16_t bits);

/// `value` rounded once to binary16.
std::uint16_t narrow(double value, Rounding rounding);

}  // namespace clproof::half

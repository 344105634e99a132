#pragma once

#include "checks/half/cases.hpp"

#include <clproof/device.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

namespace clproof::half {

/// What the specification lets a device do differently.
struct Allowances {
  explicit Allowances(const Device& device);

  Rounding rounding_of(const Case& test) const {
    return test.rounding == Rounding::standard ? default_rounding : test.rounding;
  }

  /// The embedded profile may flush subnormal halves, and may round toward zero by default.
  bool flush_halves;
  Rounding default_rounding = Rounding::nearest_even;
  /// Without CL_FP_DENORM, a subnormal float operand may be taken as zero.
  bool flush_floats = true;
};

/// The arguments of the arithmetic shapes. Both have bits that a half could not hold.
inline constexpr float factor = 1.3333334F;
inline constexpr float term = 0x1.0002p-20F;

/// A case's inputs and their right results, as the bytes of their elements. Both go on for one
/// more vector from the start, so that a vector can begin at any of the `size` places.
struct Stream {
  std::size_t size = 0;
  std::vector<std::byte> inputs;
  std::vector<std::byte> results;
};

/// Makes each stream once.
class Streams {
 public:
  const Stream& of(const Case& test, const Allowances& allowances);

 private:
  std::map<std::tuple<bool, Element, Rounding, bool>, Stream> made_;
};

/// Whether `actual` is allowed for an input whose right result is `expected`. All are bits.
bool is_allowed(const Case& test, const Allowances& allowances, std::uint64_t input,
                std::uint64_t expected, std::uint64_t actual);

double value_of(std::uint64_t bits, Element element);

}  // namespace clproof::half

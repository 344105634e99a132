#pragma once

#include <clproof/device.hpp>
#include "driver/suites/half/cases.hpp"
#include "harness/plan/plan.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <tuple>

namespace clproof::driver::half {

/// What the specification lets a device do differently.
struct Allowances {
  explicit Allowances(const Device& device);

  Rounding rounding_of(const Case& test) const {
    return test.rounding == Rounding::standard ? default_rounding : test.rounding;
  }
  /// Whether a value of type `type` may become zero on its way to or from a half.
  bool may_flush(double value, ScalarType type) const;

  /// The embedded profile may flush subnormal halves, and may round toward zero by default.
  bool flush_halves;
  Rounding default_rounding;
  /// Without CL_FP_DENORM, a subnormal float operand may be taken as zero.
  bool flush_floats;
};

/// The arguments of the arithmetic shapes. Both have bits that a half could not hold.
inline constexpr float factor = 1.3333334F;
inline constexpr float term = 0x1.0002p-20F;

/// A case's inputs and their right results. Both go on from the start again for two more vectors,
/// so that a vector can begin at any of the `size` places.
struct Stream {
  std::size_t size = 0;
  Array inputs;
  Expected results;
};

/// Makes each stream once, for one device and seed.
class Streams {
 public:
  Streams(const Device& device, std::uint64_t seed) : allowances_(device), seed_(seed) {}

  const Stream& of(const Case& test);

 private:
  Allowances allowances_;
  std::uint64_t seed_;
  std::map<std::pair<ScalarType, bool>, Array> inputs_;
  std::map<std::tuple<bool, ScalarType, Rounding, bool>, Stream> made_;
};

}  // namespace clproof::driver::half

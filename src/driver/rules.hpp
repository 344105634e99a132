#pragma once

#include <clproof/device.hpp>
#include "core/runtime/features.hpp"
#include "driver/numbers.hpp"

namespace clproof::driver {

/// What the specification lets a device do differently. The default allows nothing.
struct Rules {
  static Rules of(const Device& device) {
    return {.embedded = device.info().embedded_profile,
            .inf_nan = has_inf_nan(device),
            .single = float_mode(device),
            .half = device.info().fp16 ? half_mode(device) : FloatMode{},
            .saturates_nan = device.info().version >= "OpenCL 3.1"};
  }

  FloatMode mode(ScalarType type) const {
    if (type == ScalarType::float32) return single;
    return type == ScalarType::half ? half : FloatMode{};
  }
  /// The rounding mode of basic arithmetic and of conversions to that type.
  Rounding rounding(ScalarType type) const {
    return mode(type).toward_zero ? Rounding::toward_zero : Rounding::nearest_even;
  }

  bool embedded = false;
  bool inf_nan = true;
  FloatMode single;
  FloatMode half;
  /// Before OpenCL 3.1, a NaN that is converted with _sat only "should" become 0.
  bool saturates_nan = true;
};

/// Adds what a device needs to have a type.
inline void require_type(Requirements& requirements, ScalarType type) {
  requirements.fp64 |= type == ScalarType::float64;
  requirements.fp16 |= type == ScalarType::half;
  requirements.int64 |= type == ScalarType::int64 || type == ScalarType::uint64;
}

}  // namespace clproof::driver

#pragma once

#include <clproof/device.hpp>
#include "core/runtime/features.hpp"
#include "driver/numbers.hpp"

namespace clproof::driver::builtins {

/// What the specification lets a device do differently. The default allows nothing.
struct Rules {
  static Rules of(const Device& device);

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
void require_type(Requirements& requirements, ScalarType type);

}  // namespace clproof::driver::builtins

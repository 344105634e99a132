#include "driver/rules.hpp"

namespace clproof::driver::builtins {

Rules Rules::of(const Device& device) {
  return {.embedded = device.info().embedded_profile,
          .inf_nan = has_inf_nan(device),
          .single = float_mode(device),
          .half = device.info().fp16 ? half_mode(device) : FloatMode{},
          .saturates_nan = device.info().version >= "OpenCL 3.1"};
}

void require_type(Requirements& requirements, ScalarType type) {
  requirements.fp64 |= type == ScalarType::float64;
  requirements.fp16 |= type == ScalarType::half;
  requirements.int64 |= type == ScalarType::int64 || type == ScalarType::uint64;
}

}  // namespace clproof::driver::builtins

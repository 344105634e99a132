#include "runtime/features.hpp"

#include "runtime/calls.hpp"
#include "runtime/drivers.hpp"

#include <fmt/core.h>

namespace clproof {

std::optional<std::string> skip_reason(const Requirements& requirements, const Device& device) {
  const DeviceInfo& info = device.info();
  if (requirements.fp64 && !info.fp64) return "the device has no fp64";
  if (requirements.fp16 && !info.fp16) return "the device does not advertise fp16";
  if (requirements.link && info.shares_host_memory) return "the device shares the host's memory";
  if (requirements.round_to_nearest && float_mode(device).toward_zero) {
    return "the device's float arithmetic does not round to nearest";
  }
  return std::nullopt;
}

void require_fp64(const DeviceInfo& device, std::string_view hint) {
  if (device.fp64) return;
  throw UnavailableError(fmt::format("{} has no double precision (fp64); {}{}",
                                     printable(device.name), hint, driver_problems_text()));
}

FloatMode float_mode(const Device& device) {
  const auto config =
      device_value<cl_device_fp_config>(device.handle(), CL_DEVICE_SINGLE_FP_CONFIG);
  return {.flush_subnormals = (config & CL_FP_DENORM) == 0,
          .toward_zero = device.info().embedded_profile && (config & CL_FP_ROUND_TO_NEAREST) == 0};
}

}  // namespace clproof

#include "core/runtime/features.hpp"

#include "core/runtime/calls.hpp"
#include "core/runtime/drivers.hpp"

#include <fmt/core.h>

namespace clproof {
namespace {

// These come from cl_khr_fp16 and from headers later than OpenCL 1.2's.
constexpr cl_device_info half_fp_config = 0x1033;
constexpr cl_device_info max_num_sub_groups = 0x105C;
constexpr cl_device_info work_group_collective_functions_support = 0x1068;

bool has_float_capability(const Device& device, cl_device_fp_config capability) {
  return (device_value<cl_device_fp_config>(device.handle(), CL_DEVICE_SINGLE_FP_CONFIG) &
          capability) != 0;
}

// The specification fixes the form of both version strings.
bool is_opencl_3(const Device& device) { return device.info().version >= "OpenCL 3"; }

bool has_work_group_functions(const Device& device) {
  if (!is_opencl_3(device)) return newer_language_option(device).has_value();
  return device_value<cl_bool>(device.handle(), work_group_collective_functions_support) != 0;
}

bool has_sub_groups(const Device& device) {
  if (!is_opencl_3(device))
    return newer_language_option(device) && device.has_extension("cl_khr_subgroups");
  return device_value<cl_uint>(device.handle(), max_num_sub_groups) > 0;
}

bool has_out_of_order_queues(const Device& device) {
  return (device_value<cl_command_queue_properties>(device.handle(), CL_DEVICE_QUEUE_PROPERTIES) &
          CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
}

std::optional<std::string> missing_runtime_feature(const Requirements& requirements,
                                                   const Device& device) {
  if (requirements.wide_addresses &&
      device_value<cl_uint>(device.handle(), CL_DEVICE_ADDRESS_BITS) < 64)
    return "the device has 32-bit addresses";
  if (requirements.images && device_value<cl_bool>(device.handle(), CL_DEVICE_IMAGE_SUPPORT) == 0)
    return "the device has no images";
  if (requirements.linker &&
      device_value<cl_bool>(device.handle(), CL_DEVICE_LINKER_AVAILABLE) == 0)
    return "the device has no linker";
  if (requirements.out_of_order_queues && !has_out_of_order_queues(device))
    return "the device has no out-of-order queues";
  if (requirements.argument_bytes > 0 &&
      requirements.argument_bytes >
          device_value<std::size_t>(device.handle(), CL_DEVICE_MAX_PARAMETER_SIZE))
    return "the device's kernels cannot take so many bytes of arguments";
  if (requirements.buffer_bytes > device.info().max_buffer_bytes)
    return "the device has no buffers so large";
  return std::nullopt;
}

}  // namespace

std::optional<std::string> newer_language_option(const Device& device) {
  if (is_opencl_3(device)) return "-cl-std=CL3.0";
  if (device_text(device.handle(), CL_DEVICE_OPENCL_C_VERSION) >= "OpenCL C 2")
    return "-cl-std=CL2.0";
  return std::nullopt;
}

std::optional<std::string> skip_reason(const Requirements& requirements, const Device& device) {
  const DeviceInfo& info = device.info();
  if (requirements.fp64 && !info.fp64) return "the device has no fp64";
  if (requirements.fp16 && !info.fp16) return "the device does not advertise fp16";
  if (requirements.link && info.shares_host_memory) return "the device shares the host's memory";
  if (requirements.round_to_nearest && float_mode(device).toward_zero) {
    return "the device's float arithmetic does not round to nearest";
  }
  if (requirements.int64 && info.embedded_profile && !device.has_extension("cles_khr_int64"))
    return "the device has no 64-bit integers";
  if (requirements.newer_language && !newer_language_option(device))
    return "the device has no OpenCL C 2.0 or 3.0";
  if (requirements.correctly_rounded_divide_sqrt &&
      !has_float_capability(device, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT))
    return "the device does not offer correctly rounded division and square roots";
  if (requirements.work_group_functions && !has_work_group_functions(device))
    return "the device has no work-group functions";
  if (requirements.sub_groups && !has_sub_groups(device)) return "the device has no sub-groups";
  for (const std::string& extension : split(requirements.extensions, " ")) {
    if (!device.has_extension(extension)) return "the device lacks " + extension;
  }
  return missing_runtime_feature(requirements, device);
}

void require_fp64(const DeviceInfo& device, std::string_view hint) {
  if (device.fp64) return;
  throw UnavailableError(fmt::format("{} has no double precision (fp64); {}{}",
                                     printable(device.name), hint, driver_problems_text()));
}

FloatMode float_mode(const Device& device) {
  return {.flush_subnormals = !has_float_capability(device, CL_FP_DENORM),
          .toward_zero = device.info().embedded_profile &&
                         !has_float_capability(device, CL_FP_ROUND_TO_NEAREST)};
}

FloatMode half_mode(const Device& device) {
  const auto config = device_value<cl_device_fp_config>(device.handle(), half_fp_config);
  return {.flush_subnormals = (config & CL_FP_DENORM) == 0,
          .toward_zero = (config & CL_FP_ROUND_TO_NEAREST) == 0};
}

bool has_inf_nan(const Device& device) {
  return !device.info().embedded_profile || has_float_capability(device, CL_FP_INF_NAN);
}

}  // namespace clproof

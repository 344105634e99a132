#include "core/runtime/features.hpp"

#include "core/runtime/calls.hpp"
#include "core/runtime/drivers.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

namespace clproof {
namespace {

// These come from cl_khr_fp16 and from headers later than OpenCL 1.2's.
constexpr cl_device_info half_fp_config = 0x1033;
constexpr cl_device_info max_num_sub_groups = 0x105C;
constexpr cl_device_info opencl_c_all_versions = 0x1066;
constexpr cl_device_info work_group_collective_functions_support = 0x1068;

bool has_float_capability(const Device& device, cl_device_fp_config capability) {
  return (device_value<cl_device_fp_config>(device.handle(), CL_DEVICE_SINGLE_FP_CONFIG) &
          capability) != 0;
}

// The specification fixes the form of both version strings.
bool is_opencl_3(const Device& device) { return device.info().version >= "OpenCL 3"; }

bool has_newer_language(const Device& device) {
  return is_opencl_3(device) ||
         device_text(device.handle(), CL_DEVICE_OPENCL_C_VERSION) >= "OpenCL C 2";
}

bool has_work_group_functions(const Device& device) {
  if (!is_opencl_3(device)) return has_newer_language(device);
  return device_value<cl_bool>(device.handle(), work_group_collective_functions_support) != 0;
}

bool has_sub_groups(const Device& device) {
  if (!is_opencl_3(device))
    return has_newer_language(device) && device.has_extension("cl_khr_subgroups");
  return device_value<cl_uint>(device.handle(), max_num_sub_groups) > 0;
}

bool has_out_of_order_queues(const Device& device) {
  return (device_value<cl_command_queue_properties>(device.handle(), CL_DEVICE_QUEUE_PROPERTIES) &
          CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
}

Requirements offers_of(const Device& device) {
  const DeviceInfo& info = device.info();
  return {
      .fp64 = info.fp64,
      .fp16 = info.fp16,
      .link = !info.shares_host_memory,
      .round_to_nearest = !float_mode(device).toward_zero,
      .int64 = !info.embedded_profile || device.has_extension("cles_khr_int64"),
      .newer_language = has_newer_language(device),
      .correctly_rounded_divide_sqrt =
          has_float_capability(device, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
      .work_group_functions = has_work_group_functions(device),
      .sub_groups = has_sub_groups(device),
      .wide_addresses = device_value<cl_uint>(device.handle(), CL_DEVICE_ADDRESS_BITS) >= 64,
      .images = device_value<cl_bool>(device.handle(), CL_DEVICE_IMAGE_SUPPORT) != 0,
      .all_image_types = !info.embedded_profile || info.version >= "OpenCL 2",
      .linker = device_value<cl_bool>(device.handle(), CL_DEVICE_LINKER_AVAILABLE) != 0,
      .out_of_order_queues = has_out_of_order_queues(device),
      .argument_bytes = device_value<std::size_t>(device.handle(), CL_DEVICE_MAX_PARAMETER_SIZE),
      .buffer_bytes = info.max_buffer_bytes,
      .extensions = device_text(device.handle(), CL_DEVICE_EXTENSIONS)};
}

constexpr auto reasons_for_lacking = std::to_array<std::pair<bool Requirements::*, const char*>>({
    {&Requirements::fp64, "the device has no fp64"},
    {&Requirements::fp16, "the device does not advertise fp16"},
    {&Requirements::link, "the device shares the host's memory"},
    {&Requirements::round_to_nearest, "the device's float arithmetic does not round to nearest"},
    {&Requirements::int64, "the device has no 64-bit integers"},
    {&Requirements::newer_language, "the device has no OpenCL C 2.0 or 3.0"},
    {&Requirements::correctly_rounded_divide_sqrt,
     "the device does not offer correctly rounded division and square roots"},
    {&Requirements::work_group_functions, "the device has no work-group functions"},
    {&Requirements::sub_groups, "the device has no sub-groups"},
    {&Requirements::wide_addresses, "the device has 32-bit addresses"},
    {&Requirements::images, "the device has no images"},
    {&Requirements::all_image_types,
     "the embedded profile of OpenCL 1.2 need not have that type of image"},
    {&Requirements::linker, "the device has no linker"},
    {&Requirements::out_of_order_queues, "the device has no out-of-order queues"},
});

}  // namespace

std::string newer_language_option(const DeviceInfo& device) {
  return device.version >= "OpenCL 3" ? "-cl-std=CL3.0" : "-cl-std=CL2.0";
}

std::set<std::string> language_versions(const Device& device) {
  // Each version up to 2.0 includes the earlier ones.
  std::set<std::string> versions;
  const std::string highest = device_text(device.handle(), CL_DEVICE_OPENCL_C_VERSION);
  if (!is_opencl_3(device)) {
    for (const std::string version : {"1.1", "1.2", "2.0"}) {
      if (highest >= "OpenCL C " + version) versions.insert(version);
    }
    return versions;
  }
  struct NameAndVersion {
    cl_uint version;
    std::array<char, 64> name;
  };
  for (const NameAndVersion& each : query_list<NameAndVersion>(
           "clGetDeviceInfo", clGetDeviceInfo, device.handle(), opencl_c_all_versions))
    versions.insert(fmt::format("{}.{}", each.version >> 22U, each.version >> 12U & 0x3ffU));
  versions.erase("1.0");  // No option chooses it.
  return versions;
}

DescribedDevice::DescribedDevice(const Device& device)
    : properties(device.info()),
      offers(offers_of(device)),
      buffer_alignment(buffer_alignment_of(device)) {}

std::size_t buffer_alignment_of(const Device& device) {
  return device_value<cl_uint>(device.handle(), CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
}

std::optional<std::string> skip_reason(const Requirements& requirements,
                                       const DescribedDevice& device) {
  const Requirements& offers = device.offers;
  for (const auto& [feature, reason] : reasons_for_lacking) {
    if (requirements.*feature && !(offers.*feature)) return reason;
  }
  for (const std::string& extension : split(requirements.extensions, " ")) {
    if ((' ' + offers.extensions + ' ').find(' ' + extension + ' ') == std::string::npos)
      return "the device lacks " + extension;
  }
  if (requirements.argument_bytes > offers.argument_bytes)
    return "the device's kernels cannot take so many bytes of arguments";
  if (requirements.buffer_bytes > offers.buffer_bytes) return "the device has no buffers so large";
  return std::nullopt;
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

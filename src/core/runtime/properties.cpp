#include <clproof/device.hpp>

#include "core/runtime/calls.hpp"

#include <array>

namespace clproof {
namespace {

using Value = decltype(Property::value);

// Bit fields list their names from bit 0 up, and enumerations from value 0 up.
constexpr std::array device_types{"default", "cpu", "gpu", "accelerator", "custom"};
constexpr std::array fp_features{
    "denorm",       "inf_nan", "round_to_nearest", "round_to_zero",
    "round_to_inf", "fma",     "soft_float",       "correctly_rounded_divide_sqrt"};
constexpr std::array execution_features{"kernel", "native_kernel"};
constexpr std::array queue_features{"out_of_order_exec_mode", "profiling"};
constexpr std::array cache_types{"none", "read_only", "read_write"};
constexpr std::array local_types{"none", "local", "global"};

template <class T>
Value number(cl_device_id device, cl_device_info name) {
  return std::uint64_t{device_value<T>(device, name)};
}

Value boolean(cl_device_id device, cl_device_info name) {
  return device_value<cl_bool>(device, name) != CL_FALSE;
}

Value text(cl_device_id device, cl_device_info name) { return device_text(device, name); }

Value words(cl_device_id device, cl_device_info name) {
  return split(device_text(device, name), " ");
}

Value sizes(cl_device_id device, cl_device_info name) {
  const auto values = query_list<std::size_t>("clGetDeviceInfo", clGetDeviceInfo, device, name);
  return std::vector<std::uint64_t>(values.begin(), values.end());
}

template <const auto& Names>
Value flags(cl_device_id device, cl_device_info name) {
  const auto bits = device_value<cl_bitfield>(device, name);
  std::vector<std::string> set;
  for (std::size_t bit = 0; bit < Names.size(); ++bit) {
    if (((bits >> bit) & 1U) != 0) set.emplace_back(Names[bit]);
  }
  return set;
}

template <const auto& Names>
Value choice(cl_device_id device, cl_device_info name) {
  const auto value = device_value<cl_uint>(device, name);
  return value < Names.size() ? Names[value] : std::to_string(value);
}

struct PropertyQuery {
  const char* label;
  cl_device_info name;
  Value (*read)(cl_device_id, cl_device_info);
};

constexpr auto property_queries = std::to_array<PropertyQuery>({
    {"type", CL_DEVICE_TYPE, flags<device_types>},
    {"name", CL_DEVICE_NAME, text},
    {"vendor", CL_DEVICE_VENDOR, text},
    {"vendor_id", CL_DEVICE_VENDOR_ID, number<cl_uint>},
    {"driver_version", CL_DRIVER_VERSION, text},
    {"profile", CL_DEVICE_PROFILE, text},
    {"version", CL_DEVICE_VERSION, text},
    {"opencl_c_version", CL_DEVICE_OPENCL_C_VERSION, text},
    {"available", CL_DEVICE_AVAILABLE, boolean},
    {"compiler_available", CL_DEVICE_COMPILER_AVAILABLE, boolean},
    {"max_compute_units", CL_DEVICE_MAX_COMPUTE_UNITS, number<cl_uint>},
    {"max_clock_frequency", CL_DEVICE_MAX_CLOCK_FREQUENCY, number<cl_uint>},
    {"address_bits", CL_DEVICE_ADDRESS_BITS, number<cl_uint>},
    {"endian_little", CL_DEVICE_ENDIAN_LITTLE, boolean},
    {"max_work_item_dimensions", CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, number<cl_uint>},
    {"max_work_item_sizes", CL_DEVICE_MAX_WORK_ITEM_SIZES, sizes},
    {"max_work_group_size", CL_DEVICE_MAX_WORK_GROUP_SIZE, number<std::size_t>},
    {"preferred_vector_width_char", CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, number<cl_uint>},
    {"preferred_vector_width_short", CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, number<cl_uint>},
    {"preferred_vector_width_int", CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, number<cl_uint>},
    {"preferred_vector_width_long", CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, number<cl_uint>},
    {"preferred_vector_width_half", CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, number<cl_uint>},
    {"preferred_vector_width_float", CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, number<cl_uint>},
    {"preferred_vector_width_double", CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, number<cl_uint>},
    {"native_vector_width_char", CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR, number<cl_uint>},
    {"native_vector_width_short", CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT, number<cl_uint>},
    {"native_vector_width_int", CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, number<cl_uint>},
    {"native_vector_width_long", CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG, number<cl_uint>},
    {"native_vector_width_half", CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, number<cl_uint>},
    {"native_vector_width_float", CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, number<cl_uint>},
    {"native_vector_width_double", CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, number<cl_uint>},
    {"single_fp_config", CL_DEVICE_SINGLE_FP_CONFIG, flags<fp_features>},
    {"double_fp_config", CL_DEVICE_DOUBLE_FP_CONFIG, flags<fp_features>},
    {"global_mem_size", CL_DEVICE_GLOBAL_MEM_SIZE, number<cl_ulong>},
    {"max_mem_alloc_size", CL_DEVICE_MAX_MEM_ALLOC_SIZE, number<cl_ulong>},
    {"global_mem_cache_type", CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, choice<cache_types>},
    {"global_mem_cache_size", CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, number<cl_ulong>},
    {"global_mem_cacheline_size", CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, number<cl_uint>},
    {"local_mem_type", CL_DEVICE_LOCAL_MEM_TYPE, choice<local_types>},
    {"local_mem_size", CL_DEVICE_LOCAL_MEM_SIZE, number<cl_ulong>},
    {"max_constant_buffer_size", CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, number<cl_ulong>},
    {"max_constant_args", CL_DEVICE_MAX_CONSTANT_ARGS, number<cl_uint>},
    {"max_parameter_size", CL_DEVICE_MAX_PARAMETER_SIZE, number<std::size_t>},
    {"mem_base_addr_align", CL_DEVICE_MEM_BASE_ADDR_ALIGN, number<cl_uint>},
    {"min_data_type_align_size", CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, number<cl_uint>},
    {"error_correction_support", CL_DEVICE_ERROR_CORRECTION_SUPPORT, boolean},
    {"host_unified_memory", CL_DEVICE_HOST_UNIFIED_MEMORY, boolean},
    {"image_support", CL_DEVICE_IMAGE_SUPPORT, boolean},
    {"max_read_image_args", CL_DEVICE_MAX_READ_IMAGE_ARGS, number<cl_uint>},
    {"max_write_image_args", CL_DEVICE_MAX_WRITE_IMAGE_ARGS, number<cl_uint>},
    {"image2d_max_width", CL_DEVICE_IMAGE2D_MAX_WIDTH, number<std::size_t>},
    {"image2d_max_height", CL_DEVICE_IMAGE2D_MAX_HEIGHT, number<std::size_t>},
    {"image3d_max_width", CL_DEVICE_IMAGE3D_MAX_WIDTH, number<std::size_t>},
    {"image3d_max_height", CL_DEVICE_IMAGE3D_MAX_HEIGHT, number<std::size_t>},
    {"image3d_max_depth", CL_DEVICE_IMAGE3D_MAX_DEPTH, number<std::size_t>},
    {"max_samplers", CL_DEVICE_MAX_SAMPLERS, number<cl_uint>},
    {"profiling_timer_resolution", CL_DEVICE_PROFILING_TIMER_RESOLUTION, number<std::size_t>},
    {"execution_capabilities", CL_DEVICE_EXECUTION_CAPABILITIES, flags<execution_features>},
    {"queue_properties", CL_DEVICE_QUEUE_PROPERTIES, flags<queue_features>},
    {"extensions", CL_DEVICE_EXTENSIONS, words},
});

}  // namespace

std::vector<Property> Device::properties() const {
  std::vector<Property> found{{"platform", info().platform_name}};
  for (const PropertyQuery& entry : property_queries) {
    try {
      found.push_back({entry.label, entry.read(handle_, entry.name)});
    } catch (const OpenClError& error) {
      // One refused query, such as fp64's on an OpenCL 1.1 device, should not hide the others.
      found.push_back({entry.label, error_name(error.code())});
    }
  }
  return found;
}

}  // namespace clproof

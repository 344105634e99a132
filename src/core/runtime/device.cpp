#include <clproof/device.hpp>

#include "core/base/text.hpp"
#include "core/runtime/calls.hpp"
#include "core/runtime/drivers.hpp"
#include "core/runtime/identity.hpp"
#include "core/runtime/quirks.hpp"

#include <CL/cl_ext.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <mutex>

namespace clproof {
namespace {

DeviceType type_of(cl_device_id device) {
  const auto bits = device_value<cl_device_type>(device, CL_DEVICE_TYPE);
  // CPU first: a simulator that claims every type must not be preferred to a real GPU.
  if ((bits & CL_DEVICE_TYPE_CPU) != 0) return DeviceType::cpu;
  return (bits & CL_DEVICE_TYPE_GPU) != 0 ? DeviceType::gpu : DeviceType::other;
}

// Makes the loader's first call, and undoes what that does to the environment.
void load_drivers() {
  constexpr std::size_t library_bytes = std::size_t{256} << 20U;
  require_address_space(library_bytes);
  char* value = std::getenv(quirks::driver_list_variable);
  if (value == nullptr) return;
  const std::string whole = value;
  cl_uint count = 0;
  clGetPlatformIDs(0, nullptr, &count);
  if (whole != value) whole.copy(value, whole.size());
}

std::vector<Device> devices_of(cl_platform_id platform, std::size_t platform_index) {
  cl_uint count = 0;
  const cl_int status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
  // One broken driver must not hide the others. `driver_problems` reports it.
  if (status != CL_SUCCESS || count == 0) return {};
  std::vector<cl_device_id> handles(count);
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, handles.data(), nullptr),
        "clGetDeviceIDs");
  std::vector<Device> devices;
  devices.reserve(count);
  for (cl_device_id handle : handles) devices.emplace_back(handle, platform_index, devices.size());
  return devices;
}

// A driver may list an extension and still refuse its query, as in a virtual machine.
template <class T>
std::optional<T> extension_value(const Device& device, std::string_view extension,
                                 cl_device_info name) {
  T value{};
  if (!device.has_extension(extension) ||
      clGetDeviceInfo(device.handle(), name, sizeof value, &value, nullptr) != CL_SUCCESS)
    return std::nullopt;
  return value;
}

std::string pci_address_of(const Device& device) {
  if (const auto pci = extension_value<cl_device_pci_bus_info_khr>(device, "cl_khr_pci_bus_info",
                                                                   CL_DEVICE_PCI_BUS_INFO_KHR)) {
    return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", pci->pci_domain, pci->pci_bus, pci->pci_device,
                       pci->pci_function);
  }
  // AMD's own query has no domain.
  const auto amd = extension_value<cl_device_topology_amd>(device, "cl_amd_device_attribute_query",
                                                           CL_DEVICE_TOPOLOGY_AMD);
  if (!amd || amd->pcie.type != CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD) return "";
  return fmt::format("{:02x}:{:02x}.{:x}", static_cast<cl_uchar>(amd->pcie.bus),
                     static_cast<cl_uchar>(amd->pcie.device),
                     static_cast<cl_uchar>(amd->pcie.function));
}

std::string uuid_of(const Device& device) {
  using Uuid = std::array<cl_uchar, CL_UUID_SIZE_KHR>;
  const Uuid bytes =
      extension_value<Uuid>(device, "cl_khr_device_uuid", CL_DEVICE_UUID_KHR).value_or(Uuid{});
  if (bytes == Uuid{}) return "";
  std::string text = fmt::format("{:02x}", fmt::join(bytes, ""));
  for (const std::size_t dash : {8, 13, 18, 23}) text.insert(dash, "-");
  return text;
}

using Kind = DeviceChoice::Kind;

[[noreturn]] void refuse(const std::string& cause) {
  throw UnavailableError(cause + driver_problems_text() +
                         "; 'clproof devices' lists what there is");
}

std::vector<Device> of_type(std::vector<Device> devices, DeviceType type) {
  std::erase_if(devices, [&](const Device& device) { return device.info().type != type; });
  return devices;
}

std::vector<Device> best_first(const std::vector<Device>& devices) {
  std::vector<Device> sorted;
  for (const DeviceType type : {DeviceType::gpu, DeviceType::cpu, DeviceType::other}) {
    for (const Device& device : of_type(devices, type)) sorted.push_back(device);
  }
  return sorted;
}

bool lacks_fp64(const Device& device) { return !device.info().fp64; }

std::vector<Device> choose(const DeviceChoice& choice, bool fp64) {
  const std::vector<Platform> installed = platforms();
  if (choice.platform && *choice.platform >= installed.size()) {
    refuse(fmt::format("there is no platform {} among the {} installed", *choice.platform,
                       installed.size()));
  }
  std::vector<Device> candidates;
  for (std::size_t index = 0; index < installed.size(); ++index) {
    if (choice.platform.value_or(index) != index) continue;
    for (const Device& device : installed[index].devices) candidates.push_back(device);
  }
  if (choice.kind == Kind::cpu) candidates = of_type(candidates, DeviceType::cpu);
  if (candidates.empty()) {
    refuse(fmt::format("there is no {} device{}", choice.kind == Kind::cpu ? "CPU" : "OpenCL",
                       choice.platform ? fmt::format(" on platform {}", *choice.platform) : ""));
  }

  // A device's number means the same in every job.
  fp64 = fp64 && !choice.device && !std::all_of(candidates.begin(), candidates.end(), lacks_fp64);
  if (fp64) std::erase_if(candidates, lacks_fp64);
  candidates = best_first(candidates);
  if (choice.kind == Kind::all && !choice.device) return candidates;
  const DeviceInfo& best = candidates.front().info();
  std::vector<Device> chosen = installed[best.platform_index].devices;
  const bool typed = choice.kind == Kind::cpu || choice.kind == Kind::gpu;
  if (typed || !choice.device) chosen = of_type(chosen, best.type);
  if (fp64) std::erase_if(chosen, lacks_fp64);
  if (!choice.device) return chosen;
  if (*choice.device >= chosen.size()) {
    const std::string noun = typed ? fmt::format("{} device", name_of(best.type)) : "device";
    refuse(fmt::format("there is no {} {}: platform {} has {}", noun, *choice.device,
                       best.platform_index, count_of(chosen.size(), noun)));
  }
  return {chosen[*choice.device]};
}

}  // namespace

std::string_view name_of(DeviceType type) {
  if (type == DeviceType::cpu) return "cpu";
  return type == DeviceType::gpu ? "gpu" : "other";
}

Device::Device(cl_device_id handle, std::size_t platform_index, std::size_t index)
    : handle_(handle) {
  auto* platform = device_value<cl_platform_id>(handle, CL_DEVICE_PLATFORM);
  const auto float_config = device_value<cl_device_fp_config>(handle, CL_DEVICE_SINGLE_FP_CONFIG);
  info_ = std::make_shared<const DeviceInfo>(DeviceInfo{
      .platform_index = platform_index,
      .index = index,
      .type = type_of(handle),
      .name = device_text(handle, CL_DEVICE_NAME),
      .vendor = device_text(handle, CL_DEVICE_VENDOR),
      .version = device_text(handle, CL_DEVICE_VERSION),
      .driver_version = device_text(handle, CL_DRIVER_VERSION),
      .platform_name = platform_text(platform, CL_PLATFORM_NAME),
      .platform_version = platform_text(platform, CL_PLATFORM_VERSION),
      .compute_units = device_value<cl_uint>(handle, CL_DEVICE_MAX_COMPUTE_UNITS),
      .max_work_group_size = device_value<std::size_t>(handle, CL_DEVICE_MAX_WORK_GROUP_SIZE),
      .max_work_item_sizes = query_list<std::size_t>("clGetDeviceInfo", clGetDeviceInfo, handle,
                                                     CL_DEVICE_MAX_WORK_ITEM_SIZES),
      .global_memory_bytes = device_value<cl_ulong>(handle, CL_DEVICE_GLOBAL_MEM_SIZE),
      .local_memory_bytes = device_value<cl_ulong>(handle, CL_DEVICE_LOCAL_MEM_SIZE),
      .max_buffer_bytes = device_value<cl_ulong>(handle, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
      .max_constant_buffer_bytes =
          device_value<cl_ulong>(handle, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
      .native_float_width = device_value<cl_uint>(handle, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT),
      .native_double_width = device_value<cl_uint>(handle, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE),
      .fp64 = has_extension("cl_khr_fp64") || has_extension("cl_amd_fp64"),
      .fp16 = has_extension("cl_khr_fp16"),
      // Every fp64 device must claim CL_FP_FMA for doubles, so only the float claim tells.
      .hardware_fma = (float_config & CL_FP_FMA) != 0 && (float_config & CL_FP_SOFT_FLOAT) == 0,
      .shares_host_memory = device_value<cl_bool>(handle, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0,
      .embedded_profile = device_text(handle, CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE",
      .host = host_name(),
      .pci_address = pci_address_of(*this),
      .uuid = uuid_of(*this),
  });
}

bool Device::has_extension(std::string_view name) const {
  const auto extensions = split(device_text(handle_, CL_DEVICE_EXTENSIONS), " ");
  return std::find(extensions.begin(), extensions.end(), name) != extensions.end();
}

std::vector<cl_platform_id> platform_handles() {
  static std::once_flag loaded;
  std::call_once(loaded, load_drivers);
  cl_uint count = 0;
  const cl_int status = clGetPlatformIDs(0, nullptr, &count);
  if (status == CL_PLATFORM_NOT_FOUND_KHR || (status == CL_SUCCESS && count == 0)) return {};
  check(status, "clGetPlatformIDs");
  std::vector<cl_platform_id> handles(count);
  check(clGetPlatformIDs(count, handles.data(), nullptr), "clGetPlatformIDs");
  return handles;
}

std::vector<Platform> platforms() {
  // While one thread starts PoCL's devices, PoCL gives them to other threads unfinished, and
  // crashes.
  static std::mutex listing;
  const std::scoped_lock lock(listing);
  const std::vector<cl_platform_id> handles = platform_handles();
  if (handles.empty()) {
    const std::string problems = driver_problems_text();
    throw UnavailableError(problems.empty() ? "no OpenCL driver is installed; install your GPU's "
                                              "driver, or pocl-opencl-icd for the CPU"
                                            : "no OpenCL driver works" + problems);
  }
  std::vector<Platform> found;
  found.reserve(handles.size());
  for (cl_platform_id handle : handles) {
    found.push_back({platform_text(handle, CL_PLATFORM_NAME),
                     platform_text(handle, CL_PLATFORM_VENDOR),
                     platform_text(handle, CL_PLATFORM_VERSION), devices_of(handle, found.size())});
  }
  return found;
}

std::vector<Device> choose_devices(const DeviceChoice& choice) { return choose(choice, false); }

std::vector<Device> choose_fp64_devices(const DeviceChoice& choice) { return choose(choice, true); }

}  // namespace clproof

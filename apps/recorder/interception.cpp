// A loader that has layers takes the recorder as one. CUDA's has none, so there the recorder poses
// as a driver with no platform, and replaces functions in the real drivers' tables.

#include "interception.hpp"

#include "core/base/environment.hpp"
#include "store.hpp"

#include <CL/cl_layer.h>
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

namespace clproof::recorder {
namespace {

void intercept(cl_icd_dispatch& table, std::size_t bytes, bool is_layer) {
  Interception calls(table, bytes, is_layer);
  for (const auto add : {intercept_programs, intercept_memory, intercept_queues, intercept_kernels})
    add(calls);
}

Shared<std::map<const void*, cl_icd_dispatch>>& original_tables() {
  return lasting<std::map<const void*, cl_icd_dispatch>>();
}

// A driver for an older OpenCL has a shorter table.
std::size_t table_bytes(const std::string& version) {
  if (version < "OpenCL 2.0") return offsetof(cl_icd_dispatch, clCreateCommandQueueWithProperties);
  if (version < "OpenCL 2.1") return offsetof(cl_icd_dispatch, clCloneKernel);
  return version < "OpenCL 3.0" ? offsetof(cl_icd_dispatch, clCreateBufferWithProperties)
                                : sizeof(cl_icd_dispatch);
}

void intercept_platform(cl_platform_id platform) {
  auto* table = *reinterpret_cast<cl_icd_dispatch**>(platform);
  const std::size_t bytes =
      table_bytes(ask_text(table->clGetPlatformInfo, platform, CL_PLATFORM_VERSION));
  const auto tables = original_tables().lock();
  const auto [original, is_new] = tables->try_emplace(table);
  if (!is_new) return;
  std::memcpy(&original->second, table, bytes);
  const std::size_t in_page = reinterpret_cast<std::uintptr_t>(table) % getpagesize();
  if (mprotect(reinterpret_cast<char*>(table) - in_page, in_page + bytes, PROT_READ | PROT_WRITE) ==
      0)
    intercept(*table, bytes, false);
}

void intercept_driver(const std::string& name) {
  void* library = dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* find = library == nullptr ? nullptr : dlsym(library, "clGetExtensionFunctionAddress");
  void* found = find == nullptr
                    ? nullptr
                    : reinterpret_cast<void* (*)(const char*)>(find)("clIcdGetPlatformIDsKHR");
  const auto list = reinterpret_cast<cl_api_clGetPlatformIDs>(found);
  cl_uint count = 0;
  if (list == nullptr || list(0, nullptr, &count) != CL_SUCCESS) return;
  std::vector<cl_platform_id> platforms(count);
  if (list(count, platforms.data(), nullptr) != CL_SUCCESS) return;
  for (cl_platform_id platform : platforms) intercept_platform(platform);
}

bool is_recording() {
  if (!Store::open()) return false;
  // Loaders cut these lists short as they read them, and child processes need them whole.
  for (const auto& [name, value] : store().settings.lists) {
    if (!environment(name.c_str()).empty()) setenv(name.c_str(), value.c_str(), 1);
  }
  return true;
}

cl_int list_no_platform(cl_uint /*entries*/, cl_platform_id* /*platforms*/, cl_uint* count) {
  if (is_recording()) {
    for (const std::string& driver : store().settings.drivers) intercept_driver(driver);
  }
  if (count != nullptr) *count = 0;
  return CL_PLATFORM_NOT_FOUND_KHR;
}

cl_int describe_no_platform(cl_platform_id /*platform*/, cl_platform_info /*name*/,
                            std::size_t /*size*/, void* /*value*/, std::size_t* /*needed*/) {
  return CL_INVALID_PLATFORM;
}

}  // namespace

const cl_icd_dispatch* Interception::driver_of(const void* object) {
  return &original_tables().lock()->at(*static_cast<const void* const*>(object));
}

}  // namespace clproof::recorder

// NOLINTBEGIN(readability-identifier-naming)
#define CLPROOF_ENTRY extern "C" __attribute__((visibility("default")))

CLPROOF_ENTRY void* clGetExtensionFunctionAddress(const char* func_name) {
  using namespace clproof::recorder;
  const std::string_view name = func_name;
  if (name == "clGetPlatformInfo") return reinterpret_cast<void*>(describe_no_platform);
  return name == "clIcdGetPlatformIDsKHR" ? reinterpret_cast<void*>(list_no_platform) : nullptr;
}

CLPROOF_ENTRY cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
                                    void* param_value, size_t* param_value_size_ret) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (param_name != CL_LAYER_API_VERSION ||
      (param_value != nullptr && param_value_size < sizeof version))
    return CL_INVALID_VALUE;
  if (param_value != nullptr) std::memcpy(param_value, &version, sizeof version);
  if (param_value_size_ret != nullptr) *param_value_size_ret = sizeof version;
  return CL_SUCCESS;
}

CLPROOF_ENTRY cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                                 cl_uint* num_entries_ret,
                                 const cl_icd_dispatch** layer_dispatch_ret) {
  using namespace clproof::recorder;
  if (!is_recording()) return CL_INVALID_OPERATION;
  // Each of a process's loaders gets a table, and any can pass on a call for any object.
  auto* table = new cl_icd_dispatch();
  const std::size_t bytes = std::min(num_entries * sizeof(void*), sizeof *table);
  std::memcpy(table, target_dispatch, bytes);
  Interception::next_layer = new cl_icd_dispatch(*table);
  intercept(*table, bytes, true);
  *num_entries_ret = static_cast<cl_uint>(bytes / sizeof(void*));
  *layer_dispatch_ret = table;
  return CL_SUCCESS;
}

// From version 2.3.5, ocl-icd needs these two.
CLPROOF_ENTRY cl_int clInitLayerWithProperties(cl_uint num_entries,
                                               const cl_icd_dispatch* target_dispatch,
                                               cl_uint* num_entries_ret,
                                               const cl_icd_dispatch** layer_dispatch_ret,
                                               const cl_properties* /*properties*/) {
  return clInitLayer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}

CLPROOF_ENTRY cl_int clDeinitLayer() { return CL_SUCCESS; }
// NOLINTEND(readability-identifier-naming)

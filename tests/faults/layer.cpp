// An OpenCL layer that makes a sound driver faulty. The loader takes it from OPENCL_LAYERS, and it
// reads its settings from the environment:
//
//   FAULT_FIND, FAULT_REPLACE  A substitution in every program's source
//   FAULT_REGEX                Take FAULT_FIND as a regular expression
//   FAULT_PRELUDE              Text to put before a source that has FAULT_FIND
//   FAULT_ONLY                 Leave alone sources without this text
//   FAULT_ALSO                 And without this text
//   FAULT_OPTIMISED            Leave alone sources that are built with -cl-opt-disable
//   FAULT_ONCE                 A file. Only the first process to create it plants the fault
//   FAULT_EDITS                More substitutions: lines that are in turn a regex and its result
//   FAULT_BUILD                crash, abort, kill, hang or refuse, for a source that has FAULT_FIND
//   FAULT_WORDS                What an abort prints first
//   FAULT_OPTION               Refuse to build with this option
//   FAULT_LAUNCH               crash, hang, fail, drop, or small (refuse groups over 64)
//   FAULT_BINARY               refuse; or for any bytes, accept, or defer (the build refuses them)
//   FAULT_FORMATS              Advertise every image format
//   FAULT_CLOCK                Event times are fixed, as on Rusticl 22.3, or a thousand times slow
//   FAULT_HOST_POINTERS        strict: abort if wrapped host memory overlaps, or changes meanwhile
//   FAULT_DEVICE               Limit what follows to the device with this index
//   FAULT_TEXT_<n>             The answer of clGetDeviceInfo for the decimal constant n
//   FAULT_NUMBER_<n>           The same for a number
//   FAULT_BYTES_<n>            The same in hexadecimal
//
// calls.cpp and hardware.cpp have more.

#include "calls.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <regex>
#include <sstream>
#include <string>
#include <string_view>

namespace {

const cl_icd_dispatch* driver = nullptr;
cl_icd_dispatch planted{};
cl_program deferred = nullptr;

// Whether FAULT_ONCE allows the fault now.
bool is_due() {
  const std::string marker = setting("ONCE");
  return marker.empty() || close(open(marker.c_str(), O_CREAT | O_EXCL | O_WRONLY, 0600)) == 0;
}

cl_int answer(const void* value, std::size_t size, std::size_t room, void* out,
              std::size_t* out_size) {
  if (out != nullptr && room < size) return CL_INVALID_VALUE;
  if (out != nullptr) std::memcpy(out, value, size);
  if (out_size != nullptr) *out_size = size;
  return CL_SUCCESS;
}

cl_int device_info(cl_device_id device, cl_device_info name, std::size_t room, void* out,
                   std::size_t* out_size) {
  if (!is_chosen(device)) return driver->clGetDeviceInfo(device, name, room, out, out_size);
  if (const std::string text = setting("TEXT_" + std::to_string(name)); !text.empty()) {
    return answer(text.c_str(), text.size() + 1, room, out, out_size);
  }
  if (const std::string hex = setting("BYTES_" + std::to_string(name)); !hex.empty()) {
    std::string bytes;
    for (std::size_t at = 0; at < hex.size(); at += 2)
      bytes += static_cast<char>(std::stoi(hex.substr(at, 2), nullptr, 16));
    return answer(bytes.data(), bytes.size(), room, out, out_size);
  }
  if (const std::string digits = setting("NUMBER_" + std::to_string(name)); !digits.empty()) {
    const cl_ulong number = std::stoull(digits);
    std::size_t size = 0;
    driver->clGetDeviceInfo(device, name, 0, nullptr, &size);
    return answer(&number, size, room, out, out_size);
  }
  return driver->clGetDeviceInfo(device, name, room, out, out_size);
}

std::regex wanted_text() {
  const std::string find = setting("FIND");
  return std::regex(
      setting("REGEX").empty() ? std::regex_replace(find, std::regex("[^\\w\\s]"), "\\$&") : find);
}

cl_program from_source(cl_context context, cl_uint /*count*/, const char** texts,
                       const std::size_t* /*sizes*/, cl_int* status) {
  std::string source = texts[0];
  if (!setting("FIND").empty() && std::regex_search(source, wanted_text()) &&
      source.find(setting("ONLY")) != std::string::npos &&
      source.find(setting("ALSO")) != std::string::npos && is_due()) {
    crash_or_hang(setting("BUILD"));
    source = std::regex_replace(source, wanted_text(), setting("REPLACE"));
    source = (setting("BUILD") == "refuse" ? "#error planted" : setting("PRELUDE")) + '\n' + source;
    if (!setting("OPTIMISED").empty())
      source = "#ifdef UNOPTIMISED\n" + std::string(texts[0]) + "\n#else\n" + source + "\n#endif\n";
  }
  std::istringstream edits(setting("EDITS"));
  for (std::string find, replace; std::getline(edits, find) && std::getline(edits, replace);)
    source = std::regex_replace(source, std::regex(find), replace);
  const char* text = source.c_str();
  return driver->clCreateProgramWithSource(context, 1, &text, nullptr, status);
}

cl_int build(cl_program program, cl_uint count, const cl_device_id* devices, const char* given,
             void (*notify)(cl_program, void*), void* data) {
  if (program == deferred) return CL_INVALID_BINARY;
  std::string options = given == nullptr ? "" : given;
  if (options.find("-cl-opt-disable") != std::string::npos) options += " -DUNOPTIMISED";
  if (const std::string refused = setting("OPTION");
      !refused.empty() && options.find(refused) != std::string::npos)
    options += " -Dkernel=no_such_keyword";
  return driver->clBuildProgram(program, count, devices, options.c_str(), notify, data);
}

cl_int profiling_info(cl_event event, cl_profiling_info name, std::size_t room, void* out,
                      std::size_t* out_size) {
  cl_ulong time = 0;
  const cl_int status = driver->clGetEventProfilingInfo(event, name, sizeof time, &time, nullptr);
  if (setting("CLOCK") == "fixed") time = name - CL_PROFILING_COMMAND_QUEUED;
  if (setting("CLOCK") == "slow") time /= 1000;
  return status != CL_SUCCESS ? status : answer(&time, sizeof time, room, out, out_size);
}

cl_int every_format(cl_context /*context*/, cl_mem_flags /*flags*/, cl_mem_object_type /*type*/,
                    cl_uint room, cl_image_format* formats, cl_uint* count) {
  *count = 0;
  for (cl_channel_order channels = CL_R; channels <= CL_ABGR; ++channels) {
    for (cl_channel_type type = CL_SNORM_INT8; type <= CL_UNORM_INT_101010_2; ++type, ++*count) {
      if (*count < room) formats[*count] = {channels, type};
    }
  }
  return CL_SUCCESS;
}

struct Wrapped {
  std::string_view memory;
  /// What a read-only buffer held at first.
  std::string copy;
};
std::mutex wrapped_mutex;
std::map<cl_mem, Wrapped> wrapped;

cl_mem create_buffer(cl_context context, cl_mem_flags flags, std::size_t size, void* host,
                     cl_int* status) {
  cl_mem buffer = driver->clCreateBuffer(context, flags, size, host, status);
  if (setting("HOST_POINTERS").empty() || (flags & CL_MEM_USE_HOST_PTR) == 0) return buffer;
  const std::string_view memory(static_cast<const char*>(host), size);
  const std::scoped_lock lock(wrapped_mutex);
  for (const auto& [handle, other] : wrapped) {
    if (memory.begin() < other.memory.end() && other.memory.begin() < memory.end()) std::abort();
  }
  wrapped[buffer] = {memory, std::string((flags & CL_MEM_READ_ONLY) != 0 ? memory : "")};
  return buffer;
}

cl_int release_buffer(cl_mem buffer) {
  const std::scoped_lock lock(wrapped_mutex);
  const auto entry = wrapped.extract(buffer);
  if (entry && !entry.mapped().memory.starts_with(entry.mapped().copy)) std::abort();
  return driver->clReleaseMemObject(buffer);
}

cl_program from_binary(cl_context context, cl_uint count, const cl_device_id* devices,
                       const std::size_t* sizes, const unsigned char** binaries, cl_int* statuses,
                       cl_int* status) {
  if (setting("BINARY").empty()) {
    return driver->clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses,
                                             status);
  }
  if (setting("BINARY") == "refuse") {
    *status = CL_INVALID_BINARY;
    return nullptr;
  }
  const char* source = "kernel void other(global int* out) { *out = 1; }";
  cl_program program = driver->clCreateProgramWithSource(context, 1, &source, nullptr, status);
  if (setting("BINARY") == "defer") deferred = program;
  return program;
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
              const std::size_t* offset, const std::size_t* global, const std::size_t* local,
              cl_uint waits, const cl_event* wait_for, cl_event* event) {
  const std::string how = !setting("LAUNCH").empty() && is_due() ? setting("LAUNCH") : "";
  crash_or_hang(how);
  if (how == "drop") return driver->clEnqueueMarkerWithWaitList(queue, 0, nullptr, event);
  if (how == "small" && *std::max_element(local, local + dimensions) > 64)
    return CL_INVALID_WORK_GROUP_SIZE;
  if (how == "fail") {
    cl_context context = nullptr;
    driver->clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, nullptr);
    *event = driver->clCreateUserEvent(context, nullptr);
    return driver->clSetUserEventStatus(*event, CL_OUT_OF_RESOURCES);
  }
  return driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits,
                                        wait_for, event);
}

}  // namespace

void crash_or_hang(const std::string& how) {
  if (how == "kill") static_cast<void>(std::raise(SIGKILL));
  if (how == "abort") {
    const std::string words = setting("WORDS").empty() ? "Assertion \x1b failed" : setting("WORDS");
    static_cast<void>(std::fputs((words + '\n').c_str(), stderr));
    close(open("dump.dot", O_CREAT | O_WRONLY, 0600));
    std::abort();
  }
  // A real fault: the compiler's own handler would swallow a signal that is only raised.
  if (how == "crash")
    *static_cast<volatile char*>(mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) =
        1;
  while (how == "hang") pause();
}

bool is_chosen(cl_device_id device) {
  if (setting("DEVICE").empty()) return true;
  cl_platform_id platform = nullptr;
  driver->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
  std::array<cl_device_id, 8> all{};
  driver->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, all.size(), all.data(), nullptr);
  return all.at(std::stoul(setting("DEVICE"))) == device;
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void* param_value,
                      size_t* param_value_size_ret) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (param_name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  return answer(&version, sizeof version, param_value_size, param_value, param_value_size_ret);
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                   cl_uint* num_entries_ret, const cl_icd_dispatch** layer_dispatch_ret) {
  driver = target_dispatch;
  planted.clGetDeviceInfo = device_info;
  planted.clCreateProgramWithSource = from_source;
  planted.clCreateProgramWithBinary = from_binary;
  planted.clBuildProgram = build;
  planted.clGetEventProfilingInfo = profiling_info;
  planted.clCreateBuffer = create_buffer;
  planted.clReleaseMemObject = release_buffer;
  planted.clEnqueueNDRangeKernel = launch;
  if (!setting("FORMATS").empty()) planted.clGetSupportedImageFormats = every_format;
  plant_in_hardware(*driver, planted);
  plant_in_calls(*driver, planted);
  *num_entries_ret = std::min<cl_uint>(num_entries, sizeof planted / sizeof(void*));
  *layer_dispatch_ret = &planted;
  return CL_SUCCESS;
}

// The loader that PyOpenCL brings needs these two.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" cl_int clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch* target,
                                            cl_uint* own_entries, const cl_icd_dispatch** own,
                                            const cl_properties* /*properties*/) {
  return clInitLayer(entries, target, own_entries, own);
}

extern "C" cl_int clDeinitLayer() { return CL_SUCCESS; }
// NOLINTEND(readability-identifier-naming)

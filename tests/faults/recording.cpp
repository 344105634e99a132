// Records launches, for tests/tools/sanitize_launch.cpp to make again:
//
//   FAULT_RECORD  A folder, which gets a folder KERNEL-HASH for each distinct launch. Launches
//                 differ if their sources do, or if an argument is zero in only one
//
// A record has kernel.cl, the bytes of each value and buffer, and launch.txt. Its lines are the
// kernel, the options, the global size, the local size and the offset, then one for each argument:
// "value FILE", "buffer FILE", or "unset FILE" for a buffer that nothing has written.

#include "calls.hpp"

#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <set>

namespace {

// New buffers hold this, which shows whether anything has written them.
constexpr char unset_byte = '\xa7';

const cl_icd_dispatch* recorded = nullptr;
std::mutex recording_mutex;
std::set<std::string> buffer_handles;
std::map<cl_kernel, std::map<cl_uint, std::string>> kernel_arguments;

template <class Query, class... Subject>
std::string answer_to(Query query, Subject... subject) {
  std::size_t size = 0;
  query(subject..., 0, nullptr, &size);
  std::string bytes(size, 0);
  query(subject..., size, bytes.data(), nullptr);
  return bytes;
}

template <class T>
T from_bytes(const std::string& bytes) {
  T value{};
  bytes.copy(reinterpret_cast<char*>(&value), bytes.size());
  return value;
}

std::string without_null(const std::string& text) { return text.substr(0, text.find('\0')); }

cl_mem remembered(cl_mem buffer) {
  const std::scoped_lock lock(recording_mutex);
  if (buffer != nullptr) buffer_handles.emplace(reinterpret_cast<char*>(&buffer), sizeof(cl_mem));
  return buffer;
}

cl_mem create_unset(cl_context context, cl_mem_flags flags, std::size_t size, void* host,
                    cl_int* status) {
  std::string unset(host == nullptr ? size : 0, unset_byte);
  if (host == nullptr) flags |= CL_MEM_COPY_HOST_PTR;
  return remembered(recorded->clCreateBuffer(context, flags, size,
                                             host == nullptr ? unset.data() : host, status));
}

cl_mem create_part(cl_mem whole, cl_mem_flags flags, cl_buffer_create_type type, const void* region,
                   cl_int* status) {
  return remembered(recorded->clCreateSubBuffer(whole, flags, type, region, status));
}

// No kernel that is recorded takes local memory, so no value means a null buffer.
cl_int keep_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
  const std::scoped_lock lock(recording_mutex);
  kernel_arguments[kernel][index] =
      value == nullptr ? std::string(size, 0) : std::string(static_cast<const char*>(value), size);
  return recorded->clSetKernelArg(kernel, index, size, value);
}

// Gives the argument's line. A buffer's file is named by its handle, so one passed twice stays one.
std::string record_argument(const std::filesystem::path& folder, cl_command_queue queue,
                            cl_uint index, std::string bytes) {
  std::string kind = "value";
  std::string file = std::to_string(index);
  if (buffer_handles.contains(bytes)) {
    file = std::to_string(from_bytes<std::size_t>(bytes));
    auto* buffer = from_bytes<cl_mem>(bytes);
    bytes.resize(
        from_bytes<std::size_t>(answer_to(recorded->clGetMemObjectInfo, buffer, CL_MEM_SIZE)));
    recorded->clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes.size(), bytes.data(), 0, nullptr,
                                  nullptr);
    kind = bytes.find_first_not_of(unset_byte) == std::string::npos ? "unset" : "buffer";
  }
  std::ofstream(folder / file) << bytes;
  return kind + ' ' + file;
}

void record_launch(cl_command_queue queue, cl_kernel kernel, const std::string& range) {
  const auto about = [&](cl_kernel_info what) {
    return answer_to(recorded->clGetKernelInfo, kernel, what);
  };
  auto* program = from_bytes<cl_program>(about(CL_KERNEL_PROGRAM));
  auto* device =
      from_bytes<cl_device_id>(answer_to(recorded->clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE));
  const std::string name = without_null(about(CL_KERNEL_FUNCTION_NAME));
  const std::string source =
      without_null(answer_to(recorded->clGetProgramInfo, program, CL_PROGRAM_SOURCE));
  const std::string options = without_null(
      answer_to(recorded->clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS));

  const std::scoped_lock lock(recording_mutex);
  // A released kernel's handle may be used again, for a kernel with fewer arguments.
  auto& arguments = kernel_arguments[kernel];
  arguments.erase(arguments.lower_bound(from_bytes<cl_uint>(about(CL_KERNEL_NUM_ARGS))),
                  arguments.end());
  std::string identity = source;
  for (const auto& [index, bytes] : arguments)
    identity += bytes.find_first_not_of('\0') == std::string::npos ? '0' : '1';
  const std::filesystem::path folder =
      setting("RECORD") + '/' + name + '-' + std::to_string(std::hash<std::string>()(identity));
  if (!std::filesystem::create_directories(folder)) return;

  std::ofstream(folder / "kernel.cl") << source;
  std::ofstream lines(folder / "launch.txt");
  lines << name << '\n' << options << '\n' << range;
  for (const auto& [index, bytes] : arguments)
    lines << record_argument(folder, queue, index, bytes) << '\n';
}

cl_int record_and_launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                         const std::size_t* offset, const std::size_t* global,
                         const std::size_t* local, cl_uint waits, const cl_event* wait_for,
                         cl_event* event) {
  std::string range;
  for (const std::size_t* sizes : {global, local, offset}) {
    for (cl_uint axis = 0; sizes != nullptr && axis < dimensions; ++axis)
      range += std::to_string(sizes[axis]) + ' ';
    range += '\n';
  }
  if (waits > 0) recorded->clWaitForEvents(waits, wait_for);
  record_launch(queue, kernel, range);
  return recorded->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits,
                                          wait_for, event);
}

}  // namespace

void record_launches(const cl_icd_dispatch& below, cl_icd_dispatch& layer) {
  if (setting("RECORD").empty()) return;
  recorded = &below;
  layer.clCreateBuffer = create_unset;
  layer.clCreateSubBuffer = create_part;
  layer.clSetKernelArg = keep_argument;
  layer.clEnqueueNDRangeKernel = record_and_launch;
}

// Faults of a card, which happen between launches and leave the kernels' source alone:
//
//   FAULT_KERNEL  Kernels whose names start with this get the faults that follow
//   FAULT_WHEN    Only in their launch of this number, from 1
//   FAULT_EFFECT  "drop", "crash" or "hang" in place of the launch. Or, after it, a change to
//                 8 bytes of the kernel's first argument:
//                   flip BUFFER OFFSET MASK
//                   set BUFFER OFFSET MASK
//                   copy BUFFER OFFSET TO_BUFFER TO_OFFSET
//                 Buffers count from 0, in the order in which those kernels first get them
//   FAULT_MEMORY  The bytes that are free. Releasing a buffer gives none back
//   FAULT_PACE    "BEFORE AFTER COUNT": each launch seems to take BEFORE seconds, and after COUNT
//                 launches, AFTER. The clock jumps, so that a busy machine cannot blur the rate.
//                 It needs this library in LD_PRELOAD too

#include "calls.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <ctime>
#include <map>
#include <sstream>
#include <vector>

namespace {

const cl_icd_dispatch* card = nullptr;
std::map<cl_kernel, cl_mem> first_arguments;
std::vector<cl_mem> buffers;
std::size_t launches = 0;
std::atomic<long> added_seconds = 0;

cl_int set_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
  if (index == 0 && size == sizeof(cl_mem) && value != nullptr)
    first_arguments[kernel] = *static_cast<const cl_mem*>(value);
  return card->clSetKernelArg(kernel, index, size, value);
}

cl_mem create_in_free_memory(cl_context context, cl_mem_flags flags, std::size_t size, void* host,
                             cl_int* status) {
  // Small buffers come from the driver's own reserve.
  constexpr std::size_t small = 1 << 19;
  static std::size_t free = std::stoull(setting("MEMORY"));
  if (size > small && size > free) {
    *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return nullptr;
  }
  if (size > small) free -= size;
  return card->clCreateBuffer(context, flags, size, host, status);
}

bool is_affected(cl_command_queue queue, cl_kernel kernel) {
  std::array<char, 256> name{};
  card->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
  cl_device_id device = nullptr;
  card->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, nullptr);
  return std::string(name.data()).starts_with(setting("KERNEL")) && is_chosen(device);
}

void change_memory(cl_command_queue queue, cl_mem launched_on, const std::string& effect) {
  std::string action;
  std::size_t buffer = 0;
  std::size_t offset = 0;
  cl_ulong operand = 0;
  std::istringstream words(effect);
  words >> action >> buffer >> offset >> operand;
  if (!words || buffer >= buffers.size() || buffers[buffer] != launched_on) return;
  cl_ulong word = 0;
  card->clEnqueueReadBuffer(queue, launched_on, CL_TRUE, offset, sizeof word, &word, 0, nullptr,
                            nullptr);
  if (action == "flip") word ^= operand;
  if (action == "set") word |= operand;
  if (action == "copy") {
    buffer = operand;
    words >> offset;
  }
  card->clEnqueueWriteBuffer(queue, buffers.at(buffer), CL_TRUE, offset, sizeof word, &word, 0,
                             nullptr, nullptr);
}

void advance_clock() {
  long before = 0;
  long after = 0;
  std::size_t count = 0;
  if (std::istringstream(setting("PACE")) >> before >> after >> count)
    added_seconds += launches > count ? after : before;
}

cl_int launch_on_card(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                      const std::size_t* offset, const std::size_t* global,
                      const std::size_t* local, cl_uint waits, const cl_event* wait_for,
                      cl_event* event) {
  const auto launch = [&] {
    return card->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits,
                                        wait_for, event);
  };
  if (!is_affected(queue, kernel)) return launch();
  cl_mem buffer = first_arguments[kernel];
  if (std::find(buffers.begin(), buffers.end(), buffer) == buffers.end()) buffers.push_back(buffer);
  ++launches;
  const bool now = setting("WHEN").empty() || setting("WHEN") == std::to_string(launches);
  const std::string effect = now ? setting("EFFECT") : "";
  crash_or_hang(effect);
  if (effect == "drop") return card->clEnqueueMarkerWithWaitList(queue, 0, nullptr, event);
  const cl_int status = launch();
  change_memory(queue, buffer, effect);
  advance_clock();
  return status;
}

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved
int clock_gettime(clockid_t clock, timespec* time) noexcept {
  const long status = syscall(SYS_clock_gettime, clock, time);
  if (clock == CLOCK_MONOTONIC) time->tv_sec += added_seconds;
  return static_cast<int>(status);
}

void plant_in_hardware(const cl_icd_dispatch& driver, cl_icd_dispatch& planted) {
  card = &driver;
  if (!setting("MEMORY").empty()) planted.clCreateBuffer = create_in_free_memory;
  if (setting("KERNEL").empty()) return;
  planted.clSetKernelArg = set_argument;
  planted.clEnqueueNDRangeKernel = launch_on_card;
}

#include "harness/plan/api_call.hpp"

#include <clproof/error.hpp>
#include <clproof/opencl.hpp>
#include "core/base/patterns.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstring>
#include <deque>
#include <thread>
#include <tuple>

namespace clproof {
namespace {

template <class T>
T from_word(std::uintptr_t word) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<T>(word);  // NOLINT(performance-no-int-to-ptr)
  } else {
    return static_cast<T>(word);
  }
}

template <class Result, class... Parameters>
ApiFunction::Outcome invoke_with(Result (*function)(Parameters...),
                                 std::span<const std::uintptr_t> given) {
  cl_int status = CL_SUCCESS;
  std::vector<std::uintptr_t> words(given.begin(), given.end());
  if (std::is_pointer_v<Result>) words.push_back(reinterpret_cast<std::uintptr_t>(&status));
  if (words.size() != sizeof...(Parameters))
    throw std::logic_error("a call has the wrong number of arguments");
  std::array<std::uintptr_t, sizeof...(Parameters)> all{};
  std::copy(words.begin(), words.end(), all.begin());
  const Result result =
      std::apply([&](auto... word) { return function(from_word<Parameters>(word)...); }, all);
  if constexpr (std::is_pointer_v<Result>) {
    return {status, result};
  } else {
    return {result};
  }
}

cl_int copy_bytes(void* to, const void* from, std::size_t size) {
  std::memcpy(to, from, size);
  return CL_SUCCESS;
}
constexpr std::string_view copy_bytes_in_c = R"(
cl_int copy_bytes(void *to, const void *from, size_t size) {
  memcpy(to, from, size);
  return CL_SUCCESS;
}
)";

cl_int mask_bytes(char* bytes, std::size_t size, const char* mask, std::size_t period) {
  for (std::size_t at = 0; at < size; ++at)
    bytes[at] = static_cast<char>(bytes[at] & mask[at % period]);
  return CL_SUCCESS;
}
constexpr std::string_view mask_bytes_in_c = R"(
cl_int mask_bytes(char *bytes, size_t size, const char *mask, size_t period) {
  for (size_t at = 0; at < size; ++at) bytes[at] &= mask[at % period];
  return CL_SUCCESS;
}
)";

cl_int pause_for(int milliseconds) {
  std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
  return CL_SUCCESS;
}
constexpr std::string_view pause_for_in_c = R"(
#include <poll.h>
cl_int pause_for(int milliseconds) { return poll(NULL, 0, milliseconds); }
)";

cl_int times_differ_by(const void* earlier, const void* later, cl_long min, cl_long max) {
  std::array<cl_ulong, 2> times{};
  std::memcpy(times.data(), earlier, sizeof(cl_ulong));
  std::memcpy(&times[1], later, sizeof(cl_ulong));
  const auto gap = static_cast<cl_long>(times[1] - times[0]);
  if (min <= gap && gap <= max) return CL_SUCCESS;
  throw Error(fmt::format("a profiling time is {} ns after another, and should be {} to {}", gap,
                          min, max));
}
constexpr std::string_view times_differ_by_in_c = R"(
cl_int times_differ_by(const void *earlier, const void *later, cl_long least, cl_long most) {
  const cl_long gap = *(const cl_ulong *)later - *(const cl_ulong *)earlier;
  if (least <= gap && gap <= most) return CL_SUCCESS;
  printf("two times differ by %lld ns\n", (long long)gap);
  exit(1);
}
)";

// A mapped image's pitches are known only once it is mapped, so they come by address.
cl_int copy_rows(char* packed, char* mapped, int is_writing, const std::size_t* region,
                 const std::size_t* row_pitch, const std::size_t* slice_pitch) {
  for (std::size_t z = 0; z < region[2]; ++z) {
    for (std::size_t y = 0; y < region[1]; ++y, packed += region[0]) {
      char* row = mapped + y * *row_pitch + z * *slice_pitch;
      std::memcpy(is_writing != 0 ? row : packed, is_writing != 0 ? packed : row, region[0]);
    }
  }
  return CL_SUCCESS;
}
constexpr std::string_view copy_rows_in_c = R"(
cl_int copy_rows(char *packed, char *mapped, int is_writing, const size_t *region,
                 const void *row_pitch, const void *slice_pitch) {
  for (size_t z = 0; z < region[2]; ++z) {
    for (size_t y = 0; y < region[1]; ++y, packed += region[0]) {
      char *row = mapped + y * *(const size_t *)row_pitch + z * *(const size_t *)slice_pitch;
      memcpy(is_writing ? row : packed, is_writing ? packed : row, region[0]);
    }
  }
  return CL_SUCCESS;
}
)";

struct CallbackRecord {
  std::atomic<cl_int> calls;
  std::atomic<cl_int> status;
};

void* set_event_callback(cl_event event, cl_int type, cl_int* status) {
  // A faulty driver may call back at any time, so these last as long as the process.
  static std::deque<CallbackRecord> records;
  CallbackRecord* record = &records.emplace_back();
  const auto note = [](cl_event /*event*/, cl_int given, void* own) {
    static_cast<CallbackRecord*>(own)->status = given;
    ++static_cast<CallbackRecord*>(own)->calls;
  };
  *status = clSetEventCallback(event, type, note, record);
  return record;
}
constexpr std::string_view set_event_callback_in_c = R"(
typedef struct { _Atomic cl_int calls, status; } callback_record;

void CL_CALLBACK note_call(cl_event event, cl_int status, void *record) {
  (void)event;
  ((callback_record *)record)->status = status;
  ++((callback_record *)record)->calls;
}

callback_record *set_event_callback(cl_event event, cl_int type, cl_int *status) {
  callback_record *record = calloc(1, sizeof *record);
  *status = clSetEventCallback(event, type, note_call, record);
  return record;
}
)";

// It waits that long for a first call.
cl_int expect_calls(const CallbackRecord* record, int milliseconds, cl_int calls, cl_int min,
                    cl_int max) {
  for (; record->calls < calls && milliseconds > 0; --milliseconds) pause_for(1);
  if (record->calls != calls)
    throw Error(fmt::format("a callback was called {}, and should be called {}",
                            count_of(record->calls, "time"), calls == 0 ? "only later" : "once"));
  if (calls == 0 || (min <= record->status && record->status <= max)) return CL_SUCCESS;
  throw Error(fmt::format("a callback got the status {}, and should get {}", record->status.load(),
                          max < 0 ? "an error" : std::to_string(max)));
}
constexpr std::string_view expect_calls_in_c = R"(
#include <poll.h>
cl_int expect_calls(callback_record *record, int milliseconds, cl_int calls, cl_int min, cl_int max) {
  for (; record->calls < calls && milliseconds > 0; --milliseconds) poll(NULL, 0, 1);
  if (record->calls == calls && (calls == 0 || (min <= record->status && record->status <= max)))
    return CL_SUCCESS;
  printf("a callback was called %d times, last with the status %d\n", record->calls, record->status);
  exit(1);
}
)";

#define CLPROOF_ROW(function, ...)                                                 \
  ApiFunction {                                                                    \
#function, [](std::span <const std::uintptr_t>                                 \
                      words) { return invoke_with(function, words); }, __VA_ARGS__ \
  }

constexpr std::array api_functions{
    CLPROOF_ROW(clCreateContext, "cl_context"),
    CLPROOF_ROW(clCreateCommandQueue, "cl_command_queue"),
    CLPROOF_ROW(clCreateBuffer, "cl_mem"),
    CLPROOF_ROW(clCreateSubBuffer, "cl_mem"),
    CLPROOF_ROW(clCreateImage, "cl_mem"),
    CLPROOF_ROW(clCreateSampler, "cl_sampler"),
    CLPROOF_ROW(clCreateProgramWithSource, "cl_program"),
    CLPROOF_ROW(clCreateProgramWithBinary, "cl_program"),
    CLPROOF_ROW(clLinkProgram, "cl_program"),
    CLPROOF_ROW(clCreateKernel, "cl_kernel"),
    CLPROOF_ROW(clCreateUserEvent, "cl_event"),
    CLPROOF_ROW(clEnqueueMapBuffer, "char *"),
    CLPROOF_ROW(clEnqueueMapImage, "char *"),
    CLPROOF_ROW(clBuildProgram, ""),
    CLPROOF_ROW(clCompileProgram, ""),
    CLPROOF_ROW(clEnqueueBarrierWithWaitList, ""),
    CLPROOF_ROW(clEnqueueCopyBuffer, ""),
    CLPROOF_ROW(clEnqueueCopyBufferRect, ""),
    CLPROOF_ROW(clEnqueueCopyBufferToImage, ""),
    CLPROOF_ROW(clEnqueueCopyImage, ""),
    CLPROOF_ROW(clEnqueueCopyImageToBuffer, ""),
    CLPROOF_ROW(clEnqueueFillBuffer, ""),
    CLPROOF_ROW(clEnqueueFillImage, ""),
    CLPROOF_ROW(clEnqueueMarkerWithWaitList, ""),
    CLPROOF_ROW(clEnqueueNDRangeKernel, ""),
    CLPROOF_ROW(clEnqueueReadBuffer, ""),
    CLPROOF_ROW(clEnqueueReadBufferRect, ""),
    CLPROOF_ROW(clEnqueueReadImage, ""),
    CLPROOF_ROW(clEnqueueUnmapMemObject, ""),
    CLPROOF_ROW(clEnqueueWriteBuffer, ""),
    CLPROOF_ROW(clEnqueueWriteBufferRect, ""),
    CLPROOF_ROW(clEnqueueWriteImage, ""),
    CLPROOF_ROW(clFinish, ""),
    CLPROOF_ROW(clFlush, ""),
    CLPROOF_ROW(clGetDeviceInfo, ""),
    CLPROOF_ROW(clGetEventInfo, ""),
    CLPROOF_ROW(clGetEventProfilingInfo, ""),
    CLPROOF_ROW(clGetImageInfo, ""),
    CLPROOF_ROW(clGetMemObjectInfo, ""),
    CLPROOF_ROW(clSetKernelArg, ""),
    CLPROOF_ROW(clSetUserEventStatus, ""),
    CLPROOF_ROW(clWaitForEvents, ""),
    CLPROOF_ROW(copy_bytes, "", copy_bytes_in_c),
    CLPROOF_ROW(copy_rows, "", copy_rows_in_c),

    CLPROOF_ROW(expect_calls, "", expect_calls_in_c),
    CLPROOF_ROW(set_event_callback, "callback_record *", set_event_callback_in_c),
    CLPROOF_ROW(mask_bytes, "", mask_bytes_in_c),
    CLPROOF_ROW(pause_for, "", pause_for_in_c),
    CLPROOF_ROW(times_differ_by, "", times_differ_by_in_c),
};
#undef CLPROOF_ROW

}  // namespace

const ApiFunction& api_function(std::string_view name) { return item_named(api_functions, name); }

void release_handle(std::string_view type, void* handle) {
  if (type == "cl_context") clReleaseContext(static_cast<cl_context>(handle));
  if (type == "cl_command_queue") clReleaseCommandQueue(static_cast<cl_command_queue>(handle));
  if (type == "cl_mem") clReleaseMemObject(static_cast<cl_mem>(handle));
  if (type == "cl_sampler") clReleaseSampler(static_cast<cl_sampler>(handle));
  if (type == "cl_program") clReleaseProgram(static_cast<cl_program>(handle));
  if (type == "cl_kernel") clReleaseKernel(static_cast<cl_kernel>(handle));
  if (type == "cl_event") clReleaseEvent(static_cast<cl_event>(handle));
}

}  // namespace clproof

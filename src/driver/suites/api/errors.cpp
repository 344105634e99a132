#include "driver/suites/api/cases.hpp"

#include <fmt/core.h>

// The errors that the API specification requires. Each call has one thing wrong with it.

namespace clproof::driver::api {
namespace {

constexpr std::string_view refusing_source =
    R"(kernel void plain(global uint* out, uint value, local uint* shared) { *out = *shared = value; }
__attribute__((reqd_work_group_size(2, 1, 1))) kernel void in_pairs(global uint* out) { out[get_global_id(0)] = 0; }
)";
constexpr std::size_t buffer_size = 4096;

/// What a bad call needs. Each is made when it is first asked for.
struct Parts {
  Term buffer(const Term& flags = 0) {
    return script.make(script.numbered("buffer"), "clCreateBuffer",
                       {context(), flags, buffer_size, nullptr});
  }
  // Larger than a buffer, so that a driver that goes ahead stays within it.
  Term host() { return script.memory(script.numbered("host"), Bytes(2 * buffer_size)); }
  Term sub_buffer(const Term& parent, std::size_t origin, std::size_t size, const Term& flags = 0) {
    return script.make(script.numbered("part"), "clCreateSubBuffer",
                       {parent, flags, NAMED(CL_BUFFER_CREATE_TYPE_REGION), sizes({origin, size})});
  }
  Term user_event() { return script.make("event", "clCreateUserEvent", {context()}); }
  Term unbuilt(const std::string& source = "kernel void other(global int* out) { *out = 1; }\n") {
    return script.make("unbuilt", "clCreateProgramWithSource",
                       {context(), 1, texts({source}), nullptr});
  }
  Term ready_kernel() {
    Term kernel = script.kernel("plain", {buffer(), values(std::vector<cl_uint>{1})});
    script.call("clSetKernelArg", {kernel, 2, 4, nullptr});
    return kernel;
  }

  // The calls that are made wrong in several ways.
  void create(const Term& flags, std::uint64_t size, const Term& memory = nullptr) {
    script.call("clCreateBuffer", {context(), flags, size, memory});
  }
  void read(const Term& from, std::size_t offset, std::size_t size, const Order& order = {}) {
    script.enqueue("clEnqueueReadBuffer", {from, NAMED(CL_TRUE), offset, size, host()}, order);
  }
  void write(const Term& to, std::size_t offset) {
    script.enqueue("clEnqueueWriteBuffer", {to, NAMED(CL_TRUE), offset, 8, host()});
  }
  void fill(std::size_t pattern, std::size_t offset, std::size_t size) {
    script.enqueue("clEnqueueFillBuffer", {buffer(), host(), pattern, offset, size});
  }
  void read_box(const std::vector<std::size_t>& region, std::size_t row_pitch) {
    script.enqueue("clEnqueueReadBufferRect",
                   {buffer(), NAMED(CL_TRUE), sizes({0, 0, 0}), sizes({0, 0, 0}), sizes(region),
                    row_pitch, 0, 0, 0, host()});
  }
  void map(const Term& from, const Term& flags, std::size_t size = 8) {
    script.enqueue("clEnqueueMapBuffer", {from, NAMED(CL_TRUE), flags, 0, size});
  }
  void set_argument(std::size_t index, std::size_t size, const Term& value) {
    script.call("clSetKernelArg", {script.kernel("plain", {}), index, size, value});
  }
  void build(const Term& which, const std::string& options = "") {
    script.call("clBuildProgram", {which, 1, device().address(), text(options), nullptr, nullptr});
  }
  void ask_time(const Term& event) {
    script.call("clGetEventProfilingInfo",
                {event, NAMED(CL_PROFILING_COMMAND_END), NAMED(sizeof(cl_ulong)), host(), nullptr});
  }

  Script& script;
  const DeviceInfo& limits;
};

struct Misuse {
  std::string_view function;
  std::string_view name;
  std::vector<int> errors;
  /// Its last call is the bad one.
  void (*write)(Parts& p);
};

// clang-format off
std::vector<Misuse> memory_misuses() {
  return {
    {"clCreateBuffer", "no-size", {CL_INVALID_BUFFER_SIZE}, [](Parts& p) { p.create(0, 0); }},
    {"clCreateBuffer", "too-large", {CL_INVALID_BUFFER_SIZE},
     [](Parts& p) { p.create(0, p.limits.max_buffer_bytes + 1); }},
    {"clCreateBuffer", "no-host-ptr", {CL_INVALID_HOST_PTR},
     [](Parts& p) { p.create(NAMED(CL_MEM_USE_HOST_PTR), 8); }},
    {"clCreateBuffer", "unused-host-ptr", {CL_INVALID_HOST_PTR},
     [](Parts& p) { p.create(0, 8, p.host()); }},
    {"clCreateBuffer", "read-and-write-only", {CL_INVALID_VALUE},
     [](Parts& p) { p.create(NAMED(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY), 8); }},
    {"clCreateBuffer", "use-and-alloc", {CL_INVALID_VALUE},
     [](Parts& p) { p.create(NAMED(CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR), 8, p.host()); }},
    {"clCreateSubBuffer", "out-of-bounds", {CL_INVALID_VALUE},
     [](Parts& p) { p.sub_buffer(p.buffer(), 0, buffer_size + 1); }},
    {"clCreateSubBuffer", "no-size", {CL_INVALID_BUFFER_SIZE},
     [](Parts& p) { p.sub_buffer(p.buffer(), 0, 0); }},
    {"clCreateSubBuffer", "misaligned", {CL_MISALIGNED_SUB_BUFFER_OFFSET},
     [](Parts& p) { p.sub_buffer(p.buffer(), 1, 8); }},
    {"clCreateSubBuffer", "of-a-sub-buffer", {CL_INVALID_MEM_OBJECT},
     [](Parts& p) { p.sub_buffer(p.sub_buffer(p.buffer(), 0, 16), 0, 8); }},
    {"clCreateSubBuffer", "wider-access", {CL_INVALID_VALUE},
     [](Parts& p) { p.sub_buffer(p.buffer(NAMED(CL_MEM_READ_ONLY)), 0, 8, NAMED(CL_MEM_READ_WRITE)); }},
    {"clGetMemObjectInfo", "too-little-room", {CL_INVALID_VALUE},
     [](Parts& p) { p.script.call("clGetMemObjectInfo", {p.buffer(), NAMED(CL_MEM_SIZE), 1, p.host(), nullptr}); }},
    {"clEnqueueReadBuffer", "out-of-bounds", {CL_INVALID_VALUE},
     [](Parts& p) { p.read(p.buffer(), 1, buffer_size); }},
    {"clEnqueueReadBuffer", "offset-overflows", {CL_INVALID_VALUE},
     [](Parts& p) { p.read(p.buffer(), SIZE_MAX - 3, 8); }},
    {"clEnqueueReadBuffer", "host-write-only", {CL_INVALID_OPERATION},
     [](Parts& p) { p.read(p.buffer(NAMED(CL_MEM_HOST_WRITE_ONLY)), 0, 8); }},
    {"clEnqueueReadBuffer", "no-wait-list", {CL_INVALID_EVENT_WAIT_LIST},
     [](Parts& p) { p.script.call("clEnqueueReadBuffer", {queue(), p.buffer(), NAMED(CL_TRUE), 0, 8, p.host(), 1, nullptr, nullptr}); }},
    {"clEnqueueReadBuffer", "other-context", {CL_INVALID_CONTEXT}, [](Parts& p) {
       const Term other = p.script.make("other", "clCreateContext", {nullptr, 1, device().address(), nullptr, nullptr});
       p.read(p.script.make("foreign", "clCreateBuffer", {other, 0, 8, nullptr}), 0, 8); }},
    {"clEnqueueWriteBuffer", "out-of-bounds", {CL_INVALID_VALUE},
     [](Parts& p) { p.write(p.buffer(), buffer_size - 7); }},
    {"clEnqueueWriteBuffer", "past-a-sub-buffer", {CL_INVALID_VALUE},
     [](Parts& p) { p.write(p.sub_buffer(p.buffer(), 0, 16), 9); }},
    {"clEnqueueWriteBuffer", "host-read-only", {CL_INVALID_OPERATION},
     [](Parts& p) { p.write(p.buffer(NAMED(CL_MEM_HOST_READ_ONLY)), 0); }},
    {"clEnqueueCopyBuffer", "out-of-bounds", {CL_INVALID_VALUE},
     [](Parts& p) { p.script.enqueue("clEnqueueCopyBuffer", {p.buffer(), p.buffer(), 0, 1, buffer_size}); }},
    {"clEnqueueCopyBuffer", "overlap", {CL_MEM_COPY_OVERLAP}, [](Parts& p) {
       const Term both = p.buffer();
       p.script.enqueue("clEnqueueCopyBuffer", {both, both, 0, 7, 8}); }},
    {"clEnqueueCopyBuffer", "sub-buffers-overlap", {CL_MEM_COPY_OVERLAP}, [](Parts& p) {
       const Term parent = p.buffer();
       p.script.enqueue("clEnqueueCopyBuffer", {p.sub_buffer(parent, 0, 16), p.sub_buffer(parent, 0, 32), 0, 7, 8}); }},
    {"clEnqueueCopyBufferRect", "overlap", {CL_MEM_COPY_OVERLAP}, [](Parts& p) {
       const Term both = p.buffer();
       p.script.enqueue("clEnqueueCopyBufferRect", {both, both, sizes({0, 0, 0}), sizes({3, 1, 0}), sizes({4, 2, 1}), 16, 64, 16, 64}); }},
    {"clEnqueueFillBuffer", "odd-pattern", {CL_INVALID_VALUE}, [](Parts& p) { p.fill(3, 0, 12); }},
    {"clEnqueueFillBuffer", "odd-offset", {CL_INVALID_VALUE}, [](Parts& p) { p.fill(4, 2, 12); }},
    {"clEnqueueFillBuffer", "out-of-bounds", {CL_INVALID_VALUE}, [](Parts& p) { p.fill(4, 4, buffer_size); }},
    {"clEnqueueReadBufferRect", "out-of-bounds", {CL_INVALID_VALUE},
     [](Parts& p) { p.read_box({8, 2, 1}, buffer_size - 7); }},
    {"clEnqueueReadBufferRect", "empty-region", {CL_INVALID_VALUE}, [](Parts& p) { p.read_box({8, 0, 1}, 8); }},
    {"clEnqueueReadBufferRect", "short-pitch", {CL_INVALID_VALUE}, [](Parts& p) { p.read_box({8, 2, 1}, 7); }},
    {"clEnqueueMapBuffer", "out-of-bounds", {CL_INVALID_VALUE},
     [](Parts& p) { p.map(p.buffer(), NAMED(CL_MAP_READ), buffer_size + 1); }},
    {"clEnqueueMapBuffer", "read-and-invalidate", {CL_INVALID_VALUE},
     [](Parts& p) { p.map(p.buffer(), NAMED(CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION)); }},
    {"clEnqueueMapBuffer", "host-no-access", {CL_INVALID_OPERATION},
     [](Parts& p) { p.map(p.buffer(NAMED(CL_MEM_HOST_NO_ACCESS)), NAMED(CL_MAP_READ)); }},
    {"clEnqueueUnmapMemObject", "never-mapped", {CL_INVALID_VALUE},
     [](Parts& p) { p.script.enqueue("clEnqueueUnmapMemObject", {p.buffer(), p.host()}); }},
  };
}

std::vector<Misuse> other_misuses() {
  return {
    {"clGetDeviceInfo", "unknown-name", {CL_INVALID_VALUE},
     [](Parts& p) { p.script.call("clGetDeviceInfo", {device(), NAMED(CL_MEM_SIZE), 8, p.host(), nullptr}); }},
    {"clWaitForEvents", "no-events", {CL_INVALID_VALUE},
     [](Parts& p) { p.script.call("clWaitForEvents", {0, list_of({p.user_event()})}); }},
    {"clSetUserEventStatus", "running", {CL_INVALID_VALUE},
     [](Parts& p) { p.script.call("clSetUserEventStatus", {p.user_event(), NAMED(CL_RUNNING)}); }},
    {"clSetUserEventStatus", "twice", {CL_INVALID_OPERATION}, [](Parts& p) {
       const Terms completion{p.user_event(), NAMED(CL_COMPLETE)};
       p.script.call("clSetUserEventStatus", completion);
       p.script.call("clSetUserEventStatus", completion); }},
    {"clGetEventProfilingInfo", "user-event", {CL_PROFILING_INFO_NOT_AVAILABLE}, [](Parts& p) {
       p.script.call("clSetUserEventStatus", {p.user_event(), NAMED(CL_COMPLETE)});
       p.ask_time(handle("event")); }},
    {"clGetEventProfilingInfo", "not-enabled", {CL_PROFILING_INFO_NOT_AVAILABLE}, [](Parts& p) {
       const Term untimed = p.script.make("untimed", "clCreateCommandQueue", {context(), device(), 0});
       p.read(p.buffer(), 0, 8, {.queue = untimed, .event = "event"});
       p.ask_time(handle("event")); }},
    {"clBuildProgram", "undeclared-name", {CL_BUILD_PROGRAM_FAILURE},
     [](Parts& p) { p.build(p.unbuilt("kernel void broken(global int* out) { *out = undeclared; }\n")); }},
    // The build does fail, and where the conditions of two errors are met either may be given.
    {"clBuildProgram", "unknown-option", {CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE},
     [](Parts& p) { p.build(p.unbuilt(), "-cl-no-such-option"); }},
    {"clCreateProgramWithBinary", "nonsense", {CL_INVALID_BINARY}, [](Parts& p) {
       const std::string nonsense(200, '?');
       const Term loaded = p.script.make("loaded", "clCreateProgramWithBinary",
                                         {context(), 1, device().address(), sizes({nonsense.size()}), texts({nonsense}), nullptr});
       // The specification lets either call report it.
       p.script.may_give({CL_INVALID_BINARY});
       p.build(loaded); }},
    {"clCreateKernel", "unbuilt-program", {CL_INVALID_PROGRAM_EXECUTABLE},
     [](Parts& p) { p.script.kernel("other", {}, p.unbuilt()); }},
  };
}

// These may use `refusing_source`.
std::vector<Misuse> kernel_misuses() {
  return {
    {"clBuildProgram", "has-kernels", {CL_INVALID_OPERATION}, [](Parts& p) {
       const Term own = p.unbuilt();
       p.build(own);
       p.script.kernel("other", {}, own);
       p.build(own); }},
    {"clCreateKernel", "unknown-name", {CL_INVALID_KERNEL_NAME}, [](Parts& p) { p.script.kernel("absent", {}); }},
    {"clSetKernelArg", "past-the-last", {CL_INVALID_ARG_INDEX}, [](Parts& p) { p.set_argument(3, 4, p.host()); }},
    {"clSetKernelArg", "wrong-size", {CL_INVALID_ARG_SIZE}, [](Parts& p) { p.set_argument(1, 2, p.host()); }},
    {"clSetKernelArg", "wrong-size-of-buffer", {CL_INVALID_ARG_SIZE},
     [](Parts& p) { p.set_argument(0, 2, p.buffer().address()); }},
    {"clSetKernelArg", "no-value", {CL_INVALID_ARG_VALUE}, [](Parts& p) { p.set_argument(1, 4, nullptr); }},
    {"clSetKernelArg", "value-for-local", {CL_INVALID_ARG_VALUE}, [](Parts& p) { p.set_argument(2, 4, p.host()); }},
    {"clEnqueueNDRangeKernel", "unset-argument", {CL_INVALID_KERNEL_ARGS},
     [](Parts& p) { p.script.launch(p.script.kernel("plain", {p.buffer()}), {{1}, {1}}); }},
    {"clEnqueueNDRangeKernel", "no-dimensions", {CL_INVALID_WORK_DIMENSION},
     [](Parts& p) { p.script.enqueue("clEnqueueNDRangeKernel", {p.ready_kernel(), 0, nullptr, sizes({1}), nullptr}); }},
    // It is built here, because the user's flags may choose OpenCL C 2.0, which allows this.
    {"clEnqueueNDRangeKernel", "uneven-groups", {CL_INVALID_WORK_GROUP_SIZE}, [](Parts& p) {
       const Term own = p.unbuilt();
       p.build(own);
       p.script.launch(p.script.kernel("other", {p.buffer()}, own), {{3}, {2}}); }},
    {"clEnqueueNDRangeKernel", "not-the-required-size", {CL_INVALID_WORK_GROUP_SIZE},
     [](Parts& p) { p.script.launch(p.script.kernel("in_pairs", {p.buffer()}), {{2}, {1}}); }},
    {"clEnqueueNDRangeKernel", "group-too-large", {CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE}, [](Parts& p) {
       const Extent size{p.limits.max_work_group_size, 2};
       p.script.launch(p.ready_kernel(), {size, size}); }},
    {"clEnqueueNDRangeKernel", "offset-overflows", {CL_INVALID_GLOBAL_OFFSET},
     [](Parts& p) { p.script.launch(p.ready_kernel(), {{4}, {1}, {SIZE_MAX - 1}}); }},
  };
}
// clang-format on

}  // namespace

void add_error_cases(Rows& rows) {
  for (const auto list : {memory_misuses, other_misuses, kernel_misuses}) {
    for (const Misuse& misuse : list()) {
      const WriteScript write = [misuse](Script& script, const Device& device) {
        Parts parts{script, device.info()};
        misuse.write(parts);
        script.must_give(misuse.errors);
      };
      rows.push_back(script_case(fmt::format("{}/error/{}", misuse.function, misuse.name),
                                 std::string(list == kernel_misuses ? refusing_source : ""),
                                 {write}));
      rows.back().info.upsets_driver = true;
    }
  }
}

}  // namespace clproof::driver::api

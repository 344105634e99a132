#include "driver/suites/api/cases.hpp"

#include <fmt/core.h>

// The errors that the API specification requires. Each call has one thing wrong with it.

namespace clproof::driver::api {
namespace {

constexpr std::string_view misuse_source =
    R"(kernel void plain(global uint* out, uint value, local uint* shared) { *out = *shared = value; }
__attribute__((reqd_work_group_size(2, 1, 1))) kernel void in_pairs(global uint* out) { out[get_global_id(0)] = 0; }
)";
constexpr std::size_t buffer_size = 4096;

/// Adds the objects that a bad call needs to a script, and makes the commonest calls.
struct Setup {
  Term buffer(const Term& flags = 0) {
    return script.make(script.numbered("buffer"), "clCreateBuffer",
                       {context(), flags, buffer_size, nullptr});
  }
  // This memory is larger than a buffer, so that a driver that goes ahead stays within it.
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
};

struct Misuse {
  std::string_view function;
  std::string_view name;
  std::vector<int> errors;
  /// The last call that this writes is the bad one.
  void (*write)(Setup& s);
};

// clang-format off
std::vector<Misuse> plain_misuses() {
  return {
    {"clCreateBuffer", "no-size", {CL_INVALID_BUFFER_SIZE}, [](Setup& s) { s.create(0, 0); }},
    {"clCreateBuffer", "too-large", {CL_INVALID_BUFFER_SIZE},
     [](Setup& s) { s.create(0, s.script.tested.info().max_buffer_bytes + 1); }},
    {"clCreateBuffer", "no-host-ptr", {CL_INVALID_HOST_PTR},
     [](Setup& s) { s.create(NAMED(CL_MEM_USE_HOST_PTR), 8); }},
    {"clCreateBuffer", "unused-host-ptr", {CL_INVALID_HOST_PTR},
     [](Setup& s) { s.create(0, 8, s.host()); }},
    {"clCreateBuffer", "read-and-write-only", {CL_INVALID_VALUE},
     [](Setup& s) { s.create(NAMED(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY), 8); }},
    {"clCreateBuffer", "use-and-alloc", {CL_INVALID_VALUE},
     [](Setup& s) { s.create(NAMED(CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR), 8, s.host()); }},
    {"clCreateSubBuffer", "out-of-bounds", {CL_INVALID_VALUE},
     [](Setup& s) { s.sub_buffer(s.buffer(), 0, buffer_size + 1); }},
    {"clCreateSubBuffer", "no-size", {CL_INVALID_BUFFER_SIZE},
     [](Setup& s) { s.sub_buffer(s.buffer(), 0, 0); }},
    {"clCreateSubBuffer", "misaligned", {CL_MISALIGNED_SUB_BUFFER_OFFSET},
     [](Setup& s) { s.sub_buffer(s.buffer(), 1, 8); }},
    {"clCreateSubBuffer", "of-a-sub-buffer", {CL_INVALID_MEM_OBJECT},
     [](Setup& s) { s.sub_buffer(s.sub_buffer(s.buffer(), 0, 16), 0, 8); }},
    {"clCreateSubBuffer", "wider-access", {CL_INVALID_VALUE},
     [](Setup& s) { s.sub_buffer(s.buffer(NAMED(CL_MEM_READ_ONLY)), 0, 8, NAMED(CL_MEM_READ_WRITE)); }},
    {"clGetMemObjectInfo", "too-little-room", {CL_INVALID_VALUE},
     [](Setup& s) { s.script.call("clGetMemObjectInfo", {s.buffer(), NAMED(CL_MEM_SIZE), 1, s.host(), nullptr}); }},
    {"clEnqueueReadBuffer", "out-of-bounds", {CL_INVALID_VALUE},
     [](Setup& s) { s.read(s.buffer(), 1, buffer_size); }},
    {"clEnqueueReadBuffer", "offset-overflows", {CL_INVALID_VALUE},
     [](Setup& s) { s.read(s.buffer(), SIZE_MAX - 3, 8); }},
    {"clEnqueueReadBuffer", "host-write-only", {CL_INVALID_OPERATION},
     [](Setup& s) { s.read(s.buffer(NAMED(CL_MEM_HOST_WRITE_ONLY)), 0, 8); }},
    {"clEnqueueReadBuffer", "no-wait-list", {CL_INVALID_EVENT_WAIT_LIST},
     [](Setup& s) { s.script.call("clEnqueueReadBuffer", {queue(), s.buffer(), NAMED(CL_TRUE), 0, 8, s.host(), 1, nullptr, nullptr}); }},
    {"clEnqueueReadBuffer", "other-context", {CL_INVALID_CONTEXT}, [](Setup& s) {
       const Term other = s.script.make("other", "clCreateContext", {nullptr, 1, device().address(), nullptr, nullptr});
       s.read(s.script.make("foreign", "clCreateBuffer", {other, 0, 8, nullptr}), 0, 8); }},
    {"clEnqueueWriteBuffer", "out-of-bounds", {CL_INVALID_VALUE},
     [](Setup& s) { s.write(s.buffer(), buffer_size - 7); }},
    {"clEnqueueWriteBuffer", "past-a-sub-buffer", {CL_INVALID_VALUE},
     [](Setup& s) { s.write(s.sub_buffer(s.buffer(), 0, 16), 9); }},
    {"clEnqueueWriteBuffer", "host-read-only", {CL_INVALID_OPERATION},
     [](Setup& s) { s.write(s.buffer(NAMED(CL_MEM_HOST_READ_ONLY)), 0); }},
    {"clEnqueueCopyBuffer", "out-of-bounds", {CL_INVALID_VALUE},
     [](Setup& s) { s.script.enqueue("clEnqueueCopyBuffer", {s.buffer(), s.buffer(), 0, 1, buffer_size}); }},
    {"clEnqueueCopyBuffer", "overlap", {CL_MEM_COPY_OVERLAP}, [](Setup& s) {
       const Term both = s.buffer();
       s.script.enqueue("clEnqueueCopyBuffer", {both, both, 0, 7, 8}); }},
    {"clEnqueueCopyBuffer", "sub-buffers-overlap", {CL_MEM_COPY_OVERLAP}, [](Setup& s) {
       const Term parent = s.buffer();
       s.script.enqueue("clEnqueueCopyBuffer", {s.sub_buffer(parent, 0, 16), s.sub_buffer(parent, 0, 32), 0, 7, 8}); }},
    {"clEnqueueCopyBufferRect", "overlap", {CL_MEM_COPY_OVERLAP}, [](Setup& s) {
       const Term both = s.buffer();
       s.script.enqueue("clEnqueueCopyBufferRect", {both, both, sizes({0, 0, 0}), sizes({3, 1, 0}), sizes({4, 2, 1}), 16, 64, 16, 64}); }},
    {"clEnqueueFillBuffer", "odd-pattern", {CL_INVALID_VALUE}, [](Setup& s) { s.fill(3, 0, 12); }},
    {"clEnqueueFillBuffer", "odd-offset", {CL_INVALID_VALUE}, [](Setup& s) { s.fill(4, 2, 12); }},
    {"clEnqueueFillBuffer", "out-of-bounds", {CL_INVALID_VALUE}, [](Setup& s) { s.fill(4, 4, buffer_size); }},
    {"clEnqueueReadBufferRect", "out-of-bounds", {CL_INVALID_VALUE},
     [](Setup& s) { s.read_box({8, 2, 1}, buffer_size - 7); }},
    {"clEnqueueReadBufferRect", "empty-region", {CL_INVALID_VALUE}, [](Setup& s) { s.read_box({8, 0, 1}, 8); }},
    {"clEnqueueReadBufferRect", "short-pitch", {CL_INVALID_VALUE}, [](Setup& s) { s.read_box({8, 2, 1}, 7); }},
    {"clEnqueueMapBuffer", "out-of-bounds", {CL_INVALID_VALUE},
     [](Setup& s) { s.map(s.buffer(), NAMED(CL_MAP_READ), buffer_size + 1); }},
    {"clEnqueueMapBuffer", "read-and-invalidate", {CL_INVALID_VALUE},
     [](Setup& s) { s.map(s.buffer(), NAMED(CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION)); }},
    {"clEnqueueMapBuffer", "host-no-access", {CL_INVALID_OPERATION},
     [](Setup& s) { s.map(s.buffer(NAMED(CL_MEM_HOST_NO_ACCESS)), NAMED(CL_MAP_READ)); }},
    {"clEnqueueUnmapMemObject", "never-mapped", {CL_INVALID_VALUE},
     [](Setup& s) { s.script.enqueue("clEnqueueUnmapMemObject", {s.buffer(), s.host()}); }},
    {"clGetDeviceInfo", "unknown-name", {CL_INVALID_VALUE},
     [](Setup& s) { s.script.call("clGetDeviceInfo", {device(), NAMED(CL_MEM_SIZE), 8, s.host(), nullptr}); }},
    {"clWaitForEvents", "no-events", {CL_INVALID_VALUE},
     [](Setup& s) { s.script.call("clWaitForEvents", {0, list_of({s.user_event()})}); }},
    {"clSetUserEventStatus", "running", {CL_INVALID_VALUE},
     [](Setup& s) { s.script.call("clSetUserEventStatus", {s.user_event(), NAMED(CL_RUNNING)}); }},
    {"clSetUserEventStatus", "twice", {CL_INVALID_OPERATION}, [](Setup& s) {
       const Terms completion{s.user_event(), NAMED(CL_COMPLETE)};
       s.script.call("clSetUserEventStatus", completion);
       s.script.call("clSetUserEventStatus", completion); }},
    {"clGetEventProfilingInfo", "user-event", {CL_PROFILING_INFO_NOT_AVAILABLE}, [](Setup& s) {
       s.script.call("clSetUserEventStatus", {s.user_event(), NAMED(CL_COMPLETE)});
       s.ask_time(handle("event")); }},
    {"clGetEventProfilingInfo", "not-enabled", {CL_PROFILING_INFO_NOT_AVAILABLE}, [](Setup& s) {
       const Term untimed = s.script.make("untimed", "clCreateCommandQueue", {context(), device(), 0});
       s.read(s.buffer(), 0, 8, {.queue = untimed, .event = "event"});
       s.ask_time(handle("event")); }},
    {"clBuildProgram", "undeclared-name", {CL_BUILD_PROGRAM_FAILURE},
     [](Setup& s) { s.build(s.unbuilt("kernel void broken(global int* out) { *out = undeclared; }\n")); }},
    // The build does fail, and where the conditions of two errors are met either may be given.
    {"clBuildProgram", "unknown-option", {CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE},
     [](Setup& s) { s.build(s.unbuilt(), "-cl-no-such-option"); }},
    {"clCreateProgramWithBinary", "nonsense", {CL_INVALID_BINARY}, [](Setup& s) {
       const std::string nonsense(200, '?');
       const Term loaded = s.script.make("loaded", "clCreateProgramWithBinary",
                                         {context(), 1, device().address(), sizes({nonsense.size()}), texts({nonsense}), nullptr});
       // The specification lets either call report it.
       s.script.may_give({CL_INVALID_BINARY});
       s.build(loaded); }},
    {"clCreateKernel", "unbuilt-program", {CL_INVALID_PROGRAM_EXECUTABLE},
     [](Setup& s) { s.script.kernel("other", {}, s.unbuilt()); }},
  };
}

// These may use `misuse_source`.
std::vector<Misuse> kernel_misuses() {
  return {
    {"clBuildProgram", "has-kernels", {CL_INVALID_OPERATION}, [](Setup& s) {
       const Term own = s.unbuilt();
       s.build(own);
       s.script.kernel("other", {}, own);
       s.build(own); }},
    {"clCreateKernel", "unknown-name", {CL_INVALID_KERNEL_NAME}, [](Setup& s) { s.script.kernel("absent", {}); }},
    {"clSetKernelArg", "past-the-last", {CL_INVALID_ARG_INDEX}, [](Setup& s) { s.set_argument(3, 4, s.host()); }},
    {"clSetKernelArg", "wrong-size", {CL_INVALID_ARG_SIZE}, [](Setup& s) { s.set_argument(1, 2, s.host()); }},
    {"clSetKernelArg", "wrong-size-of-buffer", {CL_INVALID_ARG_SIZE},
     [](Setup& s) { s.set_argument(0, 2, s.buffer().address()); }},
    {"clSetKernelArg", "no-value", {CL_INVALID_ARG_VALUE}, [](Setup& s) { s.set_argument(1, 4, nullptr); }},
    {"clSetKernelArg", "value-for-local", {CL_INVALID_ARG_VALUE}, [](Setup& s) { s.set_argument(2, 4, s.host()); }},
    {"clEnqueueNDRangeKernel", "unset-argument", {CL_INVALID_KERNEL_ARGS},
     [](Setup& s) { s.script.launch(s.script.kernel("plain", {s.buffer()}), {{1}, {1}}); }},
    {"clEnqueueNDRangeKernel", "no-dimensions", {CL_INVALID_WORK_DIMENSION},
     [](Setup& s) { s.script.enqueue("clEnqueueNDRangeKernel", {s.ready_kernel(), 0, nullptr, sizes({1}), nullptr}); }},
    // It is built here, because the user's flags may choose OpenCL C 2.0, which allows this.
    {"clEnqueueNDRangeKernel", "uneven-groups", {CL_INVALID_WORK_GROUP_SIZE}, [](Setup& s) {
       const Term own = s.unbuilt();
       s.build(own);
       s.script.launch(s.script.kernel("other", {s.buffer()}, own), {{3}, {2}}); }},
    {"clEnqueueNDRangeKernel", "not-the-required-size", {CL_INVALID_WORK_GROUP_SIZE},
     [](Setup& s) { s.script.launch(s.script.kernel("in_pairs", {s.buffer()}), {{2}, {1}}); }},
    {"clEnqueueNDRangeKernel", "group-too-large", {CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE}, [](Setup& s) {
       const Extent size{s.script.tested.info().max_work_group_size, 2};
       s.script.launch(s.ready_kernel(), {size, size}); }},
    {"clEnqueueNDRangeKernel", "offset-overflows", {CL_INVALID_GLOBAL_OFFSET},
     [](Setup& s) { s.script.launch(s.ready_kernel(), {{4}, {1}, {SIZE_MAX - 1}}); }},
  };
}
// clang-format on

}  // namespace

void add_error_cases(Rows& rows) {
  for (const auto list : {plain_misuses, kernel_misuses}) {
    for (const Misuse& misuse : list()) {
      const WriteScript write = [misuse](Script& script) {
        Setup setup{script};
        misuse.write(setup);
        script.must_give(misuse.errors);
      };
      rows.push_back(script_case(fmt::format("{}/error/{}", misuse.function, misuse.name),
                                 std::string(list == kernel_misuses ? misuse_source : ""),
                                 {write}));
      rows.back().info.upsets_driver = true;
    }
  }
}

}  // namespace clproof::driver::api

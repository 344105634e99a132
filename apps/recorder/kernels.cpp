// Follows kernels' arguments, up to each launch.

#include "launch.hpp"

namespace clproof::recorder {
namespace {

struct KernelObject {
  std::map<cl_uint, ArgumentRecord> arguments;
  std::set<cl_uint> svm_arguments;
  /// Whether it may reach shared virtual memory through other pointers.
  bool reaches_svm = false;
};

// A handle that is used again replaces its old entry.
using Kernels = std::map<cl_kernel, KernelObject>;

cl_kernel follow(cl_kernel kernel, cl_kernel original = nullptr) {
  const auto kernels = lasting<Kernels>().lock();
  (*kernels)[kernel] = original == nullptr ? KernelObject() : (*kernels)[original];
  return kernel;
}

Launch launch_of(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                 const cl_event* waits) {
  Launch launch{queue, kernel, {}, {waits, waits == nullptr ? 0 : wait_count}};
  const auto count = ask<cl_uint>(below->clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
  const auto kernels = lasting<Kernels>().lock();
  const KernelObject& object = (*kernels)[kernel];
  for (const auto& [index, argument] : object.arguments)
    launch.record.arguments.push_back(argument);
  if (object.arguments.size() != count) launch.omission = Omission::extension;
  if (object.reaches_svm || !object.svm_arguments.empty())
    launch.omission = Omission::shared_virtual_memory;
  return launch;
}

std::vector<std::size_t> sizes_at(const std::size_t* sizes, cl_uint dimensions) {
  return {sizes, sizes + (sizes == nullptr ? 0 : dimensions)};
}

// clCommandNDRangeKernelKHR, whose own types depend on the version of the headers.
using RecordKernel = cl_int (*)(void*, cl_command_queue, const void*, cl_kernel, cl_uint,
                                const std::size_t*, const std::size_t*, const std::size_t*, cl_uint,
                                const void*, void*, void*);
/// Each driver's function and those below it, by the table that its objects start with.
using KernelRecorders = std::map<const void*, std::pair<RecordKernel, const cl_icd_dispatch*>>;

void* counting_recorded_kernels(cl_platform_id platform, void* function) {
  (*lasting<KernelRecorders>().lock())[*reinterpret_cast<const void**>(platform)] = {
      reinterpret_cast<RecordKernel>(function), below};
  const RecordKernel counting = [](void* buffer, cl_command_queue queue, const void* properties,
                                   cl_kernel kernel, auto... rest) {
    if (kernel == nullptr) return CL_INVALID_KERNEL;
    const auto [call, functions] =
        (*lasting<KernelRecorders>().lock())[*reinterpret_cast<const void**>(kernel)];
    if (call == nullptr) return CL_INVALID_KERNEL;
    const Scoped own(below, functions);
    take_all_memory_as_set();
    count_launch(kernel, Omission::extension);
    return call(buffer, queue, properties, kernel, rest...);
  };
  return reinterpret_cast<void*>(counting);
}

void intercept_arguments(Interception& calls) {
  calls.add<&cl_icd_dispatch::clSetKernelArg>(
      [](auto call, cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
        const cl_int status = call(kernel, index, size, value);
        if (status != CL_SUCCESS) return status;
        const auto kernels = lasting<Kernels>().lock();
        KernelObject& object = (*kernels)[kernel];
        object.arguments[index] = {
            size, value == nullptr ? "" : std::string(static_cast<const char*>(value), size)};
        object.svm_arguments.erase(index);
        return status;
      });
  calls.add<&cl_icd_dispatch::clSetKernelArgSVMPointer>(
      [](auto call, cl_kernel kernel, cl_uint index, const void* value) {
        (*lasting<Kernels>().lock())[kernel].svm_arguments.insert(index);
        return call(kernel, index, value);
      });
  calls.add<&cl_icd_dispatch::clSetKernelExecInfo>([](auto call, cl_kernel kernel, auto... rest) {
    (*lasting<Kernels>().lock())[kernel].reaches_svm = true;
    return call(kernel, rest...);
  });
}

void intercept_launches(Interception& calls) {
  calls.add<&cl_icd_dispatch::clEnqueueNDRangeKernel>(
      [](auto call, cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
         const std::size_t* offset, const std::size_t* global, const std::size_t* local,
         cl_uint count, const cl_event* waits, cl_event* event) {
        const auto enqueue = [&](cl_event* own) {
          return call(queue, kernel, dimensions, offset, global, local, count, waits, own);
        };
        // Since OpenCL 2.1, a launch of no work-items is only a marker.
        if (kernel == nullptr || global == nullptr || dimensions == 0 || dimensions > 3 ||
            std::count(global, global + dimensions, 0) > 0)
          return enqueue(event);
        Launch launch = launch_of(queue, kernel, count, waits);
        launch.record.global = sizes_at(global, dimensions);
        launch.record.local = sizes_at(local, dimensions);
        launch.record.offset = sizes_at(offset, dimensions);
        launch.enqueue = enqueue;
        return make_launch(std::move(launch), event);
      });
  calls.add<&cl_icd_dispatch::clEnqueueTask>([](auto call, cl_command_queue queue, cl_kernel kernel,
                                                cl_uint count, const cl_event* waits,
                                                cl_event* event) {
    const auto enqueue = [&](cl_event* own) { return call(queue, kernel, count, waits, own); };
    if (kernel == nullptr) return enqueue(event);
    Launch launch = launch_of(queue, kernel, count, waits);
    launch.record.global = launch.record.local = {1};
    launch.enqueue = enqueue;
    return make_launch(std::move(launch), event);
  });
  calls.add<&cl_icd_dispatch::clGetExtensionFunctionAddressForPlatform>(
      [](auto call, cl_platform_id platform, const char* name) {
        void* function = call(platform, name);
        const bool records_kernels =
            function != nullptr && std::string_view(name) == "clCommandNDRangeKernelKHR";
        return records_kernels ? counting_recorded_kernels(platform, function) : function;
      });
}

}  // namespace

void intercept_kernels(Interception& calls) {
  intercept_arguments(calls);
  intercept_launches(calls);
  calls.add<&cl_icd_dispatch::clCreateKernel>(
      [](auto call, auto... rest) { return follow(call(rest...)); });
  calls.add<&cl_icd_dispatch::clCloneKernel>([](auto call, cl_kernel original, cl_int* status) {
    return follow(call(original, status), original);
  });
  calls.add<&cl_icd_dispatch::clCreateKernelsInProgram>(
      [](auto call, cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* made) {
        cl_uint count = 0;
        const cl_int status = call(program, room, kernels, &count);
        if (made != nullptr) *made = count;
        for (cl_uint index = 0; status == CL_SUCCESS && kernels != nullptr && index < count;
             ++index)
          follow(kernels[index]);
        return status;
      });
}

}  // namespace clproof::recorder

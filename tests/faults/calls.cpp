// Faults in the arguments and statuses of calls:
//
//   FAULT_ARGUMENTS  Changes such as "clEnqueueReadBuffer 3 & -2", separated by commas: the
//                    function, the argument's index, and one of = & ^ with a number. After a *,
//                    it is the first size_t that the argument points to
//   FAULT_STATUS     The status to give in place of any error

#include "calls.hpp"

#include <array>
#include <cstdint>
#include <cstdlib>
#include <sstream>
#include <tuple>
#include <type_traits>

namespace {

std::uintptr_t changed(std::uintptr_t value, char operation, std::uintptr_t number) {
  if (operation == '=') return number;
  return operation == '&' ? value & number : value ^ number;
}

template <std::size_t Count>
void change_arguments(const std::string& function, std::array<std::uintptr_t, Count>& words,
                      std::array<std::size_t, 3>& copy) {
  std::istringstream changes(setting("ARGUMENTS"));
  for (std::string change; std::getline(changes, change, ',');) {
    std::string name;
    std::size_t index = 0;
    std::string operation;
    std::int64_t number = 0;
    std::istringstream(change) >> name >> index >> operation >> number;
    if (name != function) continue;
    std::uintptr_t& word = words.at(index);
    if (operation[0] != '*') {
      word = changed(word, operation[0], number);
      continue;
    }
    // A sub-buffer's region has two, and the others three.
    const auto* sizes =
        reinterpret_cast<const std::size_t*>(word);  // NOLINT(performance-no-int-to-ptr)
    copy = {changed(sizes[0], operation[1], number), sizes[1],
            function == "clCreateSubBuffer" ? 0 : sizes[2]};
    word = reinterpret_cast<std::uintptr_t>(copy.data());
  }
}

cl_int changed_status(cl_int status) {
  return status == CL_SUCCESS || setting("STATUS").empty() ? status : std::stoi(setting("STATUS"));
}

template <auto Member, class Function = std::remove_cvref_t<decltype(cl_icd_dispatch().*Member)>>
struct Wrapper;

template <auto Member, class Result, class... Parameters>
struct Wrapper<Member, Result (*)(Parameters...)> {
  // A C cast, because these are both integers and pointers.
  // NOLINTBEGIN(performance-no-int-to-ptr)
  static Result call(Parameters... given) {
    std::array words{(std::uintptr_t)given...};
    std::array<std::size_t, 3> copy{};
    change_arguments(name, words, copy);
    const Result result =
        std::apply([](auto... word) { return inner((Parameters)word...); }, words);
    if constexpr (std::is_pointer_v<Result>) {
      if (auto* status = (cl_int*)words.back()) *status = changed_status(*status);
      return result;
    } else {
      return changed_status(result);
    }
  }
  // NOLINTEND(performance-no-int-to-ptr)

  static void plant(const char* function, const cl_icd_dispatch& driver, cl_icd_dispatch& planted) {
    name = function;
    inner = planted.*Member != nullptr ? planted.*Member : driver.*Member;
    planted.*Member = call;
  }

  static inline const char* name;
  static inline Result (*inner)(Parameters...);
};

}  // namespace

std::string setting(const std::string& name) {
  const char* value = std::getenv(("FAULT_" + name).c_str());
  return value == nullptr ? "" : value;
}

void plant_in_calls(const cl_icd_dispatch& driver, cl_icd_dispatch& planted) {
  if (setting("ARGUMENTS").empty() && setting("STATUS").empty()) return;
#define PLANT(function) Wrapper<&cl_icd_dispatch::function>::plant(#function, driver, planted)
  PLANT(clBuildProgram);
  PLANT(clCompileProgram);
  PLANT(clCreateBuffer);
  PLANT(clCreateCommandQueue);
  PLANT(clCreateImage);
  PLANT(clCreateKernel);
  PLANT(clCreateProgramWithBinary);
  PLANT(clCreateSampler);
  PLANT(clCreateSubBuffer);
  PLANT(clEnqueueBarrierWithWaitList);
  PLANT(clEnqueueCopyBuffer);
  PLANT(clEnqueueCopyBufferRect);
  PLANT(clEnqueueCopyBufferToImage);
  PLANT(clEnqueueCopyImage);
  PLANT(clEnqueueCopyImageToBuffer);
  PLANT(clEnqueueFillBuffer);
  PLANT(clEnqueueFillImage);
  PLANT(clEnqueueMapBuffer);
  PLANT(clEnqueueMapImage);
  PLANT(clEnqueueNDRangeKernel);
  PLANT(clEnqueueReadBuffer);
  PLANT(clEnqueueReadBufferRect);
  PLANT(clEnqueueReadImage);
  PLANT(clEnqueueUnmapMemObject);
  PLANT(clEnqueueWriteBuffer);
  PLANT(clEnqueueWriteBufferRect);
  PLANT(clEnqueueWriteImage);
  PLANT(clGetDeviceInfo);
  PLANT(clGetEventProfilingInfo);
  PLANT(clGetImageInfo);
  PLANT(clGetMemObjectInfo);
  PLANT(clLinkProgram);
  PLANT(clSetEventCallback);
  PLANT(clSetKernelArg);
  PLANT(clSetUserEventStatus);
  PLANT(clWaitForEvents);
#undef PLANT
}

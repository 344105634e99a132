#include "core/runtime/drivers.hpp"

#include "core/base/environment.hpp"
#include "core/base/input_file.hpp"
#include "core/runtime/calls.hpp"
#include "core/runtime/pocl_cache.hpp"
#include "core/runtime/quirks.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <optional>

namespace clproof {
namespace {

namespace fs = std::filesystem;

// The .icd files and libraries that ocl-icd and Khronos's loader would try.
std::vector<fs::path> registrations() {
  std::vector<fs::path> found;
  for (const std::string& library : split(environment(quirks::driver_list_variable), ":")) {
    found.emplace_back(library);
  }
  fs::path folder = environment("OPENCL_VENDOR_PATH");
  if (folder.empty()) folder = "/etc/OpenCL/vendors";
  std::error_code ignored;
  if (const fs::path chosen = environment("OCL_ICD_VENDORS"); fs::is_directory(chosen, ignored)) {
    folder = chosen;
  } else if (!chosen.empty()) {
    const bool in_folder = !chosen.has_parent_path() && fs::exists(folder / chosen, ignored);
    found.push_back(in_folder ? folder / chosen : chosen);
    return found;
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().extension() == ".icd") found.push_back(entry.path());
  }
  std::sort(found.begin(), found.end());
  return found;
}

std::optional<std::string> why_no_platform(const fs::path& registration) {
  std::string name = registration;
  try {
    if (registration.extension() == ".icd") name = trim(read_file(registration, 1));
  } catch (const InputError& error) {
    return error.what();
  }
  if (name.empty()) return "it names no library";
  // It is never closed, because drivers start threads.
  void* library = dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr) return fmt::format("it cannot be loaded: {}", dlerror());
  const auto find =
      reinterpret_cast<void* (*)(const char*)>(dlsym(library, "clGetExtensionFunctionAddress"));
  void* list = find == nullptr ? nullptr : find("clIcdGetPlatformIDsKHR");
  if (list == nullptr) return name + " is not an OpenCL driver";
  cl_uint count = 0;
  const cl_int status = reinterpret_cast<decltype(&clGetPlatformIDs)>(list)(0, nullptr, &count);
  if (status == CL_SUCCESS && count > 0) return std::nullopt;
  return fmt::format(
      "it loads, but offers no platform ({}); its hardware or kernel module may be missing, or "
      "'ulimit -v' too low",
      error_name(status));
}

std::string hint_for_no_device(cl_platform_id platform) {
  if (platform_text(platform, CL_PLATFORM_NAME) == "rusticl")
    return "it offers only those that RUSTICL_ENABLE names, such as radeonsi, iris or llvmpipe";
  if (!is_pocl(platform_text(platform, CL_PLATFORM_VERSION)))
    return "it finds no hardware that it supports and that this user may open";
  const std::string problem = pocl_cache_problem();
  return problem.empty() ? "check POCL_DEVICES" : problem;
}

std::optional<DriverProblem> why_no_device(cl_platform_id platform) {
  cl_uint count = 0;
  const cl_int status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
  if (status == CL_SUCCESS && count > 0) return std::nullopt;
  const std::string name = platform_text(platform, CL_PLATFORM_NAME);
  return DriverProblem{name, fmt::format("it has no device ({}); {}", error_name(status),
                                         hint_for_no_device(platform))};
}

}  // namespace

std::vector<DriverProblem> driver_problems() {
  std::vector<DriverProblem> problems;
  for (cl_platform_id platform : platform_handles()) {
    if (const auto problem = why_no_device(platform)) problems.push_back(*problem);
  }
  for (const fs::path& registration : registrations()) {
    if (const auto reason = why_no_platform(registration))
      problems.push_back({registration, *reason});
  }
  return problems;
}

std::string driver_problems_text() {
  std::string text;
  for (const DriverProblem& problem : driver_problems()) {
    text += printable(fmt::format(" [{}: {}]", problem.driver, problem.reason));
  }
  return text;
}

}  // namespace clproof

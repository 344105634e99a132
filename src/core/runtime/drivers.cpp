#include "core/runtime/drivers.hpp"

#include <clproof/error.hpp>
#include "core/base/environment.hpp"
#include "core/base/input_file.hpp"
#include "core/base/text.hpp"
#include "core/runtime/calls.hpp"
#include "core/runtime/quirks.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

namespace clproof {
namespace {

namespace fs = std::filesystem;

constexpr const char* memory_limit_message =
    "out of memory under the limit of 'ulimit -v'; raise it, or ask for a smaller job";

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

std::string library_of(const fs::path& registration) {
  if (registration.extension() != ".icd") return registration;
  return std::string(trim(read_file(registration, 1)));
}

std::optional<std::string> why_no_platform(const fs::path& registration) {
  std::string name;
  try {
    name = library_of(registration);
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

// One program takes about a quarter of this while it is built.
constexpr std::uintmax_t min_free_bytes = 8U << 20U;

fs::path pocl_cache_folder() {
  for (const auto& [variable, below] :
       {std::pair("POCL_CACHE_DIR", ""), std::pair("XDG_CACHE_HOME", "/pocl/kcache"),
        std::pair("HOME", "/.cache/pocl/kcache")}) {
    if (const std::string value = environment(variable); !value.empty()) return value + below;
  }
  return "/tmp/pocl/kcache";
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

std::vector<std::string> driver_libraries() {
  std::vector<std::string> libraries;
  for (const fs::path& registration : registrations()) {
    if (access(registration.c_str(), R_OK) == 0 || registration.extension() != ".icd")
      libraries.push_back(library_of(registration));
  }
  return libraries;
}

std::string driver_problems_text() {
  std::string text;
  for (const DriverProblem& problem : driver_problems()) {
    text += printable(fmt::format(" [{}: {}]", problem.driver, problem.reason));
  }
  return text;
}

bool is_pocl(std::string_view platform_version) {
  return lower_case(platform_version).find("pocl") != std::string::npos;
}

std::string pocl_cache_problem() {
  std::error_code ignored;
  const fs::path folder = fs::absolute(pocl_cache_folder(), ignored);
  fs::path existing = folder;
  while (existing.has_relative_path() && !exists(existing, ignored))
    existing = existing.parent_path();
  const bool writable = access((existing / ".").c_str(), W_OK) == 0;
  const int error = writable ? ENOSPC : errno;
  if (writable && space(existing, ignored).available >= min_free_bytes) return "";
  return fmt::format("PoCL cannot write its cache folder {}: {}; set POCL_CACHE_DIR",
                     printable(folder.string()), std::generic_category().message(error));
}

std::optional<std::size_t> address_space_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return std::nullopt;
  return limit.rlim_cur;
}

void require_address_space(std::size_t bytes) {
  if (!address_space_limit()) return;
  constexpr std::size_t compiler_bytes = std::size_t{256} << 20U;
  bytes += compiler_bytes;
  void* room = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (room == MAP_FAILED) throw InputError(memory_limit_message);
  munmap(room, bytes);
}

void check(cl_int status, std::string_view call, std::string_view device) {
  if (status == CL_SUCCESS) return;
  if (status == CL_OUT_OF_HOST_MEMORY && address_space_limit())
    throw InputError(memory_limit_message);
  throw OpenClError(status, std::string(call), std::string(device));
}

}  // namespace clproof

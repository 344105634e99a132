#pragma once

#include <clproof/device.hpp>
#include <clproof/error.hpp>
#include "core/base/text.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace clproof {

/// Throws OpenClError unless the call succeeded, or InputError if `ulimit -v` explains its failure.
void check(cl_int status, std::string_view call, std::string_view device = {});

inline void check(cl_int status, std::string_view call, const Device& device) {
  check(status, call, device.info().name);
}

/// Whether an error says that memory or another resource ran out, as it may on a sound driver.
inline bool is_shortage(cl_int status) {
  return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
         status == CL_OUT_OF_HOST_MEMORY;
}

// Each `query` calls a clGet...Info function, whose leading arguments are `subject`.

template <class T, class Getter, class... Subject>
T query(std::string_view call, Getter get, Subject... subject) {
  T value{};
  check(get(subject..., sizeof(T), &value, nullptr), call);  // NOLINT(bugprone-sizeof-expression)
  return value;
}

template <class T, class Getter, class... Subject>
std::vector<T> query_list(std::string_view call, Getter get, Subject... subject) {
  std::size_t bytes = 0;
  check(get(subject..., 0, nullptr, &bytes), call);
  std::vector<T> values(bytes / sizeof(T));
  if (bytes > 0) check(get(subject..., bytes, values.data(), nullptr), call);
  return values;
}

template <class Getter, class... Subject>
std::string query_text(std::string_view call, Getter get, Subject... subject) {
  const std::vector<char> text = query_list<char>(call, get, subject...);
  return std::string(trim({text.data(), text.size()}));
}

template <class T>
T device_value(cl_device_id device, cl_device_info name) {
  return query<T>("clGetDeviceInfo", clGetDeviceInfo, device, name);
}

inline std::string platform_text(cl_platform_id platform, cl_platform_info name) {
  return query_text("clGetPlatformInfo", clGetPlatformInfo, platform, name);
}

/// The platforms that the loader lists, which may be none.
std::vector<cl_platform_id> platform_handles();

inline std::string device_text(cl_device_id device, cl_device_info name) {
  return query_text("clGetDeviceInfo", clGetDeviceInfo, device, name);
}

}  // namespace clproof

#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace clproof {

/// A function that a plan may call: OpenCL's, or one of a few of the host's.
struct ApiFunction {
  struct Outcome {
    int status = 0;
    void* handle = nullptr;
  };

  std::string_view name;
  /// Each argument is an integer or an address.
  Outcome (*invoke)(std::span<const std::uintptr_t> arguments);
  /// The C type of the handle that it makes, if it does.
  std::string_view makes;
  /// For a host function, which gives a status as OpenCL's do: its definition in C.
  std::string_view definition;
};

const ApiFunction& api_function(std::string_view name);

/// It does nothing for a type that is not counted, such as a mapped pointer's.
void release_handle(std::string_view type, void* handle);

}  // namespace clproof

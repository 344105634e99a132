#pragma once

#include "harness/plan/array.hpp"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clproof {

/// An argument of an OpenCL function. Handles have names: `context`, `device`, `queue` and
/// `program` are there from the start, and calls add more.
struct CallArgument {
  enum class Kind {
    number,
    /// The handle `names[0]`. If that is a mapped pointer, `number` bytes are added.
    handle,
    /// The address of the handle `names[0]`. An unknown name declares an event.
    handle_address,
    /// A list of the names' handles.
    handles,
    /// The string `names[0]`.
    text,
    /// The names, as an array of strings.
    texts,
    /// A pointer to a copy of the values. With a name, that handle replaces their word `number`.
    values,
    /// A pointer `number` bytes into the plan's buffer `names[0]`.
    host_memory,
  };

  Kind kind = Kind::number;
  std::uint64_t number = 0;
  std::vector<std::string> names;
  Array values;
  /// Optional, for a number or values: how C says it, such as "CL_TRUE".
  std::string spelling;
};

struct ApiCall {
  /// A name that `api_function` knows.
  std::string function;
  /// They leave out `errcode_ret`, if the function returns a handle.
  std::vector<CallArgument> arguments;
  /// The name for that handle, if it is kept.
  std::string result;
  /// The acceptable error codes. With none, the call must succeed.
  std::vector<int> errors;
  /// Whether the plan is skipped if it fails for want of memory.
  bool may_lack_memory = false;
  /// Whether it may succeed instead, and leave the error to the calls that follow. If it gives the
  /// error, the plan ends there and has passed.
  bool may_defer_error = false;
};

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

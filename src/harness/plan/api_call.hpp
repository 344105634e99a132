#pragma once

#include "harness/plan/array.hpp"

#include <cstdint>
#include <string>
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
    /// A pointer to a copy of the values.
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

}  // namespace clproof

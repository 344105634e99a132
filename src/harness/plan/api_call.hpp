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
    /// The first name's, plus the number in bytes if it is a mapped pointer.
    handle,
    /// Where the first name's handle is kept. A new name is of an event.
    handle_address,
    /// A list of the names' handles.
    handles,
    /// The first name itself.
    text,
    /// A list of the names themselves.
    texts,
    /// A pointer to a copy of the values.
    values,
    /// A pointer into the plan's buffer of the first name, the number of bytes from its start.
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
  /// One of `api_functions()`.
  std::string function;
  /// Without the last, where a function that makes a handle puts its status.
  std::vector<CallArgument> arguments;
  /// The name for that handle, if it is kept.
  std::string result;
  /// The errors that are right. With none, it must succeed.
  std::vector<int> errors;
  /// Whether the plan is skipped if it fails for want of memory.
  bool may_lack_memory = false;
  /// Whether it may succeed instead, and leave the error to the calls that follow. If it gives the
  /// error, the plan ends there and has passed.
  bool may_defer_error = false;
};

}  // namespace clproof

#pragma once

#include "harness/check/finding.hpp"
#include "kernels/sanitizer/runtime/protocol.hpp"

#include <cstddef>
#include <map>
#include <string>
#include <vector>

// A kernel that has been rewritten to check itself, with what the host needs to run it and to
// understand its reports.

namespace clproof::kernels::sanitizer {

inline constexpr const char* instrumented_kernel_name = "clproof_sanitized";

/// A place in the user's code where something is checked, or a function is called.
struct Site {
  /// Its text is left empty.
  SourceLine line;
  /// Its offset in the preprocessed source.
  std::size_t position = 0;
  /// Such as "read of 4 bytes", "addition of int" or "barrier".
  std::string action;
  /// For an access: `clp_reads` and the like, and the alignment that its pointer needs.
  unsigned how = 0;
  std::size_t alignment = 0;

  /// The expression of an array whose index is checked, or an operator.
  std::string subject;
  /// The id of a variable that is read, if it is not kept in memory.
  std::size_t variable = 0;
};

/// A variable, or the memory that an argument points to.
struct Object {
  std::string name;
  unsigned space = clp_private;
  std::size_t element_bytes = 1;
  /// The line of its declaration, or 0 for an argument.
  std::size_t line = 0;
  /// The elements in each row of an array of arrays, the innermost last.
  std::vector<std::size_t> row_lengths;
  /// The offset and the name of each of an element's members.
  std::vector<std::pair<std::size_t, std::string>> members;
};

using SharedBuffers = std::map<std::size_t, std::size_t>;

struct PointerArgument {
  /// Its place among all of the kernel's arguments.
  std::size_t index = 0;
  std::string name;
  unsigned space = clp_global;
  /// The bytes in one cell of its shadow. It is 0 if the kernel cannot write it, and it needs none.
  std::size_t grain = 0;
  bool may_be_read = false;
};

struct Instrumented {
  std::size_t stack_radix() const { return calls.size() < 2 ? 2 : calls.size(); }

  /// It needs the macros that say how the launch is laid out.
  std::string source;
  /// The plain kernel, with one more argument that it only writes its work-group's size to. It is
  /// empty if that size cannot matter.
  std::string sizing_source;
  /// Whether this build gives examples, or only says whether there is anything to report.
  bool reports = false;
  /// The places that may access global memory, once every call is inlined.
  std::size_t global_accesses = 0;
  /// Both are indexed by id. The first of each are not the user's.
  std::vector<Site> sites;
  std::vector<Object> objects;
  /// The site of each call, from 1. A stack is a number whose digits are indices into this.
  std::vector<std::size_t> calls;
  std::vector<PointerArgument> arguments;
  /// The shadow cells of the program's own variables, which come before the arguments'.
  std::size_t global_cells = 0;
  std::size_t local_cells = 0;
  /// The local memory that its variables and its own bookkeeping take.
  std::size_t local_bytes = 0;
  std::size_t sink_bytes = 0;
  /// Whether something can order two accesses to global memory by one work-group.
  bool orders_global_memory = false;
  bool uses_sub_groups = false;
  bool has_sub_group_barriers = false;
};

}  // namespace clproof::kernels::sanitizer

#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Drivers fail without a cause, or as if they were faulty, when their surroundings are wrong. These
// find the real cause.

namespace clproof {

/// A registered driver that gives no device.
struct DriverProblem {
  /// Its .icd file or library, or its platform's name if it got that far.
  std::string driver;
  std::string reason;
};

/// The ICD loader skips such drivers silently, so this repeats its steps to find out why.
std::vector<DriverProblem> driver_problems();

/// The problems as the end of a message, such as " [a.icd: it cannot be loaded: ...]"; or nothing.
std::string driver_problems_text();

/// The libraries that the loader would try, by the names that it would open them with.
std::vector<std::string> driver_libraries();

bool is_pocl(std::string_view platform_version);

/// A message if PoCL's cache folder is read-only or full, or else nothing. PoCL itself gives no
/// cause: it offers no device, fails a build with an empty log, or lets LLVM end the process.
std::string pocl_cache_problem();

/// The limit of `ulimit -v` in bytes, if there is one.
std::optional<std::size_t> address_space_limit();

/// Throws InputError unless the limit leaves room for `bytes`, and for a driver's compiler to run.
/// A driver that runs out of address space crashes, so the runtime calls this before it loads the
/// drivers, builds a program or makes a buffer.
void require_address_space(std::size_t bytes = 0);

}  // namespace clproof

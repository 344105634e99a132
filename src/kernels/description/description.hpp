#pragma once

#include <clproof/error.hpp>
#include "core/base/text.hpp"
#include "core/runtime/compiler_options.hpp"
#include "harness/tune/candidate.hpp"

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// A kernel file as it was written. docs/kernels/kernel-files.md defines each key.

namespace clproof {

/// Where something stands in a kernel file.
struct Place {
  /// Such as "'scale.toml', line 9, arguments.x: ".
  std::string prefix() const;
  /// Throws InputError.
  [[noreturn]] void refuse(std::string_view problem) const;
  InvalidCandidate invalid(const std::string& why) const {
    return {prefix() + why, key + ": " + why};
  }

  std::string file;
  std::size_t line = 0;
  std::string key;
};

/// A number, or an expression that gives one. A long double holds every long, ulong and double.
struct Formula {
  Place place;
  std::string text;
  std::optional<long double> number;
};

/// Values from a .npy file or a list. One `repeated` value stands for all.
struct ValueSource {
  Place place;
  std::filesystem::path file;
  std::vector<long double> list;
  bool repeated = false;
};

/// A value passes if it is within any one of these.
struct ErrorBounds {
  double absolute = 0;
  double relative = 0;
  double ulps = 0;
};

struct ArgumentEntry {
  struct Random {
    Place place;
    std::optional<long double> low;
    std::optional<long double> high;
  };

  bool has_contents() const { return initial || random; }

  Place place;
  /// A scalar, or a vector's lanes. A list of numbers is also in `initial`.
  std::vector<Formula> lanes;
  std::optional<Formula> size;
  std::optional<ValueSource> initial;
  std::optional<Random> random;
  std::optional<ValueSource> expect;
  std::optional<ErrorBounds> bounds;
  /// What to take a struct or void pointer's memory as.
  std::string type;
  bool output = false;
  bool scratch = false;
};

/// A kernel and its launch.
struct KernelCall {
  std::string kernel;
  Place place;
  std::vector<Formula> global;
  std::vector<Formula> local;
};

/// OpenCL C, and where it was written.
struct KernelCode {
  std::string text;
  std::filesystem::path path;
  /// Whether it is in the kernel file itself.
  bool is_inline = false;
  std::size_t first_line = 1;
};

struct KernelFile {
  std::vector<std::filesystem::path> data_files() const;

  KernelCode code;
  CompilerOptions options;
  Place options_place;
  std::vector<std::string> extensions;
  KernelCall call;
  std::optional<KernelCall> reference;
  Place arguments_place;
  std::map<std::string, ArgumentEntry> arguments;
  std::vector<Parameter> parameters;
  std::vector<Formula> constraints;
  std::optional<Formula> bytes;
  std::optional<Formula> flops;
  /// A hash of what the file says, without its code, paths, parameters and constraints.
  std::string digest;
};

/// Throws InputError, with the file, line and key, for any mistake that needs no compiler to find.
KernelFile read_kernel_file(const std::filesystem::path& path);

/// False for a TOML file with none of a kernel file's main keys, such as a pyproject.toml.
bool is_meant_as_kernel_file(const std::filesystem::path& path);

/// Whether it can follow "-DNAME=" among a compiler's options.
bool is_macro_value(std::string_view text);

}  // namespace clproof

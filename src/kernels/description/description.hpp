#pragma once

#include "core/base/text.hpp"
#include "core/runtime/compiler_options.hpp"
#include "core/runtime/image_formats.hpp"
#include "harness/tune/candidate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// A user's kernel with its launch, its arguments and what it should compute. Kernel files, C++ and
// Python all give one of these. docs/kernels/kernel-files.md defines each key.

namespace clproof::kernels {

/// Where the user wrote something, for messages.
struct KeyLocation {
  /// The start of a message, such as "'scale.toml', line 9, arguments.x: " or "global_size: ".
  std::string prefix() const {
    if (key.empty()) return file.empty() ? "" : file + ": ";
    if (file.empty()) return printable(key) + ": ";
    return fmt::format("{}, line {}, {}: ", file, line, printable(key));
  }
  /// Throws InputError.
  [[noreturn]] void refuse(std::string_view problem) const {
    throw InputError(prefix() + std::string(problem));
  }
  InvalidCandidate invalid(const std::string& problem) const {
    return {prefix() + problem, key + ": " + problem};
  }

  /// The kernel file's name, in quotes. It is empty for a call from a program.
  std::string file;
  std::size_t line = 0;
  /// The key, or the name of the call's argument. It is empty for the description as a whole.
  std::string key;
};

/// Any long, ulong or double. As a plain long double, JSON would round it on its way to a worker.
struct GivenNumber {
  GivenNumber(long double number = 0) : value(number) {}

  long double value;
};

/// A number, or an expression that gives one.
struct Formula {
  KeyLocation location;
  std::string text;
  std::optional<GivenNumber> number;
};

/// Values from a .npy file or from a list.
struct ValueSource {
  KeyLocation location;
  std::filesystem::path file;
  std::vector<GivenNumber> list;
  /// Whether the list's one value fills the whole buffer.
  bool repeated = false;
  /// Whether the file only carries a caller's array to the workers.
  bool is_temporary = false;
};

/// A value passes if it is within any one of these.
struct ErrorBounds {
  bool is_exact() const { return absolute == 0 && relative == 0 && ulps == 0; }

  double absolute = 0;
  double relative = 0;
  double ulps = 0;
};

struct RandomValues {
  KeyLocation location;
  std::optional<GivenNumber> low;
  std::optional<GivenNumber> high;
};

struct ArgumentDescription {
  bool has_contents() const { return initial || random; }
  /// Whether it can be a buffer or an image of its own.
  bool has_memory() const {
    return buffer.empty() && !sampler && !is_null && (lanes.empty() || initial);
  }

  KeyLocation location;
  /// A scalar, or a vector's lanes. A list of numbers is also in `initial`.
  std::vector<Formula> lanes;
  std::optional<Formula> size;
  std::optional<ValueSource> initial;
  std::optional<RandomValues> random;
  std::optional<ValueSource> expect;
  std::optional<ErrorBounds> bounds;
  /// The scalar type to treat the memory of a pointer to a struct, to void or to bytes as.
  std::string type;
  bool output = false;
  bool scratch = false;

  /// The entry whose memory this one shares, and the value at which its part of that starts.
  std::string buffer;
  std::optional<Formula> start;
  /// The values in a row, and those from the start of one row to the next.
  std::optional<Formula> row;
  std::optional<Formula> pitch;
  /// If not 0, the output is records of this many values, in any order.
  std::size_t unordered = 0;
  /// For bytes: 1 for each of a record's that may hold anything.
  std::vector<std::uint8_t> padding;
  /// An image's sizes, and its format's name.
  std::vector<Formula> image;
  std::string format;
  std::optional<SamplerModes> sampler;
  bool is_null = false;
};

/// A kernel's name and its launch.
struct KernelCall {
  /// The name of the entry that gives one of the kernel's arguments.
  std::string entry_for(const std::string& argument) const {
    return entries.contains(argument) ? entries.at(argument) : argument;
  }

  std::string kernel;
  KeyLocation location;
  std::vector<Formula> global;
  std::vector<Formula> local;
  std::vector<Formula> offset;
  /// The entries that do not have their arguments' names.
  std::map<std::string, std::string> entries;
};

/// OpenCL C, and where it was written.
struct KernelCode {
  std::string text;
  /// The .cl file, or the kernel file for inline code. It is empty for a program's string.
  std::filesystem::path path;
  /// Whether the text is not a file of its own.
  bool is_inline = false;
  std::size_t first_line = 1;
};

/// A constraint that is the caller's own function. Workers and kernel files cannot have one.
using ConstraintFunction = std::function<bool(const Macros&)>;

struct KernelDescription {
  std::vector<std::filesystem::path> data_files() const {
    std::vector<std::filesystem::path> paths;
    for (const auto& each : arguments) {
      const ArgumentDescription& entry = each.second;
      if (entry.initial && !entry.initial->file.empty()) paths.push_back(entry.initial->file);
      if (entry.expect && !entry.expect->file.empty()) paths.push_back(entry.expect->file);
    }
    return paths;
  }

  /// Whether some output may lack expected values, so that a run of a reference must give them.
  bool may_compute_reference() const {
    const auto expects = [](const auto& each) { return each.second.expect.has_value(); };
    return reference || std::none_of(arguments.begin(), arguments.end(), expects) ||
           std::any_of(arguments.begin(), arguments.end(),
                       [&](const auto& each) { return each.second.output && !expects(each); });
  }

  const KernelCall& reference_call() const { return reference ? *reference : call; }

  /// The launches of one run, in order.
  std::vector<const KernelCall*> calls(bool of_reference = false) const {
    if (of_reference && reference) return {&*reference};
    std::vector<const KernelCall*> all{&call};
    for (const KernelCall& each : later_calls) all.push_back(&each);
    return all;
  }

  KeyLocation location;
  KernelCode code;
  CompilerOptions options;
  KeyLocation options_location;
  std::vector<std::string> extensions;
  KernelCall call;
  std::vector<KernelCall> later_calls;
  std::optional<KernelCall> reference;
  KeyLocation arguments_location;
  std::map<std::string, ArgumentDescription> arguments;
  std::vector<Parameter> parameters;
  std::vector<Formula> constraints;
  std::vector<ConstraintFunction> constraint_functions;
  std::optional<Formula> bytes;
  std::optional<Formula> flops;
  /// A hash of all the above except the code, the paths, the parameters and the constraints.
  std::string digest;
};

/// Whether the text can follow "-DNAME=" among a compiler's options.
inline bool is_macro_value(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), [](char c) {
    return c > ' ' && c <= '~' && c != '"' && c != '\'' && c != '\\';
  });
}

}  // namespace clproof::kernels

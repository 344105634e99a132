#pragma once

#include "kernels/description/description.hpp"

#include <toml++/toml.h>

// `KernelTest::set` and Python's dictionaries take the keys of a kernel file. So all three front
// ends put their keys in a table, in memory, and one reader makes a description of it.

namespace clproof::kernels {

/// A table of keys, and where it came from.
struct KernelKeys {
  toml::table table;
  /// The folder that relative paths start from.
  std::filesystem::path folder;
  /// The kernel file. It is empty for a call from a program, and only such a call has the rest.
  std::filesystem::path file;
  /// The folder of the .npy files that carry the program's arrays.
  std::filesystem::path array_folder;
  /// What the caller wrote in place of some keys, such as "global_size" for "global".
  std::map<std::string, std::string> key_names;
  /// Optional: the parameters' names. Their order decides which combination is the default.
  std::vector<std::string> parameter_order;
  std::vector<ConstraintFunction> constraint_functions;
};

/// Throws InputError, naming the key, for any mistake that needs no compiler to find.
KernelDescription describe_kernel(KernelKeys keys);

/// Gives each .npy file of the described table another path.
void replace_data_paths(toml::table& table, const KernelDescription& description,
                        const std::function<std::string(const ValueSource&)>& path_of);

}  // namespace clproof::kernels

#pragma once

#include "kernels/description/description.hpp"

#include <toml++/toml.h>

#include <filesystem>
#include <map>
#include <string>

// `KernelTest::set` and Python's dictionaries take the keys of a kernel file. So all three front
// ends put their keys in a table, in memory, and one reader makes a description of it.

namespace clproof::kernels {

/// Where a table of keys came from.
struct KeyOrigin {
  /// The kernel file. It is empty for a call from a program.
  std::filesystem::path file;
  /// The folder that relative paths start from.
  std::filesystem::path folder;
  /// The folder of the .npy files that carry a program's arrays.
  std::filesystem::path array_folder;
  /// What the caller wrote in place of some keys, such as "global_size" for "global".
  std::map<std::string, std::string> key_names;
};

/// Throws InputError, naming the key, for any mistake that needs no compiler to find.
KernelDescription describe_kernel(toml::table keys, const KeyOrigin& origin);

}  // namespace clproof::kernels

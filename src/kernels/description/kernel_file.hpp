#pragma once

#include "kernels/description/description.hpp"

#include <filesystem>

namespace clproof::kernels {

/// Throws InputError, with the file, line and key, for any mistake that needs no compiler to find.
KernelDescription read_kernel_file(const std::filesystem::path& path);

/// False for a TOML file with none of a kernel file's main keys, such as a pyproject.toml.
bool is_meant_as_kernel_file(const std::filesystem::path& path);

/// Writes a kernel file into the folder, with inline code and temporary arrays beside it, and gives
/// its path. It names the user's own files where they are.
std::filesystem::path write_kernel_file(const KernelDescription& description,
                                        const std::filesystem::path& folder);

}  // namespace clproof::kernels

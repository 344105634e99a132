#pragma once

#include "kernels/description/keys.hpp"
#include "kernels/request.hpp"

namespace clproof::kernels {

/// Throws InputError, with the file, line and key, for any mistake that needs no compiler to find.
KernelDescription read_kernel_file(const std::filesystem::path& path);

/// Writes a program's keys as a kernel file in the folder, with its code and arrays beside it, and
/// gives its path.
std::filesystem::path write_kernel_file(const KernelKeys& keys,
                                        const std::filesystem::path& folder);

/// Takes the paths of kernel files, and of folders that hold some, out of `patterns`, and reads
/// them. Throws InputError for a mistake in any, or for a setting that none of them has.
std::vector<ChosenKernel> take_kernel_files(std::vector<std::string>& patterns,
                                            const KernelChoices& choices);

/// The source, data and headers that a kernel reads, which no output may replace.
std::vector<std::filesystem::path> inputs_of(const ChosenKernel& kernel);

}  // namespace clproof::kernels

#pragma once

#include "kernels/request.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace clproof::kernels {

/// Takes the paths of kernel files, and of folders that hold some, out of `patterns`, and reads
/// them. Throws InputError for a mistake in any, or for a setting that none of them has.
std::vector<ChosenKernel> take_kernel_files(std::vector<std::string>& patterns,
                                            const KernelOptions& options);

/// The source, data and headers that a kernel reads, which no output may replace.
std::vector<std::filesystem::path> inputs_of(const ChosenKernel& kernel);

}  // namespace clproof::kernels

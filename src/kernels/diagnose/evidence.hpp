#pragma once

#include "kernels/diagnose/kernel_judge.hpp"

namespace clproof::kernels {

/// Where in `directory` a case's kernel file goes. Its folder is not one that holds the user's own
/// files or edits.
std::filesystem::path kernel_file_path(const std::filesystem::path& directory,
                                       const std::string& case_name);

/// Writes the kernel's example as a kernel file. Throws OutputError if it cannot.
void write_kernel_file(const JudgedKernel& judged, const std::filesystem::path& path,
                       const DiagnoseRequest& request, const std::stop_token& stop);

/// For a fault of the driver: reduces the example's source, and writes a reproducer that has been
/// seen to fail. Only the group's `reproducer` and `cured_by_opt_disable` are set.
FailureGroup reproduce(const JudgedKernel& judged, const DescribedDevice& device,
                       const DiagnoseRequest& request, const std::stop_token& stop);

}  // namespace clproof::kernels

#pragma once

#include <nlohmann/json.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace clproof {

/// Runs the command that came with this library on a kernel file, and gives its report. It leaves
/// files beside that one. If the command refuses, this throws the matching error.
nlohmann::json run_on_kernel_file(const std::string& command, const std::filesystem::path& file,
                                  const std::vector<std::string>& flags);

}  // namespace clproof

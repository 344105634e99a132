#pragma once

#include "checks/case.hpp"

#include <filesystem>
#include <string>

namespace clproof {

/// Writes reproduce.c, which needs only OpenCL, and a copy of its kernel, into a folder named for
/// the case under `directory`. Gives that folder.
std::filesystem::path write_reproducer(const std::filesystem::path& directory,
                                       const CaseResult& result, const Experiment& experiment,
                                       const DeviceInfo& device, const std::string& flags);

}  // namespace clproof

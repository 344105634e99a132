#pragma once

#include "checks/grouping.hpp"

#include <span>
#include <string>

namespace clproof {

/// A test suite for each device. Wrong and flaky results are failures, expected ones are skipped,
/// and all else that went wrong is an error, an interruption too.
std::string junit_xml(std::span<const DeviceResults> devices, bool interrupted);

}  // namespace clproof

#pragma once

#include "checks/case.hpp"
#include "checks/expectations.hpp"

#include <span>
#include <string>
#include <vector>

namespace clproof {

struct DeviceResults {
  Device device;
  std::vector<CaseResult> cases;
};

/// A test suite for each device. Crashes and timeouts are errors; known failures are skipped.
std::string junit_xml(std::span<const DeviceResults> devices, const Expectations& expectations);

}  // namespace clproof

#pragma once

#include "plan/plan.hpp"

#include <string>

namespace clproof {

/// A C99 program that needs only OpenCL, and does what the executor does with a plan on a device.
/// It prints `heading` first, and exits 0 only if every output is right.
std::string c_program(const TestPlan& plan, const Device& device, const std::string& heading);

}  // namespace clproof

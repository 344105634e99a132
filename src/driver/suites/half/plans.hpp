#pragma once

#include "driver/suites/half/inputs.hpp"
#include "driver/suites/half/source.hpp"
#include "harness/check/test_context.hpp"

#include <cstddef>
#include <vector>

namespace clproof::driver::half {

/// The work-group size of a case's launches, if its kernel allows it.
std::size_t group_size_for(const Case& test, const DeviceInfo& device);

/// All of a case's plans, each one launch. Together they bring each input to each lane.
std::vector<TestPlan> plans_of(const Case& test, const BatchSource& source, const Stream& stream,
                               const DeviceInfo& device, std::size_t group_size);

/// A launch of a batch's kernel that does nothing.
TestPlan idle_plan(const Case& test, const BatchSource& source, std::size_t group_size);

/// Stores every float with a case's function.
PlanResult sweep(const Case& test, TestContext& context);

}  // namespace clproof::driver::half

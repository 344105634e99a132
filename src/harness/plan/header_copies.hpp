#pragma once

#include "harness/plan/printer.hpp"

namespace clproof {

/// Adds copies of a plan's headers to `files`, and gives a plan that includes those when it is
/// built in their folder. If copies could not stand in for the headers, it changes nothing.
TestPlan with_header_copies(const TestPlan& plan, ReproducerFiles& files);

}  // namespace clproof

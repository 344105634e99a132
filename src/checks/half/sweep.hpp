#pragma once

#include "checks/case.hpp"
#include "checks/half/inputs.hpp"

namespace clproof::half {

/// Builds the kernel that stores every float with one function.
Program build_sweep(const Case& test, const Bench& bench);

CaseResult run_sweep(const Case& test, const Program& program, const Bench& bench);

Experiment reproduce_sweep(const Case& test, const Clue& clue, const Device& device);

/// That element `index` of the buffer that is `argument` has these bits, or is any NaN if they are.
Experiment::Requirement requirement_for(std::size_t argument, std::size_t index, std::uint64_t bits,
                                        Element element);

}  // namespace clproof::half

#pragma once

#include "harness/check/case.hpp"
#include "harness/workers/fault.hpp"

namespace clproof {

/// What it means for a case that its worker gave no result. Throws InputError if the user is the
/// cause.
CaseResult result_of(const Fault& fault);

}  // namespace clproof

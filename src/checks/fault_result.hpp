#pragma once

#include "checks/case.hpp"
#include "isolation/fault.hpp"

namespace clproof {

/// What it means for a case that its worker gave no result. Throws InputError if the user is the
/// cause.
CaseResult result_of(const Fault& fault);

}  // namespace clproof

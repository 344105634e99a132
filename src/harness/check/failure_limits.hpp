#pragma once

#include "harness/plan/failure_profile.hpp"

#include <string>
#include <vector>

// An expectation's limits are a profile too: the values that each aspect may take. Its words are
// globs, and an aspect that it leaves out may take any value.

namespace clproof {

/// Whether the limits allow all of an aspect's values.
bool allows(Aspect aspect, const ValueSet& limit, const ValueSet& values);

/// A phrase for each limit that a failure exceeds, or has no value for.
std::vector<std::string> excesses_over(const FailureProfile& limits, const FailureProfile& failure);

/// Limits for a failure, wide enough that the same fault stays within them under another seed.
FailureProfile limits_for(const FailureProfile& failure);

/// Limits for a failure under the same seed, where only the wrong results themselves may differ.
FailureProfile tight_limits_for(const FailureProfile& failure);

/// A glob that matches someone else's text, and cannot end a heading or a value or start a comment.
std::string literal_glob(std::string_view text);

/// Such as "x=-inf,inf" or "ulp<=2".
std::string limit_text(Aspect aspect, const ValueSet& values);

}  // namespace clproof

#pragma once

#include "harness/measure/verdict.hpp"
#include "options/pricing/jobs.hpp"

namespace clproof::options {

/// Runs a pricing program on a small, hard book, and holds every result to its bound.
Verdict test_pricing(const Program& program, Pricer::Job job, const PricingTuning& tuning);

}  // namespace clproof::options

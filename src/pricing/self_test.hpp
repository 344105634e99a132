#pragma once

#include "measure/verdict.hpp"
#include "pricing/kernel_source.hpp"

namespace clproof {

/// Runs a pricing program on a small, hard book, and holds every result to its bound.
Verdict test_pricing(const Program& program, Pricer::Job job, const PricingTuning& tuning);

}  // namespace clproof

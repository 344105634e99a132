#pragma once

#include "harness/check/suite.hpp"

#include <span>

namespace clproof {

/// All that `clproof check` runs.
std::span<const SuiteEntry> all_suites();

std::unique_ptr<Suite> make_api_suite();
std::unique_ptr<Suite> make_image_suite();
std::unique_ptr<Suite> make_generated_suite();
std::unique_ptr<Suite> make_half_suite();
std::unique_ptr<Suite> make_program_suite();
std::unique_ptr<Suite> make_workload_suite();

}  // namespace clproof

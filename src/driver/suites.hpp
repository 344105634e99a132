#pragma once

#include "harness/check/suite.hpp"

#include <memory>

// The suites that are not tables of built-ins. builtins/call.hpp has those.

namespace clproof::driver {

std::unique_ptr<Suite> make_api_suite();
std::unique_ptr<Suite> make_generated_suite();
std::unique_ptr<Suite> make_half_suite();
std::unique_ptr<Suite> make_image_suite();
std::unique_ptr<Suite> make_program_suite();

}  // namespace clproof::driver

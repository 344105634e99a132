#pragma once

#include "harness/check/suite.hpp"

namespace clproof::driver {

std::unique_ptr<Suite> make_api_suite();
std::unique_ptr<Suite> make_image_suite();
std::unique_ptr<Suite> make_generated_suite();
std::unique_ptr<Suite> make_half_suite();
std::unique_ptr<Suite> make_program_suite();

}  // namespace clproof::driver

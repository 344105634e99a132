#pragma once

#include "harness/check/suite.hpp"

#include <memory>

// The suites for OpenCL C's built-in functions and operators. Each is a table in tables/.

namespace clproof::driver::builtins {

std::unique_ptr<Suite> make_math_suite();
std::unique_ptr<Suite> make_convert_suite();
std::unique_ptr<Suite> make_integer_suite();
std::unique_ptr<Suite> make_common_suite();
std::unique_ptr<Suite> make_geometric_suite();
std::unique_ptr<Suite> make_relational_suite();
std::unique_ptr<Suite> make_vector_suite();
std::unique_ptr<Suite> make_operator_suite();
std::unique_ptr<Suite> make_atomic_suite();
std::unique_ptr<Suite> make_collective_suite();

}  // namespace clproof::driver::builtins

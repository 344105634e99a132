#pragma once

#include "driver/suites/api/script.hpp"
#include "harness/check/suite.hpp"

#include <functional>

namespace clproof::driver::api {

using Rows = std::vector<TableSuite::Row>;
using WriteScript = std::function<void(Script&)>;

/// The case "api/" + `name`, which runs a script for each of `scripts`. Cases with
/// one source share its build.
TableSuite::Row script_case(const std::string& name, const std::string& source,
                            const std::vector<WriteScript>& scripts,
                            const Requirements& requirements = {});

void add_transfer_cases(Rows& rows);
void add_argument_cases(Rows& rows);
void add_launch_cases(Rows& rows);
void add_event_cases(Rows& rows);
void add_failure_cases(Rows& rows);
void add_image_cases(Rows& rows);
void add_fill_colour_cases(Rows& rows);
void add_linking_cases(Rows& rows);
void add_error_cases(Rows& rows);

}  // namespace clproof::driver::api

#include "core/runtime/program_file.hpp"
#include "driver/catalogue.hpp"
#include "driver/suites/api/cases.hpp"

#include <set>

namespace clproof::driver {

TableSuite::Row api::script_case(const std::string& name, const std::string& source,
                                 const std::vector<WriteScript>& scripts,
                                 const Requirements& requirements) {
  CaseInfo info{.name = "api/" + name,
                .batch = "api " + digest(source),
                .pool = "api",
                .requirements = requirements,
                .cost = source.empty() ? 1.0 : 3.0};
  return {info, [source, scripts](TestContext& context) {
            return context.execute_all(transformed(scripts, [&](const WriteScript& write) {
              Script script(context, source);
              write(script);
              return script.plan;
            }));
          }};
}

std::unique_ptr<Suite> make_api_suite() {
  api::Rows rows;
  for (const auto add : {api::add_transfer_cases, api::add_argument_cases, api::add_launch_cases,
                         api::add_event_cases, api::add_failure_cases, api::add_image_cases,
                         api::add_fill_colour_cases, api::add_linking_cases, api::add_error_cases})
    add(rows);
  // --quick has the first case of each function.
  std::set<std::string> functions;
  for (TableSuite::Row& row : rows)
    row.info.quick = functions.insert(function_of(row.info.name)).second;
  return std::make_unique<TableSuite>(rows);
}

}  // namespace clproof::driver

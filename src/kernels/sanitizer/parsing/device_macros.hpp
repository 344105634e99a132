#pragma once

#include "core/runtime/compiler_options.hpp"
#include "harness/check/test_context.hpp"

#include <map>
#include <set>
#include <string>

// A source must be preprocessed as its driver would do it, and only the driver knows its macros.

namespace clproof::kernels::sanitizer {

/// The names that a source or its headers may test, and that the options do not define.
std::set<std::string> macros_tested_by(const std::string& source,
                                       const std::vector<std::filesystem::path>& headers,
                                       const CompilerOptions& options);

/// Those of the names that the driver defines, with their texts. It costs a build.
std::map<std::string, std::string> device_macros(const std::set<std::string>& names,
                                                 const std::string& options, TestContext& context);

}  // namespace clproof::kernels::sanitizer

#pragma once

#include <string>
#include <string_view>

namespace clproof {

bool is_pocl(std::string_view platform_version);

/// Why PoCL could not compile in its cache folder, which this names; or nothing. PoCL itself then
/// offers no device, fails a build with no cause in its log, or lets LLVM end the process.
std::string pocl_cache_problem();

}  // namespace clproof

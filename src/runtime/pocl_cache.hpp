#pragma once

#include <string>

namespace clproof {

/// Why PoCL could not compile in its cache folder, which this names; or nothing. PoCL itself then
/// offers no device, fails a build with an empty log, or lets LLVM end the process.
std::string pocl_cache_problem();

}  // namespace clproof

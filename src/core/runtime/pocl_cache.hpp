#pragma once

#include <string>
#include <string_view>

namespace clproof {

bool is_pocl(std::string_view platform_version);

/// A message if PoCL's cache folder is read-only or full, or else nothing. PoCL itself gives no
/// cause: it offers no device, fails a build with an empty log, or lets LLVM end the process.
std::string pocl_cache_problem();

}  // namespace clproof

#include "core/runtime/pocl_cache.hpp"

#include "core/base/environment.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

namespace clproof {
namespace {

// One program takes about a quarter of this while it is built.
constexpr std::uintmax_t min_free_bytes = 8U << 20U;

std::filesystem::path pocl_cache_folder() {
  for (const auto& [variable, below] :
       {std::pair("POCL_CACHE_DIR", ""), std::pair("XDG_CACHE_HOME", "/pocl/kcache"),
        std::pair("HOME", "/.cache/pocl/kcache")}) {
    if (const std::string value = environment(variable); !value.empty()) return value + below;
  }
  return "/tmp/pocl/kcache";
}

}  // namespace

bool is_pocl(std::string_view platform_version) {
  return lower_case(platform_version).find("pocl") != std::string::npos;
}

std::string pocl_cache_problem() {
  std::error_code ignored;
  const std::filesystem::path folder = std::filesystem::absolute(pocl_cache_folder(), ignored);
  std::filesystem::path existing = folder;
  while (existing.has_relative_path() && !exists(existing, ignored))
    existing = existing.parent_path();
  const bool writable = access((existing / ".").c_str(), W_OK) == 0;
  const int error = writable ? ENOSPC : errno;
  if (writable && space(existing, ignored).available >= min_free_bytes) return "";
  return fmt::format("PoCL cannot write its cache folder {}: {}; set POCL_CACHE_DIR",
                     printable(folder.string()), std::generic_category().message(error));
}

}  // namespace clproof

#include "core/runtime/pocl_cache.hpp"

#include "core/base/environment.hpp"
#include "core/base/text.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

namespace clproof {
namespace {

// One program takes about a quarter of this while it is built.
constexpr rlim_t room_for_builds = rlim_t{8} << 20U;

std::filesystem::path pocl_cache_folder() {
  for (const auto& [variable, below] :
       {std::pair("POCL_CACHE_DIR", ""), std::pair("XDG_CACHE_HOME", "/pocl/kcache"),
        std::pair("HOME", "/.cache/pocl/kcache")}) {
    if (const std::string value = environment(variable); !value.empty()) return value + below;
  }
  return "/tmp/pocl/kcache";
}

// Only writing finds a quota that is spent.
int error_of_writing_in(const std::filesystem::path& folder) {
  std::string name = folder / ".clproof-XXXXXX";
  const int file = mkostemp(name.data(), O_CLOEXEC);
  if (file < 0) return errno;
  unlink(name.c_str());
  rlimit largest{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_FSIZE, &largest);  // Passing it would raise a signal.
  const auto size = static_cast<off_t>(std::min(largest.rlim_cur, room_for_builds));
  // Where the file system cannot reserve room, one byte must do.
  bool written =
      fallocate(file, 0, 0, size) == 0 || (errno == EOPNOTSUPP && write(file, "", 1) == 1);
  written &= close(file) == 0;
  return written ? 0 : errno;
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
  const int error = error_of_writing_in(existing);
  if (error == 0) return "";
  return fmt::format("PoCL cannot write its cache folder {}: {}; set POCL_CACHE_DIR",
                     printable(folder.string()), std::generic_category().message(error));
}

}  // namespace clproof

#include "base/memory_limit.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>

namespace clproof {

std::optional<std::size_t> address_space_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return std::nullopt;
  return limit.rlim_cur;
}

bool is_at_memory_limit() {
  // About what it takes to load a driver's compiler, which is given back if that fails.
  constexpr std::size_t margin = std::size_t{256} << 20U;
  if (!address_space_limit()) return false;
  void* room = mmap(nullptr, margin, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (room == MAP_FAILED) return true;
  munmap(room, margin);
  return false;
}

std::optional<std::string> blame_on_memory_limit(const std::exception& error) {
  if (!is_at_memory_limit()) return std::nullopt;
  return fmt::format("{} ({})", memory_limit_message, error.what());
}

}  // namespace clproof

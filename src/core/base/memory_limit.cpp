#include "core/base/memory_limit.hpp"

#include <clproof/error.hpp>

#include <sys/mman.h>
#include <sys/resource.h>

namespace clproof {

std::optional<std::size_t> address_space_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return std::nullopt;
  return limit.rlim_cur;
}

void require_address_space(std::size_t bytes) {
  if (!address_space_limit()) return;
  constexpr std::size_t compiler_bytes = std::size_t{256} << 20U;
  bytes += compiler_bytes;
  void* room = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (room == MAP_FAILED) throw InputError(memory_limit_message);
  munmap(room, bytes);
}

}  // namespace clproof

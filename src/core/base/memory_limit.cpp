#include "core/base/memory_limit.hpp"

#include <clproof/error.hpp>
#include <clproof/opencl.hpp>

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>

namespace clproof {
namespace {

bool has_room_for(std::size_t bytes) {
  if (!address_space_limit()) return true;
  void* room = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (room == MAP_FAILED) return false;
  munmap(room, bytes);
  return true;
}

}  // namespace

std::optional<std::size_t> address_space_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return std::nullopt;
  return limit.rlim_cur;
}

bool is_at_memory_limit() {
  // About what it takes to load a driver's compiler, which is given back if that fails.
  constexpr std::size_t margin = std::size_t{256} << 20U;
  return !has_room_for(margin);
}

void require_address_space(std::size_t bytes) {
  // For the driver's own records and alignment.
  constexpr std::size_t margin = std::size_t{16} << 20U;
  if (!has_room_for(bytes + margin)) throw InputError(std::string(memory_limit_message));
}

std::optional<std::string> blame_on_memory_limit(const std::exception& error) {
  // One large buffer can be refused far from the limit.
  const auto* call = dynamic_cast<const OpenClError*>(&error);
  const bool refused = call != nullptr && call->code() == CL_OUT_OF_HOST_MEMORY;
  if (!(refused && address_space_limit()) && !is_at_memory_limit()) return std::nullopt;
  return fmt::format("{} ({})", memory_limit_message, error.what());
}

}  // namespace clproof

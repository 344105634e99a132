#include "soak/loads.hpp"

#include "core/base/patterns.hpp"

#include <algorithm>
#include <bit>

namespace clproof::soak {

std::vector<LoadInfo> select_loads(const std::vector<std::string>& patterns) {
  // Memory is last, because it may take all that is left.
  std::vector<LoadInfo> loads{
      {"fp32", "FLOP", {.round_to_nearest = true}, make_fp32_load},
      {"fp64", "FLOP", {.fp64 = true}, make_fp64_load},
      {"integer", "operations", {}, make_integer_load},
      {"local-memory", "B", {}, make_local_load},
      {"memory", "B", {.int64 = true}, make_memory_load},
  };
  const std::set<std::string> wanted = matching(
      patterns, names_of(loads), "load", "they are fp32, fp64, integer, local-memory and memory");
  std::erase_if(loads, [&](const LoadInfo& load) { return !wanted.contains(load.name); });
  return loads;
}

std::size_t group_size_up_to(std::size_t limit, const DeviceInfo& device) {
  return std::bit_floor(
      std::min({limit, device.max_work_group_size, device.max_work_item_sizes.at(0)}));
}

std::uint64_t default_memory_bytes(const DeviceInfo& device) {
  constexpr std::uint64_t gibibyte = 1U << 30U;
  const std::uint64_t all = device.global_memory_bytes;
  if (device.type == DeviceType::cpu || device.shares_host_memory)
    return std::min(all / 8, gibibyte / 2);
  // The driver needs some, and so may a display.
  return all - std::min(std::max(all / 20, gibibyte), all / 2);
}

}  // namespace clproof::soak

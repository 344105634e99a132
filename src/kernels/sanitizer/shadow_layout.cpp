#include "kernels/sanitizer/shadow_layout.hpp"

#include "core/base/integers.hpp"
#include "kernels/sanitizer/parsing/clang.hpp"

#include <fmt/format.h>

#include <numeric>
#include <utility>

namespace clproof::kernels::sanitizer {
namespace {

std::size_t product_of(const Extent& extent) {
  return std::accumulate(extent.begin(), extent.end(), std::size_t{1}, std::multiplies<>());
}

std::size_t shadow_budget(const TestPlan& plan, const DeviceInfo& device) {
  // Small launches are not worth splitting.
  constexpr std::size_t min_bytes = 16 << 20;
  constexpr std::size_t bytes_per_byte = 3;
  const std::size_t used = plan.buffer_bytes();
  const std::size_t spare = std::max<std::size_t>(device.global_memory_bytes, used) - used;
  return std::max(
      std::min<std::size_t>({bytes_per_byte * used, spare / 2, device.max_buffer_bytes}),
      min_bytes);
}

clp_argument describe(const Argument& given, const TestPlan& plan) {
  if (given.kind == Argument::Kind::local_memory) return {.bytes = given.number};
  if (given.kind != Argument::Kind::buffer) return {};
  const PlanBuffer& buffer = plan.buffers.at(given.number);
  clp_argument argument{.bytes = given.part_bytes == 0 ? buffer.bytes() : given.part_bytes};
  if (!buffer.initial.empty() && !buffer.starts_undefined) argument.flags |= clp_starts_defined;
  if (buffer.use == PlanBuffer::Use::scratch) argument.flags |= clp_is_scratch;
  return argument;
}

}  // namespace

ShadowLayout::ShadowLayout(const Instrumented& kernel, const TestPlan& plan, const Range& range,
                           const DeviceInfo& device)
    : all_cells(kernel.global_cells),
      all_groups(product_of(range.global) / product_of(range.local)) {
  const std::size_t items = product_of(range.global);
  if (items >= UINT32_MAX) throw Obstacle("it has 2^32 work-items or more");
  if (!range.local.empty() && all_groups > 1U << (clp_owner_bits - 1))
    throw Obstacle("it has over 2^25 work-groups");

  std::size_t local_cells = kernel.local_cells;
  std::size_t local_bytes = kernel.local_bytes;
  // Arguments that share a buffer have one grain, and share its cells.
  std::map<std::size_t, std::size_t> first_cells;
  for (const PointerArgument& pointer : kernel.arguments) {
    const Argument& given = plan.launches.at(0).arguments.at(pointer.index);
    clp_argument& argument = arguments.emplace_back(describe(given, plan));
    if (pointer.space == clp_local) local_bytes += argument.bytes;
    if (pointer.grain == 0) continue;
    if (given.kind != Argument::Kind::buffer) {
      std::size_t& cells = pointer.space == clp_local ? local_cells : all_cells;
      argument.first_cell = std::exchange(cells, cells + divide_up(argument.bytes, pointer.grain));
      continue;
    }
    const auto [first, is_new] = first_cells.try_emplace(given.number, all_cells);
    if (is_new) all_cells += divide_up(plan.buffers[given.number].bytes(), pointer.grain);
    argument.first_cell = first->second + given.part_origin / pointer.grain;
  }
  if (local_bytes > device.local_memory_bytes)
    throw Obstacle(
        fmt::format("it leaves too little local memory for the checks, which need {} bytes more",
                    local_bytes - device.local_memory_bytes));

  // A cell has a word for each level at which accesses can be ordered, and one for its value.
  const bool by_group = kernel.orders_global_memory || items > 1U << clp_owner_bits;
  const std::size_t levels_in_group = kernel.has_sub_group_barriers ? 2 : 1;
  const std::size_t value_words = kernel.reports ? 1 : 0;
  const std::size_t words_per_local_cell = levels_in_group + value_words;
  words_per_cell = 1 + (by_group ? levels_in_group : 0) + value_words;
  local_words = local_cells * words_per_local_cell;

  // Drivers pad each argument in local memory.
  const std::size_t padding = 128 * (arguments.size() + 1);
  const bool in_parts = local_words != 0 && local_bytes + local_words * sizeof(cl_uint) + padding >
                                                device.local_memory_bytes;
  const std::size_t budget_words =
      shadow_budget(plan, device) / sizeof(cl_uint) / (in_parts ? 2 : 1);
  cells_at_once = std::clamp<std::size_t>(all_cells, 1, budget_words / words_per_cell);
  if (in_parts) groups_at_once = std::clamp<std::size_t>(budget_words / local_words, 1, all_groups);

  macros = fmt::format(
      "#define CLP_IN_PARTS {:d}\n#define CLP_BY_GROUP {:d}\n#define CLP_LOCAL_WORDS {}\n"
      "#define CLP_GLOBAL_WORDS {}\n#define CLP_ON_CPU {:d}\n",
      in_parts, by_group, words_per_local_cell, words_per_cell, device.type == DeviceType::cpu);
  if (range.local.empty()) return;
  Extent group = range.local;
  group.resize(3, 1);
  macros += fmt::format("#define CLP_LOCAL_SIZE {}\n", fmt::join(group, ", "));
}

}  // namespace clproof::kernels::sanitizer

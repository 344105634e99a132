#include "core/base/text.hpp"
#include "driver/builtins/call.hpp"

#include <fmt/core.h>

namespace clproof::driver::builtins {
namespace {

constexpr std::size_t contending_items = 16384;
constexpr std::size_t global_cells = 4;
constexpr std::size_t update_rounds = 32;
constexpr std::size_t contending_group = 128;

// Each update takes one value out of a cell and puts another in. If none is lost, and each returns
// the value that it replaced, then the hashes of the values put in and taken out cancel, in any
// order, but for the first and the last. Each work-item adds up its own, and counts its updates.
constexpr std::string_view atomic_source = R"(uint $k_hash($U value) {
  const uint mixed = (uint)value * 0x9e3779b1U + (uint)(value >> 16 >> 16) * 0x85ebca6bU;
  return (mixed ^ mixed >> 15) * 0xc2b2ae35U;
}
kernel void $k(volatile global $T* cells, global uint* parts) {
  const size_t i = get_global_id(0);
  $OPEN
  $U state = i, put = 0;
  uint part = 0;
  for (int turn = 0; turn < $ROUNDS; ++turn) {
    state = state * $MULTIPLIER + 1;
    const $T value = $VALUE;
    $T old;
    $UPDATE
    part += $k_hash(put) - $k_hash(as_$U(old)) + 1;
  }
  parts[i] = part;$CLOSE
}
kernel void $k_settle(global const $T* first, global const $T* last, global const uint* parts, uint sharers, global uint* updates) {
  const size_t cell = get_global_id(0);
  uint sum = $k_hash(as_$U(first[cell])) - $k_hash(as_$U(last[cell]));
  for (size_t k = 0; k < sharers; ++k) sum += parts[$PART];
  updates[cell] = sum;
}
)";

struct AtomicRow {
  std::string_view operation;
  /// The arguments after the pointer.
  std::string_view arguments;
  /// The value that it leaves, from `old`. `put` is the last one that this work-item left.
  std::string_view result;
  /// Whether repeating it soon changes nothing, so that exchanges must refresh the cell. These are
  /// also the ones in the extended atomics, with xor.
  bool converges = false;
};
constexpr auto atomic_rows = std::to_array<AtomicRow>({
    {"add", ", value", "old + value"},
    {"sub", ", value", "old - value"},
    {"xchg", ", value", "value"},
    {"inc", "", "old + 1"},
    {"dec", "", "old - 1"},
    {"cmpxchg", ", ($T)put, value", "old == ($T)put ? value : old", true},
    {"min", ", value", "old < value ? old : value", true},
    {"max", ", value", "old > value ? old : value", true},
    {"and", ", value", "old & value", true},
    {"or", ", value", "old | value", true},
    {"xor", ", value", "old ^ value"},
});

// The extension that gives a function with the prefix `atom_`.
std::string_view extension_for(const AtomicRow& row, ScalarType type, bool local) {
  const bool extended = row.operation == "xor" || (row.converges && row.operation != "cmpxchg");
  if (size_of(type) == 8)
    return extended ? "cl_khr_int64_extended_atomics" : "cl_khr_int64_base_atomics";
  if (local)
    return extended ? "cl_khr_local_int32_extended_atomics" : "cl_khr_local_int32_base_atomics";
  return extended ? "cl_khr_global_int32_extended_atomics" : "cl_khr_global_int32_base_atomics";
}

std::string atomic_kernels(const AtomicRow& row, std::string_view prefix, ScalarType type,
                           bool local) {
  std::string update = fmt::format("old = {}{}(cell{}); put = as_$U(($T)({}));", prefix,
                                   row.operation, row.arguments, row.result);
  if (row.converges) {
    // A 64-bit exchange is in another extension, which every device with the extended one has.
    update = fmt::format(
        "if (turn % 2 == 0) {{ old = {}xchg(cell, value); put = as_$U(value); }}\n    else {{ {} "
        "}}",
        prefix, update);
  }
  // A signed sum must not overflow, and a float must be neither a NaN nor subnormal.
  const bool small = is_float(type) || (is_signed_integer(type) &&
                                        (row.operation == "add" || row.operation == "sub"));
  const std::string_view barrier = "barrier(CLK_LOCAL_MEM_FENCE);";
  const std::string_view if_first_item = "if (get_local_id(0) == 0)";
  std::string source(atomic_source);
  replace_all(source, "$OPEN",
              local ? fmt::format("local $T shared;\n  volatile local $T* cell = &shared;\n  {} "
                                  "*cell = cells[get_group_id(0)];\n  {}",
                                  if_first_item, barrier)
                    : fmt::format("volatile global $T* cell = cells + i % {};", global_cells));
  replace_all(
      source, "$CLOSE",
      local ? fmt::format("\n  {}\n  {} cells[get_group_id(0)] = *cell;", barrier, if_first_item)
            : "");
  replace_all(source, "$PART",
              local ? "cell * sharers + k" : fmt::format("k * {} + cell", global_cells));
  replace_all(source, "$UPDATE", update);
  replace_all(source, "$VALUE", small ? "($T)(state >> 20 & 1023) - 512" : "as_$T(state)");
  replace_all(source, "$MULTIPLIER", size_of(type) == 8 ? "6364136223846793005UL" : "747796405U");
  replace_all(source, "$ROUNDS", std::to_string(update_rounds));
  replace_all(source, "$T", name_of(type));
  replace_all(source, "$U", name_of(unsigned_type(type)));
  return source;
}

PlanResult contend(TestContext& context, TestPlan plan, const std::string& kernel, ScalarType type,
                   bool local) {
  const Range range =
      context.kernel(plan, kernel).exact_range({contending_items}, contending_group);
  const std::size_t cells = local ? contending_items / range.local[0] : global_cells;
  const auto sharers = static_cast<cl_uint>(contending_items / cells);
  // 64-bit cells start on both sides of a carry out of the low word.
  const Array start = make_array(type, cells, [&](std::size_t cell) {
    return bits_of((size_of(type) == 8 ? 0x1p32L : 0) + (cell % 2 == 0 ? 100 : -100), type);
  });
  const Argument first = plan.add(PlanBuffer::input("first", start));
  const Argument shared = plan.add(PlanBuffer::input("cells", start));
  const Argument parts =
      plan.add(PlanBuffer::input("parts", std::vector<cl_uint>(contending_items)));
  const Argument updates = plan.add(
      PlanBuffer::output("updates", {std::vector<cl_uint>(cells, sharers * update_rounds)}));
  plan.launches = {
      {kernel, range, {shared, parts}},
      {kernel + "_settle", {{cells}, {1}}, {first, shared, parts, Argument::of(sharers), updates}}};
  plan.note = "so an update of that cell was lost, or it stored or returned a wrong value";
  return context.execute(plan);
}

KernelCase atomic_case(const AtomicRow& row, std::string_view prefix, ScalarType type, bool local) {
  const std::string function = fmt::format("{}{}", prefix, row.operation);
  KernelCase test{.source = atomic_kernels(row, prefix, type, local)};
  test.info = {
      .name = fmt::format("atomic/{}/{}/{}", function, name_of(type), local ? "local" : "global"),
      .cost = 25,
      .family = fmt::format("atomic/{}", row.operation),
      .traits = {static_cast<int>(type), static_cast<int>(local), static_cast<int>(prefix.size())}};
  test.info.quick = test.info.name == "atomic/atomic_add/uint/global" ||
                    test.info.name == "atomic/atom_max/long/local";
  require_type(test.info.requirements, type);
  if (prefix == "atom_") test.info.requirements.extensions = extension_for(row, type, local);
  if (prefix == "atom_" && row.converges) {
    const std::string_view base = extension_for(atomic_rows[0], type, local);
    test.source.insert(0, enable_extension(base));
  }
  test.run = [=](TestContext& context, const TestPlan& program, const std::string& kernel) {
    return contend(context, program, kernel, type, local);
  };
  return test;
}

}  // namespace

void add_atomic_cases(Cases& cases) {
  using enum ScalarType;
  for (const AtomicRow& row : atomic_rows) {
    for (const bool local : {false, true}) {
      for (const ScalarType type : {int32, uint32, float32}) {
        if (!is_float(type) || row.operation == "xchg")
          cases.kernels.push_back(atomic_case(row, "atomic_", type, local));
      }
      for (const ScalarType type : {int32, uint32, int64, uint64})
        cases.kernels.push_back(atomic_case(row, "atom_", type, local));
    }
  }
}

}  // namespace clproof::driver::builtins

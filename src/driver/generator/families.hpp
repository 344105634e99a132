#pragma once

#include "driver/generator/policy.hpp"
#include "driver/random.hpp"

namespace clproof::driver::generator {

/// What a kernel is made of.
struct Mix {
  /// About how many statements it has, and how deeply its expressions nest.
  int statements = 0;
  int depth = 1;

  // Percentages of its types, and of its operations.
  int other_integers = 0;
  int vectors = 0;
  int aggregates = 0;
  int built_ins = 0;
  int calls = 0;

  // Weights of its statements, beside the policy's for an assignment.
  int branches = 0;
  int loops = 0;
  int switches = 0;
  int jumps = 0;
  int procedures = 0;
  int pointers = 0;
  int exchanges = 0;
  int atomics = 0;

  // The first families have none of these, and must draw no random number for them.
  /// A percentage of its types.
  int floats = 0;
  /// Percentages of its functions, and of the leaves of its expressions.
  int noinline = 0;
  int pointer_tables = 0;
  /// A percentage of its types. They have up to four lanes, so calls pass them in registers.
  int short_vectors = 0;
  /// A percentage of its structs.
  int packed = 0;
  /// Weights: of values that are carried across a barrier, of exits that are never taken, and of
  /// sub-group functions.
  int carries = 0;
  int exits = 0;
  int sub_groups = 0;

  /// The fewest work-items in a group's first dimension. A CPU driver vectorises only wide groups.
  std::size_t min_group_width = 1;
  /// A type that it has beside float.
  ScalarType other_float = ScalarType::float32;

  /// Whether a group's work-items do things together.
  bool cooperates() const { return exchanges + carries + sub_groups > 0; }
};

struct Family {
  /// One kernel's mix. Each feature but the family's subject may be left out or doubled (swarm
  /// testing), because one feature often hides another's fault.
  Mix vary(Random& random) const {
    Mix varied = mix;
    for (int Mix::*const share :
         {&Mix::other_integers, &Mix::vectors, &Mix::aggregates, &Mix::built_ins, &Mix::calls,
          &Mix::branches, &Mix::loops, &Mix::switches, &Mix::jumps, &Mix::procedures,
          &Mix::pointers, &Mix::exchanges, &Mix::atomics}) {
      if (share != subject) varied.*share *= random.pick(policy::mix_factors);
    }
    for (int Mix::*const share :
         {&Mix::floats, &Mix::noinline, &Mix::pointer_tables, &Mix::carries, &Mix::exits}) {
      if (share != subject && mix.*share > 0) varied.*share *= random.pick(policy::mix_factors);
    }
    return varied;
  }

  std::string_view name;
  int Mix::*subject;
  Mix mix;
  /// How many of its kernels a default run has.
  std::size_t kernels;
};

// A name must always mean the same kernel. So no row changes, and a new kind of code needs a new
// family.
// clang-format off
inline constexpr auto families = std::to_array<Family>({
    {"expressions", &Mix::other_integers,
     {.statements = 12, .depth = 4, .other_integers = 80, .built_ins = 25, .branches = 1,
      .loops = 1}, 16},
    {"vectors", &Mix::vectors,
     {.statements = 10, .depth = 3, .other_integers = 50, .vectors = 80, .built_ins = 20,
      .branches = 1, .loops = 1}, 16},
    {"control", &Mix::loops,
     {.statements = 26, .depth = 2, .other_integers = 15, .branches = 6, .loops = 7,
      .switches = 3, .jumps = 6}, 20},
    {"structs", &Mix::aggregates,
     {.statements = 16, .depth = 1, .other_integers = 30, .vectors = 10, .aggregates = 70,
      .calls = 30, .branches = 2, .loops = 8, .procedures = 2}, 64},
    {"pointers", &Mix::pointers,
     {.statements = 18, .depth = 1, .other_integers = 20, .vectors = 10, .aggregates = 25,
      .calls = 10, .branches = 2, .loops = 3, .procedures = 2, .pointers = 6}, 16},
    {"calls", &Mix::procedures,
     {.statements = 20, .depth = 2, .other_integers = 30, .vectors = 15, .aggregates = 15,
      .calls = 15, .branches = 3, .loops = 2, .switches = 1, .jumps = 3, .procedures = 6,
      .pointers = 1}, 16},
    {"barriers", &Mix::exchanges,
     {.statements = 14, .depth = 1, .other_integers = 10, .vectors = 5, .aggregates = 5,
      .branches = 10, .loops = 6, .switches = 1, .jumps = 2, .procedures = 1, .exchanges = 16},
     64},
    {"atomics", &Mix::atomics,
     {.statements = 16, .depth = 2, .other_integers = 10, .branches = 4, .loops = 3, .jumps = 2,
      .exchanges = 3, .atomics = 10}, 12},
    {"floats", &Mix::floats,
     {.statements = 8, .depth = 2, .vectors = 15, .aggregates = 10, .built_ins = 30, .calls = 4,
      .branches = 2, .loops = 3, .exchanges = 4, .floats = 85, .noinline = 30, .carries = 16}, 48},
    {"doubles", &Mix::floats,
     {.statements = 10, .depth = 2, .other_integers = 20, .vectors = 20, .aggregates = 15,
      .built_ins = 30, .calls = 10, .branches = 2, .loops = 4, .procedures = 1, .exchanges = 4,
      .floats = 80, .noinline = 30, .carries = 8, .other_float = ScalarType::float64}, 16},
    {"halves", &Mix::floats,
     {.statements = 10, .depth = 2, .other_integers = 20, .vectors = 30, .aggregates = 15,
      .built_ins = 30, .calls = 10, .branches = 2, .loops = 3, .procedures = 1, .exchanges = 4,
      .floats = 80, .noinline = 30, .carries = 8, .other_float = ScalarType::half}, 16},
    {"exits", &Mix::exits,
     {.statements = 10, .depth = 1, .branches = 8, .loops = 2, .exchanges = 8, .floats = 10,
      .carries = 6, .exits = 16}, 32},
    {"noinline", &Mix::noinline,
     {.statements = 5, .depth = 1, .other_integers = 15, .vectors = 10, .aggregates = 10,
      .calls = 60, .branches = 2, .loops = 1, .procedures = 10, .pointers = 1, .floats = 15,
      .noinline = 90, .short_vectors = 70, .min_group_width = 16}, 48},
    {"tables", &Mix::pointer_tables,
     {.statements = 8, .depth = 2, .other_integers = 30, .vectors = 15, .aggregates = 20,
      .calls = 10, .branches = 2, .loops = 2, .pointers = 2, .floats = 15, .noinline = 30,
      .pointer_tables = 30}, 8},
        {"packed", &Mix::aggregates,
     {.statements = 12, .depth = 1, .other_integers = 80, .aggregates = 90, .calls = 10,
      .branches = 2, .loops = 6, .procedures = 1, .exchanges = 2, .floats = 10, .packed = 80}, 16},
    {"sub-groups", &Mix::sub_groups,
     {.statements = 12, .depth = 1, .other_integers = 20, .branches = 4, .loops = 3, .switches = 1,
      .jumps = 1, .exchanges = 2, .atomics = 2, .carries = 2, .exits = 1, .sub_groups = 12}, 16},
});
// clang-format on

}  // namespace clproof::driver::generator

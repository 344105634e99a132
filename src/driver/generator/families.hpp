#pragma once

#include "driver/generator/policy.hpp"
#include "driver/random.hpp"

#include <span>
#include <string_view>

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
};

struct Family {
  /// One kernel's mix. Each feature but the family's subject may be left out or doubled (swarm
  /// testing), because one feature often hides another's fault.
  Mix vary(Random& random) const;

  std::string_view name;
  int Mix::*subject;
  Mix mix;
  /// How many of its kernels a default run has.
  std::size_t kernels;
};

std::span<const Family> families();

}  // namespace clproof::driver::generator

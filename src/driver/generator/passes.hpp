#pragma once

#include "driver/generator/families.hpp"
#include "driver/generator/tree.hpp"
#include "harness/check/shrinking.hpp"
#include "harness/plan/edit_search.hpp"

#include <functional>

// What can be done with a whole kernel.

namespace clproof::driver::generator {

/// A seed and a number give the same kernel on every machine.
KernelTree generate(const Family& family, std::uint64_t seed, std::uint64_t number);

/// The kernel in OpenCL C, with a line for each statement.
std::string source_of(const KernelTree& tree);

/// What each of the kernel's buffers ends with, as far as the kernel reaches into it. An overflow,
/// a bad index, a race or a divergent barrier throws Undefined.
std::vector<std::vector<std::uint32_t>> interpret(const KernelTree& tree);

/// The operations, conversions and compound assignments that would throw Inexact. After the first,
/// each gives zeros, so the rest are a guess.
std::set<const Node*> inexact_nodes(const KernelTree& tree);

/// Makes operands smaller until every floating-point result is exact for the kernel's inputs.
void make_exact(KernelTree& tree);

/// One launch, which must give what the interpreter does. Throws Undefined.
TestPlan plan_of(const KernelTree& tree);

/// Flattens nested blocks, and drops unused declarations, functions and kernel parameters.
void tidy(KernelTree& tree);

/// Whether a compiler must accept the kernel, given that its types agree. An edit may have left a
/// name out of scope or declared twice, a jump with nowhere to go, or a value where a place must
/// be.
bool is_well_formed(const KernelTree& tree);

/// A way to simplify a kernel. It keeps types right, but may leave the tree ill-formed. It need not
/// keep the kernel's meaning, because the interpreter gives the new answer.
using Edit = std::function<void(KernelTree&, Sites&)>;
/// Edits that drop or unwrap whole statements.
std::vector<Edit> coarse_edits();
/// Edits that simplify expressions, variables, parameters, structs and the launch.
std::vector<Edit> fine_edits();

/// Makes a failing kernel as simple as it can. The request's `still_fails` sees only kernels that
/// are well-formed and defined, and each only once. After a stop, it gives the kernel so far.
ShrunkCase shrink(KernelTree tree, const ShrinkRequest& request);

}  // namespace clproof::driver::generator

#pragma once

#include "harness/plan/plan.hpp"
#include "kernels/expressions/evaluator.hpp"
#include "kernels/worker/compile.hpp"
#include "kernels/worker/values.hpp"

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace clproof {

/// A buffer of a launch, and what it is judged by.
struct BoundBuffer {
  PlanBuffer buffer;
  /// For an output: the values as they were given or computed, before rounding to its type.
  Array reference;
  ErrorBounds bounds;
  /// Whether the reference came from a kernel.
  bool computed = false;
  /// Whether it holds floats whose tolerance is clproof's choice.
  bool has_default_bounds = false;
  /// Whether it is taken as scratch memory though the file does not say so.
  bool is_undeclared_scratch = false;
  bool holds_structs = false;
};

/// Matches a file's arguments with a kernel's own, and makes their data. Buffers are kept while
/// their types and sizes stay the same, because candidates mostly share them.
class Binder {
 public:
  /// What only the device can tell.
  struct Oracle {
    /// An output's values, where the file has none.
    std::function<Array(const std::string& argument)> reference;
    /// The errors that rounding can explain in those values, if they have been estimated.
    std::function<std::vector<double>(const std::string& argument)> allowances;
    std::function<std::optional<std::size_t>(const std::string& type_name)> struct_bytes;
  };

  /// With an empty `oracle`, outputs are left unjudged, for a run that computes a reference. Such a
  /// kernel may leave out some of the file's arguments.
  Binder(const KernelFile& file, Device device, std::uint64_t seed, Oracle oracle);

  /// Adds the buffers and the launch to `plan`. Throws InputError for a mismatch.
  std::vector<std::shared_ptr<const BoundBuffer>> bind(TestPlan& plan, const KernelCall& call,
                                                       const CompiledKernel& kernel,
                                                       const Macros& macros);

  /// Makes the next `bind` ask for the allowances again.
  void forget_default_bounds();

 private:
  ElementType element_type_of(const ArgumentEntry& entry, const DeclaredArgument& declared) const;
  Argument value_for(const ArgumentEntry& entry, const DeclaredArgument& declared);
  Argument local_memory_for(const ArgumentEntry& entry, const DeclaredArgument& declared);
  std::shared_ptr<const BoundBuffer> buffer_for(const ArgumentEntry& entry,
                                                const DeclaredArgument& declared,
                                                PlanBuffer::Use use);
  BoundBuffer make_buffer(const ArgumentEntry& entry, const DeclaredArgument& declared,
                          PlanBuffer::Use use, std::size_t size) const;
  void add_expectation(BoundBuffer& bound, const ArgumentEntry& entry) const;

  const KernelFile& file_;
  Device device_;
  std::uint64_t seed_;
  Oracle oracle_;
  Calculator calculator_;
  /// By argument: a description of its type and size, and the buffer.
  std::map<std::string, std::pair<std::string, std::shared_ptr<const BoundBuffer>>> kept_;
};

}  // namespace clproof

#pragma once

#include "harness/plan/judge.hpp"
#include "harness/plan/plan.hpp"
#include "kernels/expressions/evaluator.hpp"
#include "kernels/worker/compile.hpp"
#include "kernels/worker/values.hpp"

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace clproof::kernels {

/// A buffer of a launch, and what it is judged by.
struct BoundBuffer {
  PlanBuffer buffer;
  /// An output's expected values as they were given or computed, before rounding to its type.
  Array reference;
  ErrorBounds bounds;
  /// Whether the reference came from a kernel.
  bool computed = false;
  /// Whether it holds floats whose tolerance is clproof's choice.
  bool has_default_bounds = false;
  /// Whether it is taken as scratch memory though the description does not say so.
  bool is_undeclared_scratch = false;
  bool holds_structs = false;
};

/// Throws InputError if the description has an argument that the tested kernel does not take. A
/// reference kernel may leave some out.
void require_known_arguments(const KernelDescription& description, const Signature& signature);

/// The message for a run with unjudged outputs that wrote to a guard or an input.
std::string describe_stray_change(const PlanResult& result);

/// Matches the described arguments with a kernel's own, and makes their data. Buffers are cached
/// while their types and sizes stay the same, because candidates mostly share them.
class ArgumentBinder {
 public:
  /// What only the device can tell.
  struct DeviceQueries {
    /// The values of an output that has no expected ones. Without this, outputs are not judged.
    std::function<Array(const std::string& argument)> reference;
    /// The errors that rounding can explain in those values, if they have been estimated.
    std::function<std::vector<double>(const std::string& argument)> allowances;
    std::function<std::optional<std::size_t>(const std::string& type_name)> struct_bytes;
  };

  ArgumentBinder(const KernelDescription& description, Device device, std::uint64_t seed,
                 DeviceQueries queries);

  /// Adds the buffers and the launch to `plan`. Throws InputError for a mismatch.
  std::vector<std::shared_ptr<const BoundBuffer>> bind(TestPlan& plan, const KernelCall& call,
                                                       const CompiledKernel& kernel,
                                                       const Macros& macros);

  /// Makes the next `bind` ask for the allowances again.
  void forget_default_bounds();

 private:
  ElementType element_type_of(const ArgumentDescription& entry,
                              const DeclaredArgument& declared) const;
  Argument value_for(const ArgumentDescription& entry, const DeclaredArgument& declared);
  Argument local_memory_for(const ArgumentDescription& entry, const DeclaredArgument& declared);
  std::shared_ptr<const BoundBuffer> buffer_for(const ArgumentDescription& entry,
                                                const DeclaredArgument& declared,
                                                PlanBuffer::Use use);
  BoundBuffer make_buffer(const ArgumentDescription& entry, const DeclaredArgument& declared,
                          PlanBuffer::Use use, std::size_t size) const;
  void add_expectation(BoundBuffer& bound, const ArgumentDescription& entry) const;

  const KernelDescription& description_;
  Device device_;
  std::uint64_t seed_;
  DeviceQueries queries_;
  ExpressionEvaluator evaluator_;
  struct CachedBuffer {
    /// Its type, size and use, as text.
    std::string shape;
    std::shared_ptr<const BoundBuffer> buffer;
  };
  /// The last buffer that was made for each argument.
  std::map<std::string, CachedBuffer> cache_;
};

}  // namespace clproof::kernels

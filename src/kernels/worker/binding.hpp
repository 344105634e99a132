#pragma once

#include "kernels/expressions/evaluator.hpp"
#include "kernels/worker/compile.hpp"
#include "kernels/worker/values.hpp"

#include <array>

namespace clproof::kernels {

class ComputedReference;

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
  bool holds_plain_numbers = false;
  /// Whether it is an output that is bound as scratch memory, because there is no reference.
  bool is_unjudged_result = false;
};

using BoundBuffers = std::vector<std::shared_ptr<const BoundBuffer>>;

/// A compiled kernel with its arguments.
struct BuiltKernel {
  CompiledKernel kernel;
  TestPlan plan;
  /// One for each of the plan's buffers.
  BoundBuffers buffers;
};

/// The bytes that fill guards and unwritten scratch memory: those of inputs, and of other buffers.
/// No one value shows every bug. Adding to a huge number leaves it unchanged, adding a tiny one
/// changes nothing, and fmax passes over a negative one. So each run has its own pattern.
struct FillPattern {
  std::uint8_t inputs;
  std::uint8_t others;
};

/// Read as floats, these are: huge and tiny; both huge and negative; tiny and huge.
inline constexpr auto test_patterns =
    std::to_array<FillPattern>({{0x58, 0x28}, {0xd8, 0xd0}, {0x30, 0x60}});
/// These differ from the test patterns, so that a reference does not repeat the same mistake with
/// the same result.
inline constexpr auto reference_patterns = std::to_array<FillPattern>({{0x48, 0x20}, {0xc8, 0xc0}});

TestPlan with_fill_pattern(TestPlan plan, FillPattern pattern);

/// Matches the described arguments with a kernel's own, and makes their data. Buffers are cached
/// while their types and sizes stay the same, because candidates mostly share them.
class ArgumentBinder {
 public:
  /// The `reference` gives the values of outputs that have no expected ones. Without it, no output
  /// is judged.
  ArgumentBinder(const KernelDescription& description, TestContext& context,
                 ComputedReference* reference = nullptr)
      : description_(description), context_(context), reference_(reference) {}

  /// Gives a compiled kernel its buffers and its launches. Throws InputError for a mismatch.
  void bind(BuiltKernel& built);

  /// Makes the next `bind` ask for the allowances again.
  void forget_default_bounds();

 private:
  ElementType element_type_of(const ArgumentDescription& entry, const DeclaredArgument& declared);
  Argument value_for(const ArgumentDescription& entry, const DeclaredArgument& declared);
  Argument local_memory_for(const ArgumentDescription& entry, const DeclaredArgument& declared);
  std::shared_ptr<const BoundBuffer> buffer_for(const ArgumentDescription& entry,
                                                const DeclaredArgument& declared,
                                                PlanBuffer::Use use);
  ImageShape image_for(const ArgumentDescription& entry, const DeclaredArgument& declared);
  BoundBuffer make_buffer(const ArgumentDescription& entry, const DeclaredArgument& declared,
                          PlanBuffer::Use use, std::size_t size);
  Layout layout_for(const ArgumentDescription& entry, const ElementType& type, std::size_t count);
  Argument memory_for(const std::string& name, const DeclaredArgument& declared,
                      const TestPlan& plan);
  Range range_for(const KernelCall& call, const DeclaredKernel& kernel);
  std::vector<Argument> arguments_for(const KernelCall& call, const DeclaredKernel& kernel,
                                      const TestPlan& plan);
  void add_expectation(BoundBuffer& bound, const ArgumentDescription& entry) const;

  const KernelDescription& description_;
  TestContext& context_;
  ComputedReference* reference_;
  ExpressionEvaluator evaluator_{description_};
  /// The kernel that is being bound.
  const CompiledKernel* kernel_ = nullptr;
  /// Each struct's size, as the first candidate that needed it had it.
  std::map<std::string, std::optional<std::size_t>> struct_bytes_;
  struct CachedBuffer {
    /// Its type, size and use, as text.
    std::string shape;
    std::shared_ptr<const BoundBuffer> buffer;
  };
  /// The last buffer that was made for each argument.
  std::map<std::string, CachedBuffer> cache_;
};

}  // namespace clproof::kernels

#pragma once

#include "kernel_files/calculator.hpp"
#include "kernel_files/values.hpp"
#include "plan/plan.hpp"
#include "runtime/signature.hpp"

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
};

/// Matches a file's arguments with a kernel's own, and makes their data. Buffers are kept while
/// their types and sizes stay the same, because candidates mostly share them.
class Binder {
 public:
  /// Gives an output's values where the file has none.
  using Reference = std::function<Array(const std::string& argument)>;

  /// With no `reference`, outputs are left unjudged, for a run that computes one. Such a kernel may
  /// leave out some of the file's arguments.
  Binder(const KernelFile& file, Device device, std::uint64_t seed, Reference reference);

  /// Adds the buffers and the launch to `plan`. Throws InputError for a mismatch.
  std::vector<std::shared_ptr<const BoundBuffer>> bind(TestPlan& plan, const KernelCall& call,
                                                       const Kernel& kernel,
                                                       const Signature& signature,
                                                       const Macros& macros);

 private:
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
  Reference reference_;
  Calculator calculator_;
  /// By argument: a description of its type and size, and the buffer.
  std::map<std::string, std::pair<std::string, std::shared_ptr<const BoundBuffer>>> kept_;
};

}  // namespace clproof

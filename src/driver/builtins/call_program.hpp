#pragma once

#include "driver/builtins/call.hpp"

#include <map>
#include <span>
#include <string>
#include <vector>

namespace clproof::driver::builtins {

/// Kernels for some calls. A driver takes far longer to build a kernel than a line of one, so calls
/// share kernels, and an argument picks among them. A call that is alone gets a plain kernel.
class CallProgram {
 public:
  explicit CallProgram(std::span<const Call* const> calls);

  const std::string& source() const { return source_; }
  std::vector<std::string> kernel_names() const {
    return transformed(kernels_, &SharedKernel::name);
  }
  const std::string& kernel_name(const Call& call) const {
    return kernels_[locations_.at(&call).kernel].name;
  }

  /// The arguments of a launch that runs a call on these buffers, by their parameters' names.
  std::vector<Argument> arguments(const Call& call,
                                  const std::map<std::string, Argument>& buffers) const;
  /// The arguments of a launch in which no work-item does anything.
  std::vector<Argument> idle_arguments(std::size_t kernel) const;

 private:
  struct SharedKernel {
    std::string name;
    /// One call for each different text.
    std::vector<const Call*> branches;
    std::vector<Parameter> parameters;
    std::map<std::string, std::size_t> local_arrays;
    double cost = 0;
  };
  struct Location {
    std::size_t kernel;
    std::size_t branch;
  };

  Location add(const Call& call);
  static std::string text_of(const SharedKernel& kernel);
  std::vector<Argument> arguments(Location location, const std::map<std::string, Argument>& buffers,
                                  Argument count) const;

  std::vector<SharedKernel> kernels_;
  /// The index of the kernel that the next call may join. At first there is none.
  std::size_t open_ = SIZE_MAX;
  std::map<const Call*, Location> locations_;
  std::string source_;
};

/// Where a parameter's values lie: a vector of three takes the room of four.
Layout layout_of(const Parameter& parameter);

/// Launches each kernel with nothing to do, because some drivers finish building only then.
/// `built` has the program's whole source and its options.
void warm_up(const CallProgram& program, const TestPlan& built, TestContext& context);

/// Runs a call on a sample, judges it, and measures its accuracy.
PlanResult run_call(const Call& call, const Sample& sample, const CallProgram& program,
                    const TestPlan& built, TestContext& context);

}  // namespace clproof::driver::builtins

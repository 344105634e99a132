#pragma once

#include "driver/builtins/call.hpp"

#include <map>
#include <optional>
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
  std::vector<std::string> kernel_names() const;
  const std::string& kernel_name(const Call& call) const;

  /// For a launch that runs a call on these buffers, by their parameters' names.
  std::vector<Argument> arguments(const Call& call,
                                  const std::map<std::string, Argument>& buffers) const;
  /// For a launch in which no work-item does anything.
  std::vector<Argument> idle_arguments(std::size_t kernel) const;

 private:
  struct SharedKernel {
    std::string name;
    /// One for each different text.
    std::vector<const Call*> branches;
    std::vector<Parameter> parameters;
    std::map<std::string, std::size_t> local_arrays;
    double cost = 0;
  };
  struct Place {
    std::size_t kernel;
    std::size_t branch;
  };

  Place add(const Call& call);
  static std::string text_of(const SharedKernel& kernel);
  std::vector<Argument> arguments(Place place, const std::map<std::string, Argument>& buffers,
                                  Argument count) const;

  std::vector<SharedKernel> kernels_;
  /// The one that the next call may join.
  std::optional<std::size_t> open_;
  std::map<const Call*, Place> places_;
  std::string source_;
};

}  // namespace clproof::driver::builtins

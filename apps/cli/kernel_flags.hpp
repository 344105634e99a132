#pragma once

#include "common/arguments.hpp"
#include "harness/workers/messages.hpp"
#include "kernels/request.hpp"

namespace clproof {

/// From P or P:D.
DeviceAddress parse_device_address(const std::string& text);

/// The flags of the commands that take kernel files.
class KernelFlags {
 public:
  /// Only a command that is `timed` has --cold-cache.
  void declare(Arguments& arguments, bool timed);
  /// For a command that sanitizes. The options must outlive the parsing.
  void declare_sanitizer(Arguments& arguments, SanitizerOptions& options);

  /// Takes the kernel files out of `patterns`. Throws InputError if a flag needs one and there is
  /// none, or if an output would replace a file that they read. If the command `resumes` from a
  /// journal, it warns of those whose results cannot be reused.
  std::vector<kernels::ChosenKernel> take_files(std::vector<std::string>& patterns,
                                                const std::string& compiler_flags,
                                                bool resumes = false) const;

 private:
  kernels::KernelChoices choices_;
  std::optional<DeviceAddress> reference_device_;
  bool is_strict_ = false;
  std::shared_ptr<CommandFiles> files_;
};

}  // namespace clproof

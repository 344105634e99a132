#pragma once

#include "checks/test_context.hpp"
#include "kernel_files/fillers.hpp"
#include "kernel_files/request.hpp"

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace clproof {

/// The values of outputs that a kernel file does not give, from a run of its reference kernel, of
/// another device or of an unoptimised build. The arguments must outlive it.
class ComputedReference {
 public:
  /// Processes that are given one `shared_folder` compute it only once.
  ComputedReference(const KernelFile& file, std::optional<DeviceAddress> device,
                    TestContext& context, std::filesystem::path shared_folder);

  /// Such as "an unoptimised build of the same kernel".
  std::string name() const;
  Array values_of(const std::string& argument);
  /// From a second run, in which all that a kernel should not read is different.
  Array second_values_of(const std::string& argument);

 private:
  std::map<std::string, Array> compute(Fillers fillers);
  Macros launchable_macros(const KernelCall& call, const DeviceInfo& device) const;

  const KernelFile& file_;
  std::optional<DeviceAddress> device_;
  TestContext& context_;
  std::filesystem::path shared_folder_;
  std::map<std::string, Array> first_;
  std::map<std::string, Array> second_;
};

}  // namespace clproof

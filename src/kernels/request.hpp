#pragma once

#include "core/runtime/features.hpp"
#include "kernels/source.hpp"

namespace clproof::kernels {

/// All that a worker needs to run a kernel. A worker evaluates no constraint, because one may be a
/// function in the caller's process.
struct KernelRequest {
  /// The bytes that a case, a benchmark or a tunable carries to its workers.
  std::string definition() const;
  static KernelRequest of(const std::string& definition);

  /// The values of the parameters at one of the `reference_points`.
  Macros reference_macros(std::size_t index) const;

  KernelDescription description;
  /// The values of the parameters for `check` and `bench`.
  Macros macros;
  /// The first combinations that meet the constraints, whatever the settings. The reference takes
  /// the first that it can launch. It is empty if no reference is needed.
  std::vector<Space::Point> reference_points;
  /// Where to compute the outputs that have no expected values.
  std::optional<DescribedDevice> reference_device;
  /// Whether to empty the device's caches before each timed run.
  bool cold_cache = false;
  /// Optional: a hash of the code, headers and data. A worker refuses to run any others.
  std::string contents_digest;
};

/// What the user chooses for all the kernels of one run.
struct KernelChoices {
  Macros settings;
  std::string compiler_flags;
  std::optional<DescribedDevice> reference_device;
  bool cold_cache = false;
};

/// A kernel with those choices.
struct ChosenKernel {
  const KernelDescription& description() const { return request.description; }

  /// The name in reports, such as "kernel/blas/gemm".
  std::string name;
  KernelRequest request;
  /// The parameters that the user holds fixed.
  Macros settings;
  KernelSource source;
  /// The kernel file, if it came from one.
  std::filesystem::path file;
};

/// Takes those of the settings that are this kernel's. Throws InputError for a mistake in
/// them, or in any of the kernel's expressions.
ChosenKernel choose_kernel(std::string name, KernelDescription description,
                           const KernelChoices& choices);

}  // namespace clproof::kernels

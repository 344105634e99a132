#pragma once

#include "core/formats/optional_json.hpp"
#include "core/runtime/features.hpp"
#include "harness/workers/messages.hpp"
#include "kernels/description/description.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace clproof {

/// What a worker needs to run a kernel file.
struct KernelRequest {
  bool operator==(const KernelRequest&) const = default;
  /// To and from the text that a case, a benchmark or a tunable carries.
  std::string definition() const;
  static KernelRequest of(const std::string& definition);

  std::string path;
  /// Values that replace those of some parameters.
  Macros fixed;
  /// Where to compute the outputs that the file does not give.
  std::optional<DeviceAddress> reference_device;
  /// Whether to empty the device's caches before each timed run.
  bool cold_cache = false;
  /// From `pin_request`: a hash of the files. If it is not empty, a worker refuses any others.
  std::string contents;
  /// False once the reference has crashed or hung on moved inputs.
  bool may_move_inputs = true;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelRequest, path, fixed, reference_device, cold_cache,
                                   contents, may_move_inputs)

inline constexpr std::string_view kernel_prefix = "kernel/";

struct ChosenKernel {
  /// Such as "kernel/blas/gemm".
  std::string name;
  KernelRequest request;
  KernelFile file;
};

/// Takes the paths of kernel files, and of folders that hold some, out of `patterns`, and reads
/// them. Each request is `common` with its own path. Throws InputError for a mistake in any.
std::vector<ChosenKernel> take_kernel_files(std::vector<std::string>& patterns,
                                            const KernelRequest& common);

Requirements requirements_of(const KernelFile& file);

}  // namespace clproof

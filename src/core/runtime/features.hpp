#pragma once

#include <clproof/device.hpp>

#include <optional>
#include <set>
#include <string>

#include <string_view>

namespace clproof {

/// What a case, benchmark or tuning requires of a device.
struct Requirements {
  bool fp64 = false;
  bool fp16 = false;
  /// The device has its own memory, across a link such as PCIe.
  bool link = false;
  /// Float arithmetic that rounds to nearest.
  bool round_to_nearest = false;
  /// Only the embedded profile may lack 64-bit integers.
  bool int64 = false;
  /// OpenCL C 2.0 or later.
  bool newer_language = false;
  bool correctly_rounded_divide_sqrt = false;
  bool work_group_functions = false;
  bool sub_groups = false;
  /// A size_t of 64 bits.
  bool wide_addresses = false;
  bool images = false;
  /// 3D images and writes to 2D arrays, which the embedded profile may lack before OpenCL 2.0.
  bool all_image_types = false;
  bool linker = false;
  bool out_of_order_queues = false;
  /// The total size of a kernel's arguments.
  std::size_t argument_bytes = 0;
  /// The size of the largest buffer.
  std::uint64_t buffer_bytes = 0;
  /// The names of extensions, separated by spaces.
  std::string extensions;
};

/// The option that selects OpenCL C 2.0 or 3.0, for a device that offers `newer_language`.
std::string newer_language_option(const DeviceInfo& device);

/// The versions of OpenCL C that -cl-std may choose, such as "1.2".
std::set<std::string> language_versions(const Device& device);

/// All that `check`, `bench` and `tune` need to know of a device. It is only data, so a worker can
/// send it to a caller that never loads the driver.
struct DescribedDevice {
  DescribedDevice() = default;
  DescribedDevice(const Device& device);
  const DeviceInfo& info() const { return properties; }

  DeviceInfo properties;
  /// The most that may be required of it.
  Requirements offers;
  std::size_t buffer_alignment = 0;
};

/// The bytes that a sub-buffer's origin must be a multiple of.
std::size_t buffer_alignment_of(const Device& device);

/// The first requirement that a device does not meet, if there is one.
std::optional<std::string> skip_reason(const Requirements& requirements,
                                       const DescribedDevice& device);

/// Throws UnavailableError, ending in `hint`, unless the device has double precision.
void require_fp64(const DeviceInfo& device, std::string_view hint);

/// How float arithmetic may differ from IEEE 754's default. Double arithmetic may not.
struct FloatMode {
  /// A device without CL_FP_DENORM may flush subnormals to zero.
  bool flush_subnormals = false;
  /// An embedded-profile device without CL_FP_ROUND_TO_NEAREST rounds toward zero.
  bool toward_zero = false;

  bool operator==(const FloatMode&) const = default;
};

FloatMode float_mode(const Device& device);
/// The device must have fp16.
FloatMode half_mode(const Device& device);
/// Whether float arithmetic handles infinities and NaNs. The embedded profile need not.
bool has_inf_nan(const Device& device);

}  // namespace clproof

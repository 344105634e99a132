#pragma once

#include <clproof/api.hpp>
#include <clproof/opencl.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace clproof {

enum class DeviceType { cpu, gpu, other };
CLPROOF_API std::string_view name_of(DeviceType type);

/// A device's most used properties. `Device::properties` has the rest.
struct DeviceInfo {
  std::size_t platform_index = 0;
  std::size_t index = 0;  ///< Its position among the platform's devices.
  DeviceType type = DeviceType::other;
  std::string name{};
  std::string vendor{};
  std::string version{};
  std::string driver_version{};
  std::string platform_name{};
  std::string platform_version{};
  std::size_t compute_units = 0;
  std::size_t max_work_group_size = 0;
  std::vector<std::size_t> max_work_item_sizes{};
  std::uint64_t global_memory_bytes = 0;
  std::uint64_t local_memory_bytes = 0;
  std::uint64_t max_buffer_bytes = 0;
  std::uint64_t max_constant_buffer_bytes = 0;
  std::size_t native_float_width = 0;
  std::size_t native_double_width = 0;
  bool fp64 = false;  ///< Whether it has cl_khr_fp64 or cl_amd_fp64.
  bool fp16 = false;
  bool hardware_fma = false;
  bool shares_host_memory = false;
  bool embedded_profile = false;
  std::string host{};  ///< The name of the machine.
  /// An address such as "0000:18:00.0". This and the UUID are empty unless the driver gives them.
  std::string pci_address{};
  std::string uuid{};
};

/// One result of clGetDeviceInfo, named by its constant in lower case without "CL_DEVICE_".
struct Property {
  std::string name{};
  std::variant<bool, std::uint64_t, std::string, std::vector<std::uint64_t>,
               std::vector<std::string>>
      value;
};

class CLPROOF_API Device {
 public:
  explicit Device(cl_device_id handle, std::size_t platform_index = 0, std::size_t index = 0);

  const DeviceInfo& info() const { return *info_; }
  std::vector<Property> properties() const;
  bool has_extension(std::string_view name) const;
  cl_device_id handle() const { return handle_; }

 private:
  cl_device_id handle_;
  std::shared_ptr<const DeviceInfo> info_;
};

struct Platform {
  std::string name{};
  std::string vendor{};
  std::string version{};
  std::vector<Device> devices{};
};

/// Every installed platform. Throws UnavailableError if there is none.
CLPROOF_API std::vector<Platform> platforms();

struct DeviceChoice {
  /// `best` is GPUs on any platform, else CPUs, else whatever there is.
  enum class Kind { best, cpu, gpu, all };
  Kind kind = Kind::best;
  std::optional<std::size_t> platform{};
  /// An index among the platform's devices. For `cpu` and `gpu`, only that type is counted.
  std::optional<std::size_t> device{};
};

/// The chosen devices, best first and never none. `gpu` gives CPUs where there is no GPU.
/// They are all of one platform, except that `all` with no index takes every platform's devices.
CLPROOF_API std::vector<Device> choose_devices(const DeviceChoice& choice = {});

/// As `choose_devices`, but it skips devices without fp64, unless that would leave none or
/// `choice.device` names one.
CLPROOF_API std::vector<Device> choose_fp64_devices(const DeviceChoice& choice = {});

inline Device default_device() { return choose_devices().front(); }

}  // namespace clproof

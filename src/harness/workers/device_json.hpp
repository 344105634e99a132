#pragma once

#include "core/formats/json.hpp"
#include "core/runtime/features.hpp"

#include <vector>

// Devices in messages, for a process that leaves even their listing to a worker.

namespace clproof {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceChoice, kind, platform, device)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceInfo, platform_index, index, type, name, vendor, version,
                                   driver_version, platform_name, platform_version, compute_units,
                                   max_work_group_size, max_work_item_sizes, global_memory_bytes,
                                   local_memory_bytes, max_buffer_bytes, max_constant_buffer_bytes,
                                   native_float_width, native_double_width, fp64, fp16,
                                   hardware_fma, shares_host_memory, embedded_profile, host,
                                   pci_address, uuid)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Requirements, fp64, fp16, link, round_to_nearest, int64,
                                   newer_language, correctly_rounded_divide_sqrt,
                                   work_group_functions, sub_groups, wide_addresses, images,
                                   all_image_types, linker, out_of_order_queues, argument_bytes,
                                   buffer_bytes, extensions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DescribedDevice, properties, offers, buffer_alignment)

/// The chosen devices, best first. A CPU does not replace a GPU that was asked for.
struct ListDevicesJob {
  static constexpr const char* name = "list devices";
  using Result = std::vector<DescribedDevice>;

  DeviceChoice choice;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ListDevicesJob, choice)

}  // namespace clproof

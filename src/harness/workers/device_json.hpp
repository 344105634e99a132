#pragma once

#include <clproof/device.hpp>
#include "core/formats/optional_json.hpp"

// Devices in messages, for a process that leaves even their listing to a worker. Only the fields
// that reports need are sent.

namespace clproof {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceChoice, kind, platform, device)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceInfo, platform_index, index, type, name, vendor,
                                   driver_version, platform_version, host, compute_units,
                                   global_memory_bytes, fp64, fp16, shares_host_memory, pci_address,
                                   uuid)

}  // namespace clproof

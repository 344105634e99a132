#pragma once

#include <clproof/device.hpp>

#include <optional>
#include <string>
#include <utility>
#include <vector>

// What distinguishes a device from others of the same model.

namespace clproof {

std::string host_name();

/// The address and UUID, such as "PCI 0000:18:00.0, UUID 1b4e28ba-...". It may be empty.
std::string card_text(const DeviceInfo& device);

/// A label that locates the device, such as "node7, rank 3, device 1 (NVIDIA H200, PCI ...)".
/// Outside a fleet, its platform stands in for the rank.
std::string device_label(const DeviceInfo& device, std::optional<int> rank);

/// The device's identity as names and values, leaving out those that are empty.
std::vector<std::pair<std::string, std::string>> identity_of(const DeviceInfo& device);

}  // namespace clproof

#include "harness/device_report.hpp"

#include "core/base/text.hpp"
#include "core/runtime/identity.hpp"

#include <fmt/core.h>

namespace clproof {

Json json_of(const DeviceInfo& device) {
  Json json{{"platform", device.platform_index},
            {"index", device.index},
            {"type", name_of(device.type)},
            {"name", device.name},
            {"vendor", device.vendor},
            {"driver_version", device.driver_version},
            {"compute_units", device.compute_units},
            {"global_memory_bytes", device.global_memory_bytes},
            {"fp64", device.fp64},
            {"fp16", device.fp16},
            {"host", device.host},
            {"platform_version", device.platform_version}};
  if (!device.pci_address.empty()) json["pci_address"] = device.pci_address;
  if (!device.uuid.empty()) json["uuid"] = device.uuid;
  return json;
}

std::string location_line(const DeviceInfo& device) {
  const std::string card = card_text(device);
  return printable(fmt::format("Host {}, {}{}driver {}, platform {}", device.host, card,
                               card.empty() ? "" : ", ", device.driver_version,
                               device.platform_version));
}

}  // namespace clproof

#include "core/runtime/identity.hpp"

#include "core/base/text.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>

namespace clproof {

std::string host_name() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

std::string card_text(const DeviceInfo& device) {
  std::vector<std::string> parts;
  if (!device.pci_address.empty()) parts.push_back("PCI " + device.pci_address);
  if (!device.uuid.empty()) parts.push_back("UUID " + device.uuid);
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string device_label(const DeviceInfo& device, std::optional<int> rank) {
  const std::string card = card_text(device);
  return printable(fmt::format(
      "{}, {}, device {} ({}{}{})", device.host,
      rank ? fmt::format("rank {}", *rank) : fmt::format("platform {}", device.platform_index),
      device.index, device.name, card.empty() ? "" : ", ", card));
}

std::vector<std::pair<std::string, std::string>> identity_of(const DeviceInfo& device) {
  std::vector<std::pair<std::string, std::string>> fields{
      {"host", device.host},
      {"platform", std::to_string(device.platform_index)},
      {"device", std::to_string(device.index)},
      {"name", device.name},
      {"pci_address", device.pci_address},
      {"uuid", device.uuid},
      {"driver_version", device.driver_version},
      {"platform_version", device.platform_version}};
  std::erase_if(fields, [](const auto& field) { return field.second.empty(); });
  return fields;
}

}  // namespace clproof

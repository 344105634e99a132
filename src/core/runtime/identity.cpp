#include "core/runtime/identity.hpp"

#include "core/base/text.hpp"

#include <CL/cl_ext.h>
#include <fmt/format.h>
#include <sys/utsname.h>

#include <array>
#include <optional>

namespace clproof {
namespace {

// A driver may list an extension and still refuse its query, as in a virtual machine.
template <class T>
std::optional<T> extension_value(const Device& device, std::string_view extension,
                                 cl_device_info name) {
  T value{};
  if (!device.has_extension(extension) ||
      clGetDeviceInfo(device.handle(), name, sizeof value, &value, nullptr) != CL_SUCCESS)
    return std::nullopt;
  return value;
}

}  // namespace

std::string host_name() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

std::string pci_address_of(const Device& device) {
  if (const auto pci = extension_value<cl_device_pci_bus_info_khr>(device, "cl_khr_pci_bus_info",
                                                                   CL_DEVICE_PCI_BUS_INFO_KHR)) {
    return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", pci->pci_domain, pci->pci_bus, pci->pci_device,
                       pci->pci_function);
  }
  // AMD's own query has no domain.
  const auto amd = extension_value<cl_device_topology_amd>(device, "cl_amd_device_attribute_query",
                                                           CL_DEVICE_TOPOLOGY_AMD);
  if (!amd || amd->pcie.type != CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD) return "";
  return fmt::format("{:02x}:{:02x}.{:x}", static_cast<cl_uchar>(amd->pcie.bus),
                     static_cast<cl_uchar>(amd->pcie.device),
                     static_cast<cl_uchar>(amd->pcie.function));
}

std::string uuid_of(const Device& device) {
  using Uuid = std::array<cl_uchar, CL_UUID_SIZE_KHR>;
  const Uuid bytes =
      extension_value<Uuid>(device, "cl_khr_device_uuid", CL_DEVICE_UUID_KHR).value_or(Uuid{});
  if (bytes == Uuid{}) return "";
  std::string text = fmt::format("{:02x}", fmt::join(bytes, ""));
  for (const std::size_t dash : {8, 13, 18, 23}) text.insert(dash, "-");
  return text;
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

#pragma once

#include <clproof/device.hpp>

#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

namespace clproof {

/// The fields of a clproof.Device, for `device_of` in clproof/_devices.py.
inline nanobind::tuple device_fields(const DeviceInfo& info) {
  const auto bytes = [](const std::string& text) {
    return nanobind::bytes(text.data(), text.size());
  };
  return nanobind::make_tuple(info.platform_index, info.index, name_of(info.type), bytes(info.name),
                              bytes(info.driver_version), info.compute_units,
                              info.global_memory_bytes, info.fp64, bytes(info.host),
                              bytes(info.platform_version), info.pci_address, info.uuid);
}

}  // namespace clproof

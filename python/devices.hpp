#pragma once

#include <clproof/device.hpp>
#include "text.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

namespace clproof {

/// The fields of a clproof.Device, in order.
inline nanobind::tuple device_fields(const DeviceInfo& info) {
  return nanobind::make_tuple(
      info.platform_index, info.index, name_of(info.type), python_text(info.name),
      python_text(info.driver_version), info.compute_units, info.global_memory_bytes, info.fp64,
      python_text(info.host), python_text(info.platform_version), info.pci_address, info.uuid);
}

}  // namespace clproof

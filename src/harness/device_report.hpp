#pragma once

#include <clproof/device.hpp>
#include "core/formats/json.hpp"

#include <string>

// How every report describes a device.

namespace clproof {

/// One entry of "devices".
Json json_of(const DeviceInfo& device);
/// One line on its host, card, driver and platform.
std::string location_line(const DeviceInfo& device);

}  // namespace clproof

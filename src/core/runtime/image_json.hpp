#pragma once

#include "core/formats/json.hpp"
#include "core/runtime/image_formats.hpp"

namespace clproof {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ImageShape, kind, order, channel_type, region)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SamplerModes, is_normalised, addressing, filter)

}  // namespace clproof

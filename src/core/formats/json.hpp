#pragma once

#include <nlohmann/json.hpp>

namespace clproof {

/// JSON for people to read, whose keys keep the order in which they were added.
using Json = nlohmann::ordered_json;

}  // namespace clproof

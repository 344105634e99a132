#include "soak/catalogue.hpp"

#include "soak/jobs.hpp"

namespace clproof::soak {

Catalogue catalogue() { return {.services = {serve_device_list, serve_turns}}; }

}  // namespace clproof::soak

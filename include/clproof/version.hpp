#pragma once

#include <clproof/api.hpp>

#include <string_view>

namespace clproof {

/// The library's version, as "major.minor.patch".
CLPROOF_API std::string_view version();

}  // namespace clproof

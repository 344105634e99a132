#pragma once

#include <span>
#include <string>
#include <string_view>

namespace clproof::driver {

/// Lines of OpenCL C that run the body whose index is the uint `selector`. A body may end in a
/// newline, and then has lines of its own.
std::string switch_text(std::string_view selector, std::span<const std::string> bodies);

}  // namespace clproof::driver

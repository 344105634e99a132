#pragma once

#include <string>

namespace clproof {

/// Such as "12.3 ms".
std::string format_seconds(double seconds);

/// Such as "4.56 G", to go before a unit.
std::string format_rate(double per_second);

}  // namespace clproof

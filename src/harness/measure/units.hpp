#pragma once

#include <string>
#include <string_view>

namespace clproof {

/// Such as "12.3 ms".
std::string format_seconds(double seconds);

/// Such as "4.56 G".
std::string format_amount(double amount);

/// Such as "4.56 GB/s" or "4.56 G options/s".
std::string format_rate(double per_second, std::string_view unit);

}  // namespace clproof

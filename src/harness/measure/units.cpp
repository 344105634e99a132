#include "harness/measure/units.hpp"

#include "core/base/text.hpp"

#include <fmt/core.h>

#include <cmath>

namespace clproof {
namespace {

std::string three_digits(double value) {
  return fmt::format("{:.{}f}", value, value < 10 ? 2 : static_cast<int>(value < 100));
}

}  // namespace

std::string format_seconds(double seconds) {
  if (seconds >= 1) return three_digits(seconds) + " s";
  return seconds >= 1e-3 ? three_digits(seconds * 1e3) + " ms"
                         : three_digits(seconds * 1e6) + " us";
}

std::string format_amount(double amount) {
  if (!std::isfinite(amount)) return "-";
  std::string_view prefixes = " kMGTP";
  for (; amount >= 999.5 && prefixes.size() > 1; amount /= 1000) prefixes.remove_prefix(1);
  return std::string(trim(three_digits(amount) + ' ' + prefixes.front()));
}

std::string format_rate(double per_second, std::string_view unit) {
  const std::string amount = format_amount(per_second);
  const bool joined = (unit == "B" || unit == "FLOP") && amount.back() > '9';
  return fmt::format("{}{}{}/s", amount, joined ? "" : " ", unit);
}

}  // namespace clproof

#include "measure/units.hpp"

#include "base/text.hpp"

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

std::string format_rate(double per_second) {
  if (!std::isfinite(per_second)) return "- ";
  std::string_view prefixes = " kMGTP";
  for (; per_second >= 1000 && prefixes.size() > 1; per_second /= 1000) prefixes.remove_prefix(1);
  return three_digits(per_second) + ' ' + std::string(trim(prefixes.substr(0, 1)));
}

}  // namespace clproof

#include "mandelbrot/locations/kalles_settings.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace clproof::mandelbrot {

KallesSettings::KallesSettings(std::string_view text) {
  std::string* last = nullptr;
  for (auto [number, line] : numbered_lines(text)) {
    const std::size_t colon = line.find(':');
    if (colon != std::string::npos) {
      last = &values_[lower_case(trim(line.substr(0, colon)))].emplace_back(
          trim(line.substr(colon + 1)));
      continue;
    }
    // Forums and mail wrap long lines, and put spaces in them.
    std::erase_if(line, [](char c) { return c == ' ' || c == '\t'; });
    if (last != nullptr && (line.find_first_of("0123456789") == 0 ||
                            line.find_first_not_of("0123456789.,eE+-") == std::string::npos)) {
      *last += line;
    }
  }
}

bool KallesSettings::has(std::string_view key) const { return values_.contains(lower_case(key)); }

const std::string& KallesSettings::text(std::string_view key) const {
  if (!has(key)) throw InputError(fmt::format("it has no line '{}: ...', which it needs", key));
  const std::vector<std::string>& given = values_.at(lower_case(key));
  if (std::count(given.begin(), given.end(), given[0]) != std::ssize(given)) {
    throw InputError(fmt::format("it gives {} a second value; keep one", key));
  }
  return given[0];
}

double KallesSettings::number(std::string_view key, double absent) const {
  if (!has(key)) return absent;
  const auto value = parse_number<double>(text(key));
  if (!value || !std::isfinite(*value)) {
    throw InputError(fmt::format("{} is {}, which is not a number", key, quote(text(key))));
  }
  return *value;
}

std::vector<std::uint32_t> KallesSettings::colours() const {
  std::string list = text("Colors");
  std::erase_if(list, [](char c) { return c == ' ' || c == '\t'; });
  const std::vector<std::string> levels = split(list, ",");
  if (levels.size() % 3 != 0) {
    throw InputError(fmt::format("Colors has {}, and needs three for each colour",
                                 count_of(levels.size(), "number")));
  }
  std::vector<std::uint32_t> keys(levels.size() / 3);
  for (std::size_t index = 0; index < levels.size(); ++index) {
    const auto level = parse_number<std::uint8_t>(levels[index]);
    if (!level)
      throw InputError("Colors has " + quote(levels[index]) + ", which is not from 0 to 255");
    // Blue comes first, as in a Windows bitmap.
    keys[index / 3] |= std::uint32_t{*level} << (8 * (index % 3));
  }
  return keys;
}

}  // namespace clproof::mandelbrot

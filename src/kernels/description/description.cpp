#include "kernels/description/description.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace clproof::kernels {

std::string KeyLocation::prefix() const {
  if (key.empty()) return file.empty() ? "" : file + ": ";
  if (file.empty()) return printable(key) + ": ";
  return fmt::format("{}, line {}, {}: ", file, line, printable(key));
}

void KeyLocation::refuse(std::string_view problem) const {
  throw InputError(prefix() + std::string(problem));
}

std::variant<std::int64_t, std::uint64_t, double> narrowed(long double number) {
  const bool is_negative_zero = number == 0 && std::signbit(number);
  if (number != std::floor(number) || is_negative_zero || number < INT64_MIN || number > UINT64_MAX)
    return static_cast<double>(number);
  if (number > INT64_MAX) return static_cast<std::uint64_t>(number);
  return static_cast<std::int64_t>(number);
}

std::vector<std::filesystem::path> KernelDescription::data_files() const {
  std::vector<std::filesystem::path> paths;
  for (const auto& each : arguments) {
    const ArgumentDescription& entry = each.second;
    if (entry.initial && !entry.initial->file.empty()) paths.push_back(entry.initial->file);
    if (entry.expect && !entry.expect->file.empty()) paths.push_back(entry.expect->file);
  }
  return paths;
}

bool KernelDescription::may_compute_reference() const {
  const auto expects = [](const auto& each) { return each.second.expect.has_value(); };
  return reference || std::none_of(arguments.begin(), arguments.end(), expects) ||
         std::any_of(arguments.begin(), arguments.end(),
                     [&](const auto& each) { return each.second.output && !expects(each); });
}

bool is_macro_value(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), [](char c) {
    return c > ' ' && c <= '~' && c != '"' && c != '\'' && c != '\\';
  });
}

}  // namespace clproof::kernels

#include "base/patterns.hpp"

#include <clproof/error.hpp>
#include "base/text.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

namespace clproof {

bool matches(const std::string& pattern, const std::string& name) {
  return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

std::set<std::string> matching(const std::vector<std::string>& patterns,
                               const std::vector<std::string>& names, std::string_view noun,
                               std::string_view hint) {
  if (patterns.empty()) return {names.begin(), names.end()};
  std::set<std::string> chosen;
  for (const std::string& pattern : patterns) {
    bool found = false;
    for (const std::string& name : names) {
      if (!matches(pattern, name)) continue;
      chosen.insert(name);
      found = true;
    }
    if (!found) throw InputError(fmt::format("no {} matches {}; {}", noun, quote(pattern), hint));
  }
  return chosen;
}

}  // namespace clproof

#include "core/base/patterns.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

namespace clproof {

bool matches(const std::string& pattern, const std::string& name) {
  return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

std::set<std::string> matching(const std::vector<std::string>& patterns,
                               const std::vector<std::string>& names, std::string_view noun,
                               std::string_view hint) {
  std::set<std::string> all(names.begin(), names.end());
  if (patterns.empty()) return all;
  std::set<std::string> chosen;
  for (const std::string& pattern : patterns) {
    // Thousands of whole names may be given, and this is far quicker than matching each to all.
    if (all.contains(pattern)) {
      chosen.insert(pattern);
      continue;
    }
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

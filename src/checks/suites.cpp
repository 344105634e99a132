#include "checks/suites.hpp"

#include <clproof/error.hpp>
#include "base/text.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <set>

namespace clproof {

std::string_view name_of(CaseStatus status) {
  constexpr std::array names{"pass", "fail", "crash", "timeout", "skip"};
  return names.at(static_cast<std::size_t>(status));
}

bool matches(const std::string& pattern, const std::string& name) {
  return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

Suites::Suites() {
  suites_["half"] = make_half_suite();
  suites_["program"] = make_program_suite();
  suites_["workload"] = make_workload_suite();
}

Suite& Suites::of(const std::string& case_name) const {
  return *suites_.at(case_name.substr(0, case_name.find('/')));
}

std::vector<CaseInfo> Suites::select(const std::vector<std::string>& patterns,
                                     bool exhaustive) const {
  std::set<std::string> unmatched(patterns.begin(), patterns.end());
  std::set<std::string> swept;
  std::vector<CaseInfo> chosen;
  for (const auto& [name, suite] : suites_) {
    for (const CaseInfo& info : suite->cases()) {
      const bool sweep = !info.extends.empty();
      if (sweep && !exhaustive) continue;
      bool wanted = patterns.empty();
      for (const std::string& pattern : patterns) {
        if (!matches(pattern, info.name) && !(sweep && matches(pattern, info.extends))) continue;
        unmatched.erase(pattern);
        wanted = true;
      }
      if (wanted && (!sweep || swept.insert(info.batch).second)) chosen.push_back(info);
    }
  }
  if (!unmatched.empty()) {
    throw InputError(fmt::format("no case matches {}; 'clproof check --list' names them all",
                                 quote(*unmatched.begin())));
  }
  return chosen;
}

}  // namespace clproof

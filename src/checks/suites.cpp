#include "checks/suites.hpp"

#include <clproof/error.hpp>
#include "base/patterns.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace clproof {

std::string_view name_of(CaseStatus status) {
  constexpr std::array names{"pass", "fail", "crash", "timeout", "skip"};
  return names.at(static_cast<std::size_t>(status));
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
  std::vector<CaseInfo> all;
  for (const auto& [name, suite] : suites_) {
    for (const CaseInfo& info : suite->cases()) {
      if (exhaustive || info.extends.empty()) all.push_back(info);
    }
  }
  const std::set<std::string> wanted =
      matching(patterns, names_of(all), "case", "'clproof check --list' names them all");
  const auto extends_one = [&](const CaseInfo& sweep) {
    return std::any_of(wanted.begin(), wanted.end(),
                       [&](const std::string& name) { return name.starts_with(sweep.extends); });
  };
  std::set<std::string> swept;
  std::vector<CaseInfo> chosen;
  for (const CaseInfo& info : all) {
    if (info.extends.empty() ? wanted.contains(info.name)
                             : extends_one(info) && swept.insert(info.batch).second) {
      chosen.push_back(info);
    }
  }
  if (exhaustive && swept.empty()) {
    throw InputError(
        "--exhaustive sweeps half stores, and no chosen case is one; add 'half/vstore*'");
  }
  return chosen;
}

}  // namespace clproof

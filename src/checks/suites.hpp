#pragma once

#include "checks/case.hpp"

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace clproof {

/// Every suite, by the first part of its cases' names.
class Suites {
 public:
  Suites();

  Suite& of(const std::string& case_name) const;

  /// The cases that match any pattern, or all with none. With `exhaustive`, also a sweep for each
  /// rounding mode among them. A pattern that matches nothing throws InputError.
  std::vector<CaseInfo> select(const std::vector<std::string>& patterns, bool exhaustive) const;

 private:
  std::map<std::string, std::unique_ptr<Suite>> suites_;
};

}  // namespace clproof

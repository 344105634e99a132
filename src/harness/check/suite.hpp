#pragma once

#include "harness/check/case.hpp"
#include "harness/check/test_context.hpp"

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace clproof {

/// Makes a case's plans and executes them.
using RunCase = std::function<PlanResult(const std::string& name)>;

/// A family of cases. It reaches the driver only through plans, so it gets isolation, retries,
/// reports and reproducers for nothing.
class Suite {
 public:
  virtual ~Suite() = default;

  /// The same for every device.
  virtual std::vector<CaseInfo> cases() const = 0;

  /// Builds what some cases of one batch share. The device meets their requirements, and `context`
  /// outlives the result.
  virtual RunCase build(const std::vector<std::string>& names, TestContext& context) = 0;
};

struct SuiteEntry {
  /// Its cases' names start with this and a slash.
  std::string_view name;
  std::unique_ptr<Suite> (*make)();
};

}  // namespace clproof

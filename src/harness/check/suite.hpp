#pragma once

#include "core/base/lists.hpp"
#include "harness/check/case.hpp"
#include "harness/check/test_context.hpp"

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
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
  FindRule rule = [](const CaseResult& /*failure*/) {
    return Rule{.section = "OpenCL Numerical Compliance"};
  };
};

/// A suite whose cases are the rows of a table, each building its own program as it runs.
class TableSuite : public Suite {
 public:
  struct Row {
    CaseInfo info;
    std::function<PlanResult(TestContext&)> run;
  };

  explicit TableSuite(std::vector<Row> rows) : rows_(std::move(rows)) {}

  std::vector<CaseInfo> cases() const override { return transformed(rows_, &Row::info); }

  RunCase build(const std::vector<std::string>& /*names*/, TestContext& context) override {
    return [this, &context](const std::string& name) {
      const auto row = std::find_if(rows_.begin(), rows_.end(),
                                    [&](const Row& each) { return each.info.name == name; });
      return rows_.at(row - rows_.begin()).run(context);
    };
  }

 private:
  std::vector<Row> rows_;
};

}  // namespace clproof

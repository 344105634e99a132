#pragma once

#include "harness/check/suite.hpp"

#include <algorithm>
#include <utility>

namespace clproof {

/// A suite whose cases are the rows of a table, each building its own program as it runs.
class TableSuite : public Suite {
 public:
  struct Row {
    CaseInfo info;
    std::function<PlanResult(TestContext&)> run;
  };

  explicit TableSuite(std::vector<Row> rows) : rows_(std::move(rows)) {}

  std::vector<CaseInfo> cases() const override {
    std::vector<CaseInfo> infos(rows_.size());
    std::transform(rows_.begin(), rows_.end(), infos.begin(), std::mem_fn(&Row::info));
    return infos;
  }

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

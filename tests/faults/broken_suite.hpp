#pragma once

#include "harness/check/suite.hpp"

#include <array>
#include <cstdlib>
#include <stdexcept>

namespace clproof {

/// Cases with bugs of their own, which no driver is to blame for.
inline std::unique_ptr<Suite> make_broken_suite() {
  const auto row = [](const std::string& name, PlanResult (*run)(TestContext&)) {
    return TableSuite::Row{{.name = "broken/" + name, .batch = "broken"}, run};
  };
  return std::make_unique<TableSuite>(std::vector{
      row("throws",
          [](TestContext& /*context*/) -> PlanResult { throw std::out_of_range("a bug"); }),
      row("crashes", [](TestContext& /*context*/) -> PlanResult { std::abort(); }),
      row("checks-nothing", [](TestContext& /*context*/) { return PlanResult(); }),
      row("sound", [](TestContext& context) {
        TestPlan plan{.source = "kernel void put(global int* out) { *out = 7; }"};
        const Argument out = plan.add(PlanBuffer::output("out", {std::vector{7}}));
        plan.launches.push_back({"put", {{1}, {1}}, {out}});
        return context.execute(plan);
      })});
}

inline constexpr std::array<SuiteEntry, 1> broken_suites{{{"broken", make_broken_suite}}};

}  // namespace clproof

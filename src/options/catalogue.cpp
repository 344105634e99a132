#include "options/catalogue.hpp"

#include "core/base/patterns.hpp"
#include "harness/check/table_suite.hpp"
#include "options/benchmarks.hpp"
#include "options/plans.hpp"
#include "options/pricing/jobs.hpp"

namespace clproof::options {
namespace {

TableSuite::Row pricing_case(Job job) {
  const std::string name = "workload/" + workload_name(job);
  const CaseInfo info{.name = name,
                      .batch = name,
                      .requirements = {.fp64 = true},
                      .cost = 60,
                      .quick = job == Job::price || job == Job::implied_vol,
                      .family = "pricing"};
  return {info,
          [job](TestContext& context) { return context.execute_all(pricing_plans(job, context)); }};
}

std::unique_ptr<Suite> make_suite() {
  return std::make_unique<TableSuite>(
      std::vector{pricing_case(Job::american_greeks), pricing_case(Job::american_price),
                  pricing_case(Job::american_vol), pricing_case(Job::greeks),
                  pricing_case(Job::implied_vol), pricing_case(Job::price)});
}

std::vector<TunableWorkload> tunables(const DeviceInfo& device) {
  std::vector<TunableWorkload> all;
  for (const JobKind& kind : pricing_jobs) {
    const Job job = kind.job;
    const auto trials = [job](BenchmarkContext& bench) {
      return std::vector{item_named(pricing_benchmarks(), workload_name(job)).prepare(bench)};
    };
    all.push_back(tunable_workload(workload_name(job), {.fp64 = true}, pricing_knobs(job),
                                   pricing_tuning(device, job), trials));
  }
  return all;
}

}  // namespace

Catalogue catalogue() {
  return {.suites = {{"workload/pricing", make_suite}},
          .benchmarks = pricing_benchmarks(),
          .tunables = {tunables}};
}

}  // namespace clproof::options

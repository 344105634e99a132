#include "options/pricing/self_test.hpp"

#include "options/pricing/column_kernel.hpp"
#include "options/pricing/samples.hpp"
#include "options/pricing/reference.hpp"

namespace clproof::options {

Verdict test_pricing(const Program& program, Pricer::Job job, const PricingTuning& tuning) {
  // Not a multiple of any vector width. American references are slow.
  const std::size_t rows = kind_of(job).american() ? 23 : 251;
  const OptionTable table = test_options(job, rows);
  ColumnKernel kernel(program, job, tuning);
  const auto run = [&](const Columns& columns) {
    kernel.run(columns, {0, rows}, [](const std::byte* /*address*/) { return false; });
  };
  constexpr double unwritten = -1;
  std::vector<std::vector<double>> outputs(3 + greeks.size(), std::vector(rows, unwritten));
  std::vector statuses(rows, Status::bad_type);
  if (kind_of(job).solves()) {
    const std::vector<double> quotes = fair_quotes(table);
    const ImpliedVols results{outputs[0], statuses};
    run(columns_of(table.options(), quotes, results));
    return verify_implied_vols(table.options(), quotes, results);
  }
  Valuation results{.price = outputs[0], .call = outputs[1], .put = outputs[2], .status = statuses};
  for (std::size_t index = 0; kind_of(job).with_greeks() && index < greeks.size(); ++index) {
    results.*greeks[index].results = outputs[3 + index];
  }
  run(columns_of(table.options(), table.vol, results));
  return verify_valuation(rows, table.options(), table.vol, results);
}

}  // namespace clproof::options

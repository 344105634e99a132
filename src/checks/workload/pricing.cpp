#include "checks/workload/workloads.hpp"

#include "pricing/bounds.hpp"
#include "pricing/kernel_source.hpp"
#include "pricing/reference.hpp"
#include "pricing/samples.hpp"
#include "pricing/verify.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace clproof {
namespace {

// Not a multiple of any vector width.
constexpr std::size_t rows = 2003;

double quote_of(const OptionTable& table, std::size_t row) {
  return static_cast<double>(
      reference_valuation(option_at(table.options(), row), table.vol[row]).price.value);
}

Verdict run(Pricer& pricer, Pricer::Job job) {
  const OptionTable table = demanding_options(rows);
  std::vector<std::vector<double>> columns(1 + greeks.size(), std::vector<double>(rows));
  std::vector<Status> statuses(rows);
  if (job == Pricer::Job::implied_vol) {
    for (std::size_t row = 0; row < rows; ++row) columns[1][row] = quote_of(table, row);
    pricer.implied_vol(table.options(), columns[1], {columns[0], statuses});
    return verify_implied_vols(table.options(), columns[1], {columns[0], statuses});
  }
  Valuation results{.price = columns[0], .status = statuses};
  for (std::size_t index = 0; job == Pricer::Job::greeks && index < greeks.size(); ++index) {
    results.*greeks[index].results = columns[index + 1];
  }
  pricer.price(table.options(), table.vol, results);
  return verify_valuation(rows, table.options(), table.vol, results);
}

// Adds an output, whose size must be within the bound. Doubles of one sign are ordered as their
// bits.
void add_output(Experiment& experiment, const Expected& expected) {
  const auto bits = [](long double value) {
    return std::bit_cast<std::uint64_t>(static_cast<double>(std::max(value, 0.0L)));
  };
  if (std::isfinite(expected.bound)) {
    const long double size = std::abs(expected.value);
    experiment.requirements.push_back({experiment.arguments.size(), 8, 0,
                                       bits(size - expected.bound), bits(size + expected.bound),
                                       ~std::uint64_t{0} >> 1U});
  }
  experiment.add_buffer<double>(1);
}

}  // namespace

std::function<Verdict()> build_pricing(Pricer::Job job, const Bench& bench) {
  const auto pricer = std::make_shared<Pricer>(std::vector{bench.context.device()}, bench.build);
  pricer->prepare(job);
  return [pricer, job] { return run(*pricer, job); };
}

Experiment reproduce_pricing(Pricer::Job job, std::size_t row, const DeviceInfo& device) {
  const OptionTable table = demanding_options(rows);
  const Option option = option_at(table.options(), row);
  const double vol = table.vol[row];
  const bool solving = job == Pricer::Job::implied_vol;
  Experiment experiment{.source = pricing_source(job, pricing_tuning(device, job)),
                        .kernel = solving ? "implied_vol" : "price",
                        .range = {{1}, {1}}};
  experiment.add_value(cl_uint{1});
  experiment.add_value(cl_int{0});
  for (const double input :
       {static_cast<double>(option.type), option.spot, option.strike, option.time, option.rate,
        option.dividend, solving ? quote_of(table, row) : vol}) {
    experiment.add_buffer<double>(0);
    experiment.add_value(input);
  }
  experiment.add_buffer<Status>(0);
  const ReferenceValuation reference = reference_valuation(option, vol);
  if (solving) {
    const long double bound = bounds::relative_vol * vol + reference.price.bound / reference.vega;
    add_output(experiment, {vol, bound < bounds::largest_vol_error ? bound : INFINITY});
    return experiment;
  }
  add_output(experiment, reference.price);
  experiment.add_buffer<double>(0);
  experiment.add_buffer<double>(0);
  if (job == Pricer::Job::greeks) {
    for (const Expected& greek : reference.derivatives) add_output(experiment, greek);
  }
  return experiment;
}

}  // namespace clproof

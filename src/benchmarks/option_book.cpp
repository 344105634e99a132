#include "benchmarks/option_book.hpp"

#include "pricing/option.hpp"
#include "pricing/samples.hpp"
#include "pricing/verify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace clproof {
namespace {

// A prime, so that each option meets every lane.
constexpr std::size_t book_period = 32749;

std::size_t outputs_of(Pricer::Job job) {
  if (job == Pricer::Job::greeks) return 1 + greeks.size();
  return job == Pricer::Job::price ? 2 : 1;
}

// Most of the sample book is too far from the money for its quotes to determine a vol, which
// would leave a solver little to do. These are like listed options.
OptionTable quoted_options(std::size_t rows) {
  OptionTable table = sample_options({0, rows});
  for (std::size_t row = 0; row < rows; ++row) {
    table.time[row] = (table.time[row] - 0.9) / 4.5;
    table.vol[row] = 0.05 + 6 * table.vol[row];
    const double deviations = (table.strike[row] - 55) / 18;
    table.strike[row] =
        table.spot[row] * std::exp(deviations * table.vol[row] * std::sqrt(table.time[row]));
  }
  table.vol = fair_quotes(table);
  return table;
}

}  // namespace

OptionBook::OptionBook(const BenchmarkContext& bench, Pricer::Job job, const Allocate& allocate)
    : job_(job),
      rows_(
          std::max<std::size_t>(uncached_bytes(bench) / sizeof(double) / (5 + outputs_of(job)), 1)),
      period_(std::min(book_period, rows_)),
      statuses_(job == Pricer::Job::implied_vol ? rows_ : 0) {
  const auto new_array = [&] {
    memory_.push_back(allocate ? allocate(rows_) : std::make_unique_for_overwrite<double[]>(rows_));
    return std::span(memory_.back().get(), rows_);
  };
  const OptionTable table =
      job == Pricer::Job::implied_vol ? quoted_options(period_) : sample_options({0, period_});
  for (const auto* column : {&table.spot, &table.strike, &table.time, &table.rate, &table.vol}) {
    inputs_.push_back(new_array());
    for (std::size_t first = 0; first < rows_; first += period_) {
      std::copy_n(column->begin(), std::min(period_, rows_ - first), &inputs_.back()[first]);
    }
  }
  while (outputs_.size() < outputs_of(job)) {
    outputs_.push_back(new_array());
    std::fill(outputs_.back().begin(), outputs_.back().end(), -1.0);
  }
}

Options OptionBook::options_of(std::size_t rows) const {
  return {.spot = inputs_[0].first(rows),
          .strike = inputs_[1].first(rows),
          .time = inputs_[2].first(rows),
          .rate = inputs_[3].first(rows)};
}

Valuation OptionBook::valuation_of(std::size_t rows) const {
  if (job_ == Pricer::Job::price)
    return {.call = outputs_[0].first(rows), .put = outputs_[1].first(rows)};
  Valuation results{.price = outputs_[0].first(rows)};
  for (std::size_t index = 0; index < greeks.size(); ++index) {
    results.*greeks[index].results = outputs_[index + 1].first(rows);
  }
  return results;
}

Verdict OptionBook::verify() {
  Verdict verdict =
      job_ == Pricer::Job::implied_vol
          ? verify_implied_vols(options_of(period_), last(),
                                {outputs_[0].first(period_), std::span(statuses_).first(period_)})
          : verify_valuation(period_, options_of(period_), last(), valuation_of(period_));
  for (const std::span<double> output : outputs_) {
    verdict += Verdict::of(std::memcmp(output.data(), output.data() + period_,
                                       (rows_ - period_) * sizeof(double)) == 0,
                           "equal options have different results");
  }
  return verdict;
}

}  // namespace clproof

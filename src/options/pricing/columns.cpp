#include "options/pricing/columns.hpp"

#include <clproof/error.hpp>
#include "options/pricing/jobs.hpp"
#include "options/pricing/option.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof::options {
namespace {

// Gathers a call's arrays, and checks that they are equally long.
class ColumnsBuilder {
 public:
  ColumnsBuilder(const Options& options, const Column<double>& vol_or_quote,
                 std::span<Status> status)
      : american_(!all_european(options.style)) {
    columns_.on_forward = options.on_forward;
    input(options.type);
    for (const auto* column : {&options.spot, &options.strike, &options.time, &options.rate,
                               &options.dividend, &vol_or_quote}) {
      input(*column);
    }
    input(options.style);
    if (!american_) columns_.inputs.pop_back();
    output(status);
  }

  template <class T>
  void output(std::span<T> values) {
    if (!values.empty()) require_rows(values.size());
    wanted_ |= !values.empty();
    columns_.outputs.push_back(std::as_writable_bytes(values));
  }

  Columns columns(Job job) {
    columns_.job = american_ ? american_job(job) : job;
    if (columns_.rows > 0 && !wanted_) throw InputError("there is no array to put results in");
    return columns_;
  }

 private:
  template <class T>
  void input(const Column<T>& column) {
    if (!column.is_scalar()) require_rows(column.values().size());
    columns_.inputs.push_back(
        {std::as_bytes(column.values()), column.is_scalar() ? static_cast<double>(column[0]) : 0});
  }

  void require_rows(std::size_t rows) {
    if (sized_ && rows != columns_.rows) {
      throw InputError(
          fmt::format("arrays must be equally long, but have {} and {} rows", columns_.rows, rows));
    }
    columns_.rows = rows;
    sized_ = true;
  }

  Columns columns_;
  bool american_;
  bool sized_ = false;
  bool wanted_ = false;
};

}  // namespace

Columns columns_of(const Options& options, const Column<double>& vol, const Valuation& results) {
  ColumnsBuilder builder(options, vol, results.status);
  for (const std::span<double> prices : {results.price, results.call, results.put}) {
    builder.output(prices);
  }
  const auto wanted = [&](const Greek& greek) { return !(results.*greek.results).empty(); };
  if (std::none_of(greeks.begin(), greeks.end(), wanted)) return builder.columns(Job::price);
  for (const Greek& greek : greeks) builder.output(results.*greek.results);
  return builder.columns(Job::greeks);
}

Columns columns_of(const Options& options, const Column<double>& quote,
                   const ImpliedVols& results) {
  ColumnsBuilder builder(options, quote, results.status);
  builder.output(results.vol);
  return builder.columns(Job::implied_vol);
}

}  // namespace clproof::options

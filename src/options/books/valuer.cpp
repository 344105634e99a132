#include "options/books/valuer.hpp"

#include "options/csv/csv_writer.hpp"
#include "options/pricing/jobs.hpp"
#include "options/pricing/verify.hpp"

#include <fmt/core.h>

#include <utility>

namespace clproof::options {
namespace {

struct PricingCall {
  Options options;
  Column<double> vol;
  Valuation results;
};

// The calls of Pricer::price that fill `results`, whose first columns are the prices or vols.
std::vector<PricingCall> pricing_calls(const ValuationRequest& request, bool typed,
                                       const OptionTable& table, ResultTable& results) {
  auto& columns = results.columns;
  std::vector<PricingCall> calls{{table.options(), table.vol, {}}};
  if (request.solve_for_vol) {
    if (request.greeks.empty()) return {};
    calls[0].vol = columns[0];
  } else if (typed) {
    calls[0].results = {.price = columns[0], .status = results.statuses};
  } else {
    calls[0].results = {.call = columns[0], .put = columns[1], .status = results.statuses};
    if (!request.greeks.empty()) {
      calls.push_back({table.options(), table.vol, {}});
      calls[1].options.type = OptionType::put;
    }
  }
  std::size_t next = typed ? 1 : 2;
  for (PricingCall& call : calls) {
    for (const Greek& greek : request.greeks) call.results.*greek.results = columns[next++];
  }
  return calls;
}

}  // namespace

Pricer::Job ValuationRequest::job() const {
  const Pricer::Job pricing = greeks.empty() ? Pricer::Job::price : Pricer::Job::greeks;
  const Pricer::Job european = solve_for_vol ? Pricer::Job::implied_vol : pricing;
  return american ? american_job(european) : european;
}

void ResultTable::append_numbers(std::string& line, std::size_t row) const {
  for (const std::vector<double>& column : columns) {
    append_number(line, column[row]);
    line += ',';
  }
}

Valuer::Valuer(Pricer& pricer, ValuationRequest request, bool typed)
    : pricer_(pricer), request_(std::move(request)), typed_(typed) {
  using Names = std::vector<std::string>;
  names_ = typed ? Names{request_.solve_for_vol ? "implied_vol" : "price"} : Names{"call", "put"};
  for (const std::string& prefix : typed ? Names{""} : Names{"call_", "put_"}) {
    for (const Greek& greek : request_.greeks) names_.push_back(prefix + std::string(greek.name));
  }
}

std::vector<double> Valuer::vols_of(const OptionTable& table, const std::vector<double>& quotes) {
  std::vector<double> vols(table.size());
  std::vector<Status> statuses(table.size());
  const ImpliedVols results{vols, statuses};
  const std::scoped_lock lock(mutex_);
  totals_.time += time_passes(
      request_.passes, [&] { return pricer_.implied_vol(table.options(), quotes, results); });
  if (request_.verify) {
    totals_.verdict += totals_.stages.time(
        Stage::verifying, [&] { return verify_implied_vols(table.options(), quotes, results); });
  }
  return vols;
}

ResultTable Valuer::value(const OptionTable& table) {
  ResultTable results;
  results.columns.resize(names_.size());
  for (std::vector<double>& column : results.columns) column.resize(table.size());
  results.statuses.resize(table.size());
  const std::vector<PricingCall> calls = pricing_calls(request_, typed_, table, results);
  const ImpliedVols vols{results.columns[0], results.statuses};

  std::unique_lock lock(mutex_);
  totals_.time += time_passes(request_.passes, [&] {
    DeviceTime time;
    if (request_.solve_for_vol) time = pricer_.implied_vol(table.options(), table.vol, vols);
    for (const PricingCall& call : calls)
      time += pricer_.price(call.options, call.vol, call.results);
    return time;
  });
  const auto verify = [&] {
    if (request_.solve_for_vol)
      totals_.verdict += verify_implied_vols(table.options(), table.vol, vols);
    for (const PricingCall& call : calls) {
      totals_.verdict += verify_valuation(table.size(), call.options, call.vol, call.results);
    }
  };
  if (request_.verify) totals_.stages.time(Stage::verifying, verify);
  lock.unlock();

  if (!request_.desk_units) return results;
  for (const PricingCall& call : calls) {
    for (const Greek& greek : request_.greeks) {
      for (double& value : call.results.*greek.results) value /= greek.desk_divisor;
    }
  }
  return results;
}

}  // namespace clproof::options

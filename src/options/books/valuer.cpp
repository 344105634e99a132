#include "options/books/valuer.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"
#include "options/csv/csv.hpp"
#include "options/pricing/jobs.hpp"
#include "options/pricing/reference.hpp"

#include <algorithm>
#include <utility>

namespace clproof::options {
namespace {

struct PricingCall {
  Options options;
  Column<double> vol;
  Valuation results;
};

// The calls of Pricer::price that fill `results`, whose first columns are the prices or vols.
std::vector<PricingCall> pricing_calls(const ValuationRequest& request, bool has_type,
                                       const OptionTable& table, ResultTable& results) {
  auto& columns = results.columns;
  std::vector<PricingCall> calls{{table.options(), table.vol, {}}};
  if (request.solve_for_vol) {
    if (request.greeks.empty()) return {};
    calls[0].vol = columns[0];
  } else if (has_type) {
    calls[0].results = {.price = columns[0], .status = results.statuses};
  } else {
    calls[0].results = {.call = columns[0], .put = columns[1], .status = results.statuses};
    if (!request.greeks.empty()) {
      calls.push_back({table.options(), table.vol, {}});
      calls[1].options.type = OptionType::put;
    }
  }
  std::size_t next = has_type ? 1 : 2;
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

std::vector<Greek> greeks_named(std::string_view list) {
  std::vector<Greek> chosen;
  for (const std::string& name : split(list, ", ")) {
    const auto is_named = [&](const Greek& greek) { return greek.name == lower_case(name); };
    const auto* found = std::ranges::find_if(greeks, is_named);
    if (found == greeks.end()) {
      throw InputError(
          quote(name) +
          " is not delta, gamma, vega, theta, rho, dividend_rho, vanna, volga or charm");
    }
    std::erase_if(chosen, is_named);
    chosen.push_back(*found);
  }
  return chosen;
}

void ResultTable::append_numbers(std::string& line, std::size_t row) const {
  for (const std::vector<double>& column : columns) {
    append_number(line, column[row]);
    line += ',';
  }
}

Valuer::Valuer(Pricer& pricer, ValuationRequest request, bool has_type)
    : pricer_(pricer), request_(std::move(request)), has_type_(has_type) {
  using Names = std::vector<std::string>;
  names_ =
      has_type ? Names{request_.solve_for_vol ? "implied_vol" : "price"} : Names{"call", "put"};
  for (const std::string& prefix : has_type ? Names{""} : Names{"call_", "put_"}) {
    for (const Greek& greek : request_.greeks) names_.push_back(prefix + std::string(greek.name));
  }
}

void Valuer::warm_up() {
  ValuationRequest once = request_;
  once.passes = 1;
  once.verify = false;
  Valuer(pricer_, once, true).value(once.american ? american_options(1) : sample_options({0, 1}));
}

void Valuer::solve(const OptionTable& table, const std::vector<double>& quotes,
                   const ImpliedVols& results) {
  const std::scoped_lock lock(mutex_);
  totals_.time += time_passes(
      request_.passes, [&] { return pricer_.implied_vol(table.options(), quotes, results); });
  if (request_.verify) {
    totals_.verdict += totals_.stages.time(
        Stage::verifying, [&] { return verify_implied_vols(table.options(), quotes, results); });
  }
}

std::vector<double> Valuer::vols_of(const OptionTable& table, const std::vector<double>& quotes) {
  std::vector<double> vols(table.size());
  std::vector<Status> statuses(table.size());
  solve(table, quotes, {vols, statuses});
  return vols;
}

ResultTable Valuer::value(const OptionTable& table) {
  ResultTable results;
  results.columns.resize(names_.size());
  for (std::vector<double>& column : results.columns) column.resize(table.size());
  results.statuses.resize(table.size());
  if (request_.solve_for_vol) solve(table, table.vol, {results.columns[0], results.statuses});
  for (const PricingCall& call : pricing_calls(request_, has_type_, table, results)) {
    {
      const std::scoped_lock lock(mutex_);
      totals_.time += time_passes(
          request_.passes, [&] { return pricer_.price(call.options, call.vol, call.results); });
      if (request_.verify) {
        totals_.verdict += totals_.stages.time(Stage::verifying, [&] {
          return verify_valuation(table.size(), call.options, call.vol, call.results);
        });
      }
    }
    if (!request_.desk_units) continue;
    for (const Greek& greek : request_.greeks) {
      for (double& value : call.results.*greek.results) value /= greek.desk_divisor;
    }
  }
  return results;
}

}  // namespace clproof::options

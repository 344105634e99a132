#include "options/books/chains.hpp"

#include "core/base/lists.hpp"
#include "options/books/median.hpp"

namespace clproof::options {
namespace {

// The median of five outvotes two stale quotes.
constexpr std::size_t max_pairs = 5;
// The limit on |ln(strike / forward)|. Further out, an error in the rate matters as much as the
// forward.
constexpr double max_log_moneyness = 0.3;

bool has_expiry(const Rows& rows, std::size_t row) {
  return rows.table.time[row] > 0 && !rows.has_error(row);
}

double carried_forward(const Option& option) {
  return option.spot * std::exp((option.rate - option.dividend) * option.time);
}

double growth_factor(const Option& option) { return std::exp(option.rate * option.time); }

double parity_forward(const Pair& pair) {
  return pair.call.option.strike +
         growth_factor(pair.call.option) * (pair.call.price - pair.put.price);
}

struct ForwardEstimate {
  const Expiry* expiry = nullptr;
  std::vector<Pair> pairs;
  double forward = NAN;
  // Another forward that many of the pairs imply, or NaN.
  double second_forward = NAN;
  // The last step towards an American forward, and the residual that caused it.
  double step = 0;
  double residual = 0;
};

double median_by_parity(const std::vector<Pair>& pairs) {
  if (pairs.empty()) return NAN;
  return median(transformed(pairs, parity_forward), carried_forward(pairs.front().call.option));
}

// A second forward, if more than a stale few of the pairs near the money are far from the first.
double find_second_forward(double forward, const std::vector<Pair>& pairs) {
  std::size_t count = 0;
  std::vector<double> others;
  for (const Pair& pair : pairs) {
    const double own = parity_forward(pair);
    if (!(std::abs(std::log(own / pair.call.option.strike)) <= max_log_moneyness)) continue;
    ++count;
    if (std::abs(std::log(own / forward)) > 0.1) others.push_back(own);
  }
  return others.size() >= 2 && 8 * others.size() > count ? median(others, forward) : NAN;
}

ForwardEstimate estimate_by_parity(const Expiry& expiry, std::vector<Quote> quotes) {
  std::vector<Pair> pairs = pairs_of(std::move(quotes));
  const double rough = median_by_parity(pairs);
  const double second_forward = find_second_forward(rough, pairs);
  const auto distance = [&](const Pair& pair) {
    return std::abs(std::log(pair.call.option.strike / rough));
  };
  std::erase_if(pairs, [&](const Pair& pair) { return !(distance(pair) <= max_log_moneyness); });
  std::ranges::stable_sort(pairs, {}, distance);
  pairs.resize(std::min(pairs.size(), max_pairs));
  pairs.shrink_to_fit();
  const double forward = median_by_parity(pairs);
  return {&expiry, std::move(pairs), forward > 0 ? forward : NAN, second_forward};
}

// Parity does not hold for American options, but a call and a put still share a vol. For each pair,
// this finds the vol of the one that is out of the money, and prices both at it. It returns the
// error in the call less the put, as a change of the forward.
std::vector<double> american_residuals(const std::vector<ForwardEstimate*>& estimates,
                                       Pricer& pricer, const Control& control) {
  OptionTable table;
  for (const ForwardEstimate* estimate : estimates) {
    for (const Pair& pair : estimate->pairs) {
      const Quote& outside = pair.call.price < pair.put.price ? pair.call : pair.put;
      table.append(with_forward(outside.option, estimate->forward), outside.price);
    }
  }
  std::vector<double> vols(table.size());
  std::vector<double> calls(table.size());
  std::vector<double> puts(table.size());
  pricer.implied_vol(table.options(), table.vol, {vols}, control);
  pricer.price(table.options(), vols, {.call = calls, .put = puts}, control);
  std::vector<double> residuals;
  for (const ForwardEstimate* estimate : estimates) {
    for (const Pair& pair : estimate->pairs) {
      const double modelled = calls[residuals.size()] - puts[residuals.size()];
      residuals.push_back(growth_factor(pair.call.option) *
                          (pair.call.price - pair.put.price - modelled));
    }
  }
  return residuals;
}

void refine_american(std::vector<ForwardEstimate*> active, Pricer& pricer, const Control& control) {
  for (int round = 0; round < 24 && !active.empty(); ++round) {
    const std::vector<double> residuals = american_residuals(active, pricer, {control.stop});
    auto first = residuals.begin();
    for (ForwardEstimate* estimate : active) {
      const auto end = first + std::ssize(estimate->pairs);
      const double given = carried_forward(estimate->pairs.front().call.option);
      const double residual = median({std::exchange(first, end), end}, given - estimate->forward);
      // A secant step. Early exercise makes prices respond less than parity says, never more.
      const double gain = estimate->step / (estimate->residual - residual);
      estimate->step = residual * (gain > 1 ? std::min(gain, 4.0) : 1);
      estimate->residual = residual;
      estimate->forward += estimate->step;
    }
    std::erase_if(active, [](const ForwardEstimate* estimate) {
      return !(std::abs(estimate->step) > 1e-8 * estimate->forward);
    });
  }
}

std::string list_some(const std::vector<const Expiry*>& expiries) {
  constexpr std::size_t named = 3;
  std::string text = describe(*expiries[0]);
  for (std::size_t index = 1; index < std::min(named, expiries.size()); ++index)
    text += ", " + describe(*expiries[index]);
  return expiries.size() > named ? text + ", ..." : text;
}

void report_few_pairs(const std::vector<ForwardEstimate>& estimates, Notices& notices) {
  std::vector<const Expiry*> lacking;
  std::vector<const Expiry*> thin;
  for (const ForwardEstimate& estimate : estimates) {
    if (!(estimate.forward > 0)) {
      lacking.push_back(estimate.expiry);
    } else if (estimate.pairs.size() < 3) {
      thin.push_back(estimate.expiry);
    }
  }
  if (!lacking.empty()) {
    notices.warn(
        "--imply-forward found too few pairs of a call and a put near the money for {} of {} "
        "expiries ({}). Their implied_forward is empty, and they keep the given spot, rate and "
        "dividend",
        lacking.size(), estimates.size(), list_some(lacking));
  }
  if (!thin.empty()) {
    notices.note(
        "the forwards of {} of {} expiries rest on one or two pairs, so a stale quote would move "
        "them ({})",
        thin.size(), estimates.size(), list_some(thin));
  }
}

void report_second_forwards(const std::vector<ForwardEstimate>& estimates, Notices& notices) {
  const auto split = std::ranges::find_if(estimates, [](const ForwardEstimate& each) {
    return each.forward > 0 && each.second_forward > 0;
  });
  if (split == estimates.end()) return;
  notices.warn(
      "the forward for {} is {:.5g}, but many of its pairs imply one near {:.5g}. The book may "
      "hold several underlyings or dates; name them with --column underlying=HEADER or date=HEADER",
      describe(*split->expiry), split->forward, split->second_forward);
}

void report_huge_yields(const std::vector<ForwardEstimate*>& american, Notices& notices) {
  for (const ForwardEstimate* estimate : american) {
    const Option& given = estimate->pairs.front().call.option;
    const double yield = with_forward(given, estimate->forward).dividend;
    if (!(std::abs(yield - given.dividend) > max_likely_yield)) continue;
    notices.warn(
        "the forward for {} implies a yield of {:.0f}%, which distorts theta and charm. A cash "
        "dividend is due, or the spot is from another moment than the quotes (--spot)",
        describe(*estimate->expiry), 100 * yield);
    return;
  }
}

}  // namespace

Forwards imply_forwards(Book& book, Valuer& valuer, const Control& control) {
  Chain chain;
  const auto gather = [&](const BookBlock& block) -> Delivery {
    Chain part;
    for (std::size_t row = 0; row < block.rows.size(); ++row) {
      if (!has_expiry(block.rows, row)) continue;
      std::vector<Quote>& quotes = part[expiry_of(block.rows, row)];
      if (is_traded(block.rows, row)) quotes.push_back(quote_at(block.rows, row));
    }
    return [&, part = std::move(part)] {
      for (const auto& [expiry, quotes] : part) append(chain[expiry], quotes);
    };
  };
  book.stream(gather, control, Book::Pass::not_last);

  std::vector<ForwardEstimate> estimates;
  for (auto& [expiry, quotes] : chain) {
    estimates.push_back(estimate_by_parity(expiry, std::move(quotes)));
  }
  std::vector<ForwardEstimate*> american;
  for (ForwardEstimate& estimate : estimates) {
    if (estimate.expiry->style == ExerciseStyle::american && estimate.forward > 0) {
      american.push_back(&estimate);
    }
  }
  refine_american(american, valuer.pricer(), control);
  Forwards forwards;
  for (const ForwardEstimate& estimate : estimates) {
    if (estimate.forward > 0) forwards.emplace(*estimate.expiry, estimate.forward);
  }
  report_few_pairs(estimates, book.notices());
  report_second_forwards(estimates, book.notices());
  if (!valuer.request().greeks.empty()) report_huge_yields(american, book.notices());
  return forwards;
}

std::vector<double> apply_forwards(const Forwards& forwards, Rows& rows) {
  OptionTable& table = rows.table;
  table.dividend.resize(table.size());
  std::vector<double> applied(table.size(), NAN);
  std::vector<RowError> unpaired;
  for (std::size_t row = 0; row < table.size(); ++row) {
    if (!has_expiry(rows, row)) continue;
    const auto found = forwards.find(expiry_of(rows, row));
    if (found == forwards.end()) {
      if (std::isnan(table.spot[row]))
        unpaired.push_back({row, RowError::Kind::unpaired, Field::forward});
      continue;
    }
    table.set_forward(row, found->second);
    applied[row] = found->second;
  }
  append(rows.errors, unpaired);
  std::ranges::sort(rows.errors, {}, &RowError::row);
  return applied;
}

}  // namespace clproof::options

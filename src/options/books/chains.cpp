#include "options/books/chains.hpp"

#include "core/base/text.hpp"

#include <fmt/chrono.h>

#include <cctype>
#include <tuple>

namespace clproof::options {
namespace {

double cell_of(const std::vector<double>& column, std::size_t row) {
  return column.empty() ? NAN : column[row];
}

}  // namespace

Expiry expiry_of(const Rows& rows, std::size_t row) {
  const MarketData& market = rows.market;
  const double valued_at = cell_of(market.valued_at, row);
  const double expires_at = cell_of(market.expires_at, row);
  std::string name = market.underlying.empty() ? "" : market.underlying[row];
  for (char& letter : name) {
    letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  }
  const double spot = rows.table.spot[row];
  const bool is_named = !name.empty() && !std::isnan(valued_at);
  return {std::move(name),
          std::isnan(valued_at) ? 0 : std::floor(valued_at / 60),
          std::isnan(expires_at) ? rows.table.time[row] : expires_at,
          is_named || std::isnan(spot) ? 0 : spot,
          rows.table.style.empty() ? ExerciseStyle::european : rows.table.style[row],
          !std::isnan(expires_at)};
}

std::string describe(const Expiry& expiry) {
  const auto day = [](double seconds) {
    return fmt::format("{:%F}", fmt::gmtime(static_cast<std::time_t>(seconds)));
  };
  return fmt::format("{}{}{}{}", printable(expiry.underlying), expiry.underlying.empty() ? "" : " ",
                     expiry.expires_is_moment ? day(expiry.expires)
                                              : fmt::format("{:.4g} days", 365 * expiry.expires),
                     expiry.valued_at == 0 ? "" : " on " + day(60 * expiry.valued_at));
}

bool is_traded(const Rows& rows, std::size_t row) {
  const OptionTable& table = rows.table;
  const auto positive = [](double value) { return value > 0 && std::isfinite(value); };
  return positive(table.vol[row]) && positive(table.time[row]) && positive(table.strike[row]) &&
         std::isfinite(table.rate[row]) && cell_of(rows.market.bid, row) != 0;
}

Quote quote_at(const Rows& rows, std::size_t row) {
  const OptionTable& table = rows.table;
  const double half_spread = (cell_of(rows.market.ask, row) - cell_of(rows.market.bid, row)) / 2;
  return {option_at(table.options(), row), table.vol[row], half_spread > 0 ? half_spread : 0, NAN,
          cell_of(rows.market.stated_vol, row)};
}

std::vector<Pair> pairs_of(std::vector<Quote> quotes) {
  std::ranges::sort(quotes, {}, [](const Quote& quote) {
    return std::tuple(quote.option.strike, quote.option.type, quote.price, quote.half_spread,
                      quote.option.time);
  });
  std::vector<Pair> pairs;
  for (auto first = quotes.begin(); first != quotes.end();) {
    const auto end = std::find_if(first, quotes.end(), [&](const Quote& quote) {
      return quote.option.strike != first->option.strike;
    });
    const auto calls = std::find_if(
        first, end, [](const Quote& quote) { return quote.option.type == OptionType::call; });
    // The puts sort first.
    if (calls != first && calls != end) {
      pairs.push_back({calls[(end - calls) / 2], first[(calls - first) / 2]});
    }
    first = end;
  }
  return pairs;
}

}  // namespace clproof::options

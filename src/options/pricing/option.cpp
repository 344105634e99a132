#include "options/pricing/option.hpp"

#include <clproof/error.hpp>
#include "core/base/lists.hpp"
#include "options/pricing/bounds.hpp"

#include <fmt/core.h>

#include <cmath>

namespace clproof::options {
namespace {

struct StatusText {
  std::string_view name;
  std::string_view meaning;
};

constexpr std::array<StatusText, 17> status_texts{{
    {"ok", "it has a result"},
    {"out_of_range", "its amounts, plain or discounted, are too large or small for a double"},
    {"bad_type", "type must be call or put"},
    {"bad_spot", "spot must be a number above 0"},
    {"bad_strike", "strike must be a number above 0"},
    {"bad_time", "time must be a number of years"},
    {"bad_rate", "rate must be a number"},
    {"bad_dividend",
     "dividend must be a number, and cash dividends must come to less than the spot"},
    {"bad_vol", "vol must be a number from 0 up"},
    {"expired", "the contract has expired"},
    {"no_quote", "there is no quote"},
    {"below_intrinsic", "the quote is below the discounted intrinsic value"},
    {"above_upper_bound", "the quote is above what any vol gives"},
    {"undetermined", "many vols give this quote"},
    {"bad_style", "style must be american or european"},
    {"two_boundaries", "these negative rates give an American option two exercise boundaries"},
    {"unsupported", "its vol, rates or dividends are outside the range in which prices are right"},
}};

const StatusText& status_text(Status status) {
  const auto index = static_cast<std::size_t>(status);
  if (index >= status_texts.size())
    throw Error("the device gave a status that does not exist; 'clproof check' tests the driver");
  return status_texts[index];
}

bool in_range(double amount, double rate, double time) {
  const double discounted = amount * std::exp(-rate * time);
  return std::abs(rate * time) <= bounds::largest_growth && amount >= bounds::smallest_amount &&
         discounted >= bounds::smallest_amount && std::isfinite(discounted);
}

double min_spread(const CarryOfPut& put) {
  const double drift = put.rate - put.dividend;
  return std::max({drift / bounds::drift_away, -drift / bounds::drift_towards,
                   bounds::smallest_american_spread});
}

Status diagnose_cash(const Option& option, double spread) {
  const double carry = std::max(std::abs(option.rate), std::abs(option.dividend)) * option.time;
  const bool supported = spread <= bounds::largest_cash_spread &&
                         carry <= bounds::largest_cash_carry &&
                         option.cash_dividends().size() <= bounds::max_cash_dividends &&
                         option.spot <= bounds::largest_cash_moneyness * option.strike &&
                         option.strike <= bounds::largest_cash_moneyness * option.spot;
  if (!supported) return Status::unsupported;
  // Its upper boundary may be many strikes away, where the grid is too coarse for the bound.
  if (option.type == OptionType::call && may_pay_early(option) && option.dividend < 0)
    return Status::two_boundaries;
  if (!(option.cash_value() < option.spot)) return Status::bad_dividend;
  const double largest = bounds::largest_cash_amount * option.strike;
  const auto is_small = [&](const CashDividend& each) { return each.amount <= largest; };
  return std::ranges::all_of(option.cash_dividends(), is_small) ? Status::ok : Status::unsupported;
}

Status diagnose_exercise(const Option& option, double spread) {
  if (option.pays_cash()) return diagnose_cash(option, spread);
  if (!may_pay_early(option) || spread < bounds::smallest_american_spread) return Status::ok;
  const CarryOfPut put = carry_of_put(option);
  if (put.rate < 0) return Status::two_boundaries;
  const bool supported = std::max(put.rate, std::abs(put.dividend)) <= bounds::largest_carry &&
                         spread >= min_spread(put) && spread <= bounds::largest_american_spread;
  return supported ? Status::ok : Status::unsupported;
}

}  // namespace

double Option::cash_value() const {
  double sum = 0;
  for (const CashDividend& each : cash_dividends())
    sum += each.amount * std::exp((dividend - rate) * each.time);
  return sum;
}

Options OptionTable::options() const {
  Options view{
      .spot = spot, .strike = strike, .time = time, .rate = rate, .on_forward = on_forward};
  if (!type.empty()) view.type = type;
  if (!dividend.empty()) view.dividend = dividend;
  if (!style.empty()) view.style = style;
  if (!schedule.empty()) view.cash_dividends = schedule;
  return view;
}

void OptionTable::append(const Option& option, double vol_or_quote) {
  type.push_back(option.type);
  spot.push_back(option.spot);
  strike.push_back(option.strike);
  time.push_back(option.time);
  rate.push_back(option.rate);
  dividend.push_back(option.dividend);
  vol.push_back(vol_or_quote);
  style.push_back(option.style);
  if (schedule.empty() && option.schedule.empty()) return;
  schedule.resize(size() - 1);
  schedule.push_back(option.schedule);
}

void OptionTable::set_forward(std::size_t row, double forward) {
  const Option option = with_forward(option_at(options(), row), forward);
  spot[row] = option.spot;
  dividend[row] = option.dividend;
}

DividendSchedule after_years(const DividendSchedule& schedule, double years) {
  if (years == 0 || schedule.empty()) return schedule;
  return DividendSchedule(transformed(schedule.until(HUGE_VAL), [&](CashDividend each) {
    return CashDividend{each.time - years, each.amount};
  }));
}

Option with_forward(Option option, double forward) {
  // Over a short life a gap comes from a stale spot or a cash dividend, and as a yield it would
  // swamp theta. But exercise pays by the spot, so an American option keeps its own.
  const bool is_short = option.time < 0.25 && option.style == ExerciseStyle::european;
  if (option.on_forward || std::isnan(option.spot) || (is_short && option.spot > 0)) {
    option.spot =
        forward * std::exp((option.dividend - option.rate) * option.time) + option.cash_value();
    return option;
  }
  // What the cash is worth depends a little on the yield.
  for (int round = option.pays_cash() ? 12 : 1; round > 0; --round) {
    option.dividend =
        option.rate - std::log(forward / (option.spot - option.cash_value())) / option.time;
  }
  return option;
}

RowCount::RowCount(const Options& options) {
  add(options.type, options.spot, options.strike, options.time, options.rate, options.dividend,
      options.style, options.cash_dividends);
}

void RowCount::require(std::size_t rows) {
  if (value_or(rows) != rows) {
    throw InputError(
        fmt::format("arrays must be equally long, but have {} and {} rows", value_or(0), rows));
  }
  emplace(rows);
}

CashTable cash_table(const Options& options, std::size_t rows) {
  const auto paid = [&](std::size_t row) {
    return options.cash_dividends[row].until(options.time[row]);
  };
  CashTable table{.count = 1};
  for (std::size_t row = 0; row < rows; ++row)
    table.count = std::max(table.count, paid(row).size());
  table.numbers.resize(2 * table.count * rows);
  for (std::size_t row = 0; row < rows; ++row) {
    double* next = &table.numbers[2 * table.count * row];
    for (const auto& [time, amount] : paid(row)) {
      *next++ = time;
      *next++ = amount;
    }
  }
  return table;
}

CarryOfPut carry_of_put(const Option& option) {
  const double rate = option.rate * option.time;
  const double dividend = option.dividend * option.time;
  return option.type == OptionType::call ? CarryOfPut{dividend, rate} : CarryOfPut{rate, dividend};
}

bool may_pay_early(const Option& option) {
  const CarryOfPut put = carry_of_put(option);
  return option.style == ExerciseStyle::american &&
         std::max(put.rate, put.rate - put.dividend) > bounds::smallest_carry;
}

VolRange supported_vols(const Option& option) {
  if (option.pays_cash())
    return {1e-4, bounds::largest_cash_spread / std::sqrt(option.time) * (1 - 1e-12)};
  // A little inside, so that rounding does not take either end out.
  return {min_spread(carry_of_put(option)) / std::sqrt(option.time) * (1 + 1e-12),
          bounds::largest_american_spread / std::sqrt(option.time) * (1 - 1e-12)};
}

std::string_view meaning_of(Status status) { return status_text(status).meaning; }

Status diagnose(const Option& option, double vol) {
  if (option.type != OptionType::call && option.type != OptionType::put) return Status::bad_type;
  if (option.style != ExerciseStyle::european && option.style != ExerciseStyle::american) {
    return Status::bad_style;
  }
  if (!std::isfinite(option.spot) || option.spot <= 0) return Status::bad_spot;
  if (!std::isfinite(option.strike) || option.strike <= 0) return Status::bad_strike;
  if (!std::isfinite(option.time)) return Status::bad_time;
  if (option.time < 0) return Status::expired;
  if (!std::isfinite(option.rate)) return Status::bad_rate;
  if (!std::isfinite(option.dividend)) return Status::bad_dividend;
  if (!std::isfinite(vol) || vol < 0) return Status::bad_vol;
  const bool fits = in_range(option.spot, option.dividend, option.time) &&
                    in_range(option.strike, option.rate, option.time) &&
                    std::isfinite(vol * std::sqrt(option.time));
  return fits ? diagnose_exercise(option, vol * std::sqrt(option.time)) : Status::out_of_range;
}

}  // namespace clproof::options

std::string_view clproof::name_of(Status status) { return options::status_text(status).name; }

#include "options/books/chains.hpp"

#include "core/base/lists.hpp"
#include "options/books/median.hpp"
#include "options/pricing/reference.hpp"

namespace clproof::options {
namespace {

// More than the largest chain has, and few enough that a long book does not notice.
constexpr std::size_t max_rows = 40'000;

double moneyness_of(const Option& option) {
  return std::log(option.spot / option.strike) + (option.rate - option.dividend) * option.time;
}

// Half of the bid-ask spread, as a change of vol.
double vol_half_spread(const Quote& quote) {
  if (quote.half_spread == 0) return 0;
  return quote.half_spread / static_cast<double>(european_valuation(quote.option, quote.vol).vega);
}

bool is_underpriced(const Quote& quote) {
  return quote.price + quote.half_spread <
         quote.option.exercise_value() - 1e-6 * quote.option.strike;
}

// Whether early exercise accounts for most of the gap, in most of a sample of the pairs.
bool look_american(const std::vector<Pair>& pairs) {
  const auto rules_out = [](const Pair& pair) {
    return is_underpriced(pair.call) || is_underpriced(pair.put);
  };
  if (std::ranges::any_of(pairs, rules_out)) return false;
  constexpr std::size_t max_tried = 7;
  std::vector<double> shares;
  for (std::size_t index = 0; index < pairs.size(); index += pairs.size() / max_tried + 1) {
    const Pair& pair = pairs[index];
    const double vol = std::min(pair.call.vol, pair.put.vol);
    const auto added_vol = [&](Option option) -> long double {
      if (option.style == ExerciseStyle::american) return 0;
      option.style = ExerciseStyle::american;
      if (diagnose(option, vol) != Status::ok) return 0;
      const ReferenceValuation european = european_valuation(option, vol);
      return (reference_valuation(option, vol, Derivatives::none).price.value -
              european.price.value) /
             european.vega;
    };
    shares.push_back(static_cast<double>(added_vol(pair.put.option) - added_vol(pair.call.option)) /
                     (pair.put.vol - pair.call.vol));
  }
  return median(shares) > 0.5;
}

std::optional<std::string> calls_against_puts(const Chain& chain, bool forwards_are_implied) {
  std::size_t count = 0;
  bool has_bids = false;
  std::vector<Pair> apart;
  std::vector<double> gaps;
  for (const auto& [expiry, quotes] : chain) {
    for (const Pair& pair : pairs_of(quotes)) {
      ++count;
      has_bids = has_bids || pair.call.half_spread > 0;
      const double gap = std::abs(pair.put.vol - pair.call.vol);
      const double allowed = std::max(0.0025, 0.01 * pair.call.vol);
      if (gap <= allowed || gap <= allowed + vol_half_spread(pair.call) + vol_half_spread(pair.put))
        continue;
      apart.push_back(pair);
      gaps.push_back(gap);
    }
  }
  if (3 * apart.size() <= count) return std::nullopt;
  const char* cause =
      "spot, rate or dividend may be off; --imply-forward takes the forward from the quotes";
  if (forwards_are_implied) {
    cause = has_bids ? "rate may be wrong (--rate)"
                     : "prices may be trades of different moments, or the rate wrong (--rate)";
  }
  // A missing dividend has much the same effect as early exercise, so both are named.
  return fmt::format(
      "the call and the put of one strike should imply one vol, but {} of {} pairs near the money "
      "differ by a median {:.2g} points. {} {}",
      apart.size(), count, 100 * median(gaps),
      look_american(apart) ? "The options look American; if they are, add --style american. Or the"
                           : "The",
      cause);
}

// A call less a put, less the same at a higher strike, is a loan if the options are European. So
// such a box shows the rate, whatever the forward is.
std::optional<std::string> rate_against_boxes(const Chain& chain) {
  constexpr double max_half_spread = 0.025;
  // One rate stands for a whole curve.
  constexpr double allowed = 0.015;
  std::size_t count = 0;
  std::vector<double> rates;
  for (const auto& [expiry, quotes] : chain) {
    if (expiry.style != ExerciseStyle::european) continue;
    const std::vector<Pair> pairs = pairs_of(quotes);
    for (std::size_t index = 0; index < pairs.size() / 2; ++index) {
      const Pair& low = pairs[index];
      const Pair& high = pairs[pairs.size() - 1 - index];
      const Option& option = low.call.option;
      const double lent = low.call.price - low.put.price - high.call.price + high.put.price;
      // The errors of four middles partly cancel, so each counts for half.
      const double half_spread = (low.call.half_spread + low.put.half_spread +
                                  high.call.half_spread + high.put.half_spread) /
                                 (2 * lent * option.time);
      // Without bids and asks the prices may be trades of different days.
      if (!(half_spread > 0 && half_spread < max_half_spread)) continue;
      ++count;
      const double rate = std::log((high.call.option.strike - option.strike) / lent) / option.time;
      if (std::abs(rate - option.rate) > allowed + half_spread) rates.push_back(rate);
    }
  }
  if (2 * rates.size() <= count) return std::nullopt;
  return fmt::format(
      "as European options, the calls and puts imply a rate near {:.1f}%, which is not the one "
      "given. Check --rate; or if the options are American, add --style american",
      100 * median(rates));
}

// An implied forward cannot mend this, as exercise pays by the spot.
void check_spot_against_asks(const VolChecks::Sample& sample, Notices& notices) {
  if (10 * sample.underpriced <= sample.exercisable) return;
  notices.warn(
      "{} of {} American options in the money are offered for less than exercise would pay. The "
      "spot is probably from another moment than the quotes (--spot, --column spot=HEADER), or "
      "the options are European (--style)",
      sample.underpriced, sample.exercisable);
}

const char* cause_of_ratio(double ratio, bool forwards_are_implied) {
  if (std::abs(std::log(ratio)) > std::log(30.0)) {
    return "The book's are probably in another unit (--percent vol, --fraction vol), or the "
           "quotes are (--premium, --scale)";
  }
  if (forwards_are_implied) {
    return "The book's may rest on another forward. Else check the time to expiry (--date, "
           "--clock, --settlement) and the unit of the quotes (--premium, --scale)";
  }
  return "Check the time to expiry (--date, --clock, --settlement), the forward (--spot, --rate, "
         "--imply-forward) and the unit of the quotes (--premium, --scale)";
}

void check_stated_vols(const Chain& chain, bool forwards_are_implied, Notices& notices) {
  std::size_t count = 0;
  std::vector<double> ratios;
  for (const auto& [expiry, quotes] : chain) {
    for (const Quote& quote : quotes) {
      if (!(quote.stated_vol > 0)) continue;
      ++count;
      // Vendors differ this much in how they count time and carry.
      const double gap = std::abs(quote.vol - quote.stated_vol) - 0.08 * quote.stated_vol;
      if (gap > 0 && gap > vol_half_spread(quote)) ratios.push_back(quote.vol / quote.stated_vol);
    }
  }
  if (2 * ratios.size() <= count) return;
  const double ratio = median(ratios);
  notices.warn(
      "{} of {} vols near the money differ from the book's own, and are a median {:.3g} times "
      "them. {}",
      ratios.size(), count, ratio, cause_of_ratio(ratio, forwards_are_implied));
}

}  // namespace

VolChecks::Sample VolChecks::sample(const Rows& rows, std::span<const double> vols) const {
  Sample part;
  for (std::size_t row = 0; rows_ < max_rows && row < rows.size(); ++row) {
    if (!is_traded(rows, row)) continue;
    Quote quote = quote_at(rows, row);
    if (quote.option.style == ExerciseStyle::american && quote.half_spread > 0 &&
        quote.option.exercise_value() > 0) {
      ++part.exercisable;
      part.underpriced += is_underpriced(quote) ? 1 : 0;
    }
    quote.vol = vols[row];
    if (std::isnan(quote.vol)) continue;
    // Either vol may be the wrong one, so the larger decides what is near the money.
    const double spread = std::fmax(quote.vol, quote.stated_vol) * std::sqrt(quote.option.time);
    if (std::abs(moneyness_of(quote.option)) <= std::min(spread, 0.5)) {
      part.near_the_money[expiry_of(rows, row)].push_back(quote);
    }
  }
  return part;
}

void VolChecks::add(const Sample& sample, std::size_t rows) {
  if (rows_.fetch_add(rows) >= max_rows) return;
  for (const auto& [expiry, quotes] : sample.near_the_money) {
    append(all_.near_the_money[expiry], quotes);
  }
  all_.exercisable += sample.exercisable;
  all_.underpriced += sample.underpriced;
}

void VolChecks::report(bool forwards_are_implied, Notices& notices) const {
  const Chain& chain = all_.near_the_money;
  check_spot_against_asks(all_, notices);
  // One cause can show in both. Once the forward is implied, the rate tells more about it.
  std::optional<std::string> parity = calls_against_puts(chain, forwards_are_implied);
  const std::optional<std::string> rate = rate_against_boxes(chain);
  if (rate && (forwards_are_implied || !parity)) parity = rate;
  if (parity) notices.warnings.push_back(*parity);
  check_stated_vols(chain, forwards_are_implied, notices);
}

}  // namespace clproof::options

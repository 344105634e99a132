#include "options/books/evidence.hpp"

#include "core/base/lists.hpp"
#include "core/base/text.hpp"
#include "options/books/median.hpp"

namespace clproof::options {
namespace {

// What stands for the half spread of a single price, which may be a trade of another moment.
constexpr double unknown_spread = 0.1;

constexpr std::string_view mixed_advice =
    "the book may mix underlyings or dates (--column underlying=HEADER, --column date=HEADER)";

bool breaks_parity(const Quotes& quotes, const PairError& each) {
  const double prices = quotes.price(each.pair.call) + quotes.price(each.pair.put);
  const bool in_coin = quotes.in_coin(each.pair.call);
  const double spread = std::isnan(each.spread) && !in_coin ? unknown_spread * prices : each.spread;
  // One rate stands for a whole curve.
  return std::abs(each.error) > spread + 0.25 * each.per_vol_point + 1.5 * each.per_rate_point;
}

// Whether the strike is within about one standard deviation of the forward, whatever that is.
bool is_near_the_money(const Quotes& quotes, const Pair& pair) {
  const auto [low, high] = std::minmax({quotes.price(pair.call), quotes.price(pair.put)});
  return low > 0.07 * high && quotes.has_bid(pair.call) && quotes.has_bid(pair.put);
}

// The legs of a broken pair that cannot be trusted. One that is in line with the sound pairs on
// both sides of it is not at fault.
std::vector<std::size_t> stale_legs(const Quotes& quotes, const PairError& broken,
                                    const std::vector<Pair>& sound) {
  const auto strike_of = [&](const Pair& pair) { return quotes.option(pair.call).strike; };
  const Pair& pair = broken.pair;
  const auto above = std::ranges::lower_bound(sound, strike_of(pair), {}, strike_of);
  if (above == sound.begin() || above == sound.end()) {
    // Away from the money the cheap leg is the one that trades, and the forward hardly moves it.
    if (is_near_the_money(quotes, pair)) return {pair.call, pair.put};
    return {quotes.price(pair.call) > quotes.price(pair.put) ? pair.call : pair.put};
  }
  // The distance from the parabola through the nearest three, or the line through two.
  const auto first = above - (above - sound.begin() > 1 ? 2 : 1);
  const std::span<const Pair> nearest(first, std::min<std::size_t>(3, sound.end() - first));
  const auto offset = [&](std::size_t Pair::*leg) {
    double price = 0;
    for (const Pair& node : nearest) {
      double weight = 1;
      for (const Pair& other : nearest) {
        if (&other != &node)
          weight *= (strike_of(pair) - strike_of(other)) / (strike_of(node) - strike_of(other));
      }
      price += weight * quotes.price(node.*leg);
    }
    return std::abs(quotes.price(pair.*leg) - price);
  };
  if (offset(&Pair::call) > 4 * offset(&Pair::put)) return {pair.call};
  if (offset(&Pair::put) > 4 * offset(&Pair::call)) return {pair.put};
  return {pair.call, pair.put};
}

// Whether many broken pairs lie among the sound ones, and agree with each other.
bool has_second_forward(const Quotes& quotes, const std::vector<PairError>& errors) {
  const auto is_sound = [&](const PairError& each) { return !breaks_parity(quotes, each); };
  const auto last = std::find_if(errors.rbegin(), errors.rend(), is_sound).base();
  std::vector<double> broken;
  for (auto each = std::find_if(errors.begin(), last, is_sound); each != last; ++each) {
    if (!is_sound(*each)) broken.push_back(each->error);
  }
  const double usual = median(broken);
  const auto alike = std::ranges::count_if(
      broken, [&](double error) { return std::abs(error / usual - 1) < 0.25; });
  return alike >= 3 && 4 * alike >= std::ssize(errors);
}

// Adds what is wrong with one expiry, and returns whether all its rows are.
bool check_expiry(const Quotes& quotes, const Expiry& expiry, const std::vector<PairError>& errors,
                  Contradictions& found) {
  const auto fail = [&](std::string_view topic, std::string_view cause) {
    found.push_back(
        {topic, expiry.rows, fmt::format("for {}, {}", quotes.describe(expiry), cause)});
    return true;
  };
  if (2 * expiry.repeated.size() > expiry.quoted.size())
    return fail("repeats", fmt::format("strikes repeat at other prices, so {}", mixed_advice));
  std::vector<Pair> sound;
  std::size_t near = 0;
  for (const PairError& each : errors) {
    if (!breaks_parity(quotes, each)) sound.push_back(each.pair);
    near += is_near_the_money(quotes, each.pair) ? 1 : 0;
  }
  std::vector<std::size_t> rows = expiry.repeated;
  std::size_t unexplained = 0;
  for (const PairError& each : errors) {
    if (!breaks_parity(quotes, each)) continue;
    const std::vector<std::size_t> legs = stale_legs(quotes, each, sound);
    unexplained += legs.size() > 1 && is_near_the_money(quotes, each.pair) ? 1 : 0;
    append(rows, legs);
  }
  if (rows.empty()) return false;
  const double slope = quotes.in_coin(expiry.rows[0]) ? NAN : quotes.parity_line(expiry).discount;
  const double slope_error =
      std::abs(std::log(slope) + quotes.option(expiry.rows[0]).rate * expiry.time);
  if (slope_error > 1.5) {
    return fail(
        "unit",
        fmt::format("a call less a put falls by {:.3g} for each unit of strike. The quotes, "
                    "strikes or rate may be in another unit (--premium, --scale, --percent), or {}",
                    slope, mixed_advice));
  }
  if (slope_error > 0.5 || has_second_forward(quotes, errors) ||
      (unexplained > 0 && unexplained * (unexplained > 2 ? 3 : 2) >= near)) {
    return fail(
        "forwards",
        fmt::format(
            "the calls and puts agree on no one forward. A cash dividend may be due, --style or "
            "--rate may be wrong, or {}",
            mixed_advice));
  }
  found.push_back(
      {"parity", rows,
       fmt::format("for {}, a quote at the strike {:g} contradicts another there by more than "
                   "their spreads. "
                   "It is stale, or a cash dividend is due; --no-imply-forward values it as it is",
                   quotes.describe(expiry), quotes.option(rows[0]).strike),
       Blame::quotes});
  return false;
}

// Counts the quotes in the money that are near a lower bound, and those that break a bound.
class BoundCount {
 public:
  void add(const Option& option, double price, double spread, double low) {
    const bool is_too_high =
        price - spread > (option.type == OptionType::call ? option.spot : option.strike);
    // Far in the money, real chains keep quotes that are months old.
    if (!is_too_high && !(low > 0 && low < 0.3 * option.spot)) return;
    const bool is_outside = is_too_high || price + spread < low - 1e-4 * option.spot;
    ++in_the_money_;
    near_ += is_outside || price < low + 0.002 * option.spot ? 1 : 0;
    outside_ += is_outside ? 1 : 0;
  }
  bool is_broken() const {
    return outside_ >= 2 && 2 * outside_ > near_ && 10 * outside_ >= in_the_money_;
  }

 private:
  std::size_t in_the_money_ = 0;
  std::size_t near_ = 0;
  std::size_t outside_ = 0;
};

// The vols of one expiry near the money: ours and the book's.
struct VolGap {
  const Expiry* expiry = nullptr;
  double ours = 0;
  double theirs = 0;
  /// The half spread, as a change of vol.
  double spread = 0;
  /// How far one quote's gap is from the mean, at most. It shows how unlike the models are.
  double scatter = 0;

  double days() const { return expiry->time * days_a_year; }
  /// The gap that is left if the expiry is so many days further away.
  double after(double shift) const {
    return std::abs(ours * std::sqrt(days() / (days() + shift)) - theirs);
  }
  /// Vendors differ this much in how they count time and carry. Some ignore the rate, which only
  /// the mean of calls and puts hides.
  bool is_gross() const {
    const double carry = expiry->is_paired() ? 0 : 0.07 * std::sqrt(expiry->time);
    return after(0) > spread + carry + theirs * (0.08 + 0.5 / days());
  }
};

Contradictions judge_vols(const Quotes& quotes, const Chain& chain,
                          const std::vector<VolGap>& gaps) {
  if (gaps.empty()) return {};
  // The first expiry is the most sensitive to the date.
  const double shift =
      std::round(gaps[0].days() * (std::pow(gaps[0].ours / gaps[0].theirs, 2) - 1));
  double before = 0;
  double after = 0;
  // Later expiries show more of the vendor's model than of its date.
  std::size_t near = 0;
  for (; near < gaps.size() && (near < 2 || gaps[near].days() <= 5 * gaps[0].days()); ++near) {
    before += gaps[near].after(0);
    after += gaps[near].after(shift);
  }
  // Two expiries can agree roughly by chance, and vendors differ by a day in what they count.
  const bool is_explained =
      near > 2 ? 5 * after < before : 15 * after < before && std::abs(shift) > 1;
  if (gaps.size() > 1 && is_explained && gaps[0].after(0) > std::max(0.002, 2 * gaps[0].scatter)) {
    return {{"date", chain.rows(),
             fmt::format("for {}, the book's own vols are those of a date {} {}; give "
                         "--date, or --ignore their header",
                         quotes.describe(*gaps[0].expiry),
                         count_of(static_cast<std::uint64_t>(std::abs(shift)), "day"),
                         shift > 0 ? "earlier" : "later"),
             Blame::time}};
  }
  if (2 * std::ranges::count_if(gaps, &VolGap::is_gross) <= std::ssize(gaps)) return {};
  const VolGap& gap = *std::ranges::find_if(gaps, &VolGap::is_gross);
  return {{"vols", chain.rows(),
           fmt::format("for {}, the vol near the money is {:.3g}, but the book's own is {:.3g}. "
                       "Check the time to expiry "
                       "(--date, --clock), the spot and the units (--premium, --scale), or "
                       "--ignore the vols' header",
                       quotes.describe(*gap.expiry), gap.ours, gap.theirs),
           Blame::time}};
}

}  // namespace

Contradictions check_parity(const Quotes& quotes, const Fit& fit,
                            const std::vector<std::vector<PairError>>& errors) {
  Contradictions found;
  const std::vector<Expiry>& expiries = fit.chain->expiries;
  std::size_t tested = 0;
  std::size_t failed = 0;
  std::size_t pairs = 0;
  for (std::size_t index = 0; index < expiries.size(); ++index) {
    pairs += errors[index].size();
    tested += errors[index].size() + expiries[index].repeated.size() > 1 ? 1 : 0;
    failed += check_expiry(quotes, expiries[index], errors[index], found) ? 1 : 0;
  }
  // What spoils most expiries is a fault of the whole chain, even where it does not show.
  if (failed > 0 && 2 * failed >= tested) {
    Contradiction first = *std::ranges::find(found, Blame::chain, &Contradiction::blame);
    first.rows = fit.chain->rows();
    return {first};
  }
  // Nothing checks a lone pair but the spot.
  const Expiry* lone = fit.chain->first_paired();
  if (pairs == 1 && lone != nullptr && !std::isnan(quotes.option(lone->rows[0]).spot) &&
      std::abs(std::log(quotes.parity_growth(*lone))) > 0.05 + 0.2 * lone->time) {
    return {{"lone pair", fit.chain->rows(),
             fmt::format("for {}, the only call and put imply a forward far from the spot; check "
                         "--spot and the quotes' unit, "
                         "or give --no-imply-forward",
                         quotes.describe(*lone))}};
  }
  return found;
}

Contradictions check_bounds(const Quotes& quotes, const Fitter& fitter, const Fit& fit) {
  if (fit.chain->count_paired() > 0) return {};
  const std::vector<Expiry>& expiries = fit.chain->expiries;
  BoundCount spot;
  for (std::size_t index = 0; index < expiries.size(); ++index) {
    BoundCount carry;
    for (const std::size_t row : expiries[index].quoted) {
      const Option option = fitter.option_under(fit, index, row);
      const double cash = fitter.cash_per_unit(option, row);
      const double price = cash * quotes.price(row);
      const double spread = std::isnan(quotes.half_spread(row)) ? unknown_spread * price
                                                                : cash * quotes.half_spread(row);
      const double forward_value =
          option.sign() * std::exp(-option.rate * option.time) * (option.forward() - option.strike);
      // No usual carry takes a European option further below its exercise value.
      const double carried =
          option.style == ExerciseStyle::american ? 0 : 0.1 * option.spot * option.time;
      spot.add(option, price, spread, option.exercise_value() - carried);
      carry.add(option, price, spread, forward_value);
    }
    const auto cause = [&](std::string_view what) {
      return fmt::format("for {}, options are {}", quotes.describe(expiries[index]), what);
    };
    if (spot.is_broken()) {
      return {{"spot bound", fit.chain->rows(),
               cause("offered for less than exercise would pay, or bid above any value; check "
                     "--spot, and the quotes' unit (--premium, --scale)"),
               Blame::spot}};
    }
    if (!carry.is_broken()) continue;
    // A yield moves the vols of earlier expiries too, before it shows like this.
    return {{"carry bound", fit.chain->rows(),
             cause("offered for less than the forward would pay; give --dividend, or check --spot "
                   "and --rate"),
             Blame::carry}};
  }
  return {};
}

std::vector<Contradictions> check_stated_vols(const Quotes& quotes, const Fitter& fitter,
                                              Pricer& pricer, std::span<const Fit> fits) {
  // As many calls as puts, so that the vendor's choice of forward cancels.
  constexpr std::size_t quotes_per_expiry = 4;
  OptionTable table;
  std::vector<std::vector<std::size_t>> chosen;
  for (const Fit& fit : fits) {
    for (std::size_t index = 0; index < fit.chain->expiries.size(); ++index) {
      std::vector<std::size_t>& rows = chosen.emplace_back(fit.chain->expiries[index].quoted);
      if (rows.empty()) continue;
      const Option first = fitter.option_under(fit, index, rows[0]);
      const auto distance = [&](std::size_t row) {
        return std::abs(std::log(quotes.option(row).strike / first.forward()));
      };
      std::erase_if(rows, [&](std::size_t row) {
        return !quotes.has_bid(row) ||
               !(distance(row) < quotes.stated_vol(row) * std::sqrt(first.time));
      });
      std::ranges::stable_sort(rows, {}, distance);
      rows.resize(std::min(rows.size(), quotes_per_expiry));
      for (const std::size_t row : rows) {
        const Option option = fitter.option_under(fit, index, row);
        table.append(option, fitter.cash_per_unit(option, row) * quotes.price(row));
      }
    }
  }
  std::vector<double> vols(table.size());
  if (table.size() > 0) pricer.implied_vol(table.options(), table.vol, {vols});

  std::vector<Contradictions> found;
  auto rows = chosen.begin();
  auto vol = vols.begin();
  for (const Fit& fit : fits) {
    std::vector<VolGap> gaps;
    for (const Expiry& expiry : fit.chain->expiries) {
      VolGap gap{&expiry};
      const auto count = static_cast<double>(rows->size());
      std::vector<double> differences;
      for (const std::size_t row : *rows++) {
        gap.ours += *vol / count;
        gap.theirs += quotes.stated_vol(row) / count;
        gap.spread += *vol * std::fmax(quotes.half_spread(row), 0) / quotes.price(row) / count;
        differences.push_back(*vol++ - quotes.stated_vol(row));
      }
      for (const double each : differences)
        gap.scatter = std::max(gap.scatter, std::abs(each - gap.ours + gap.theirs));
      if (gap.ours > 0) gaps.push_back(gap);
    }
    found.push_back(judge_vols(quotes, *fit.chain, gaps));
  }
  return found;
}

}  // namespace clproof::options

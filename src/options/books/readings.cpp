#include "options/books/readings.hpp"

#include "core/base/lists.hpp"
#include "options/books/evidence.hpp"

#include <ranges>

namespace clproof::options {
namespace {

// A spot that gives the first expiry a yield outside this range is from another moment.
constexpr double min_likely_yield = -0.01;
constexpr double max_likely_yield = 0.15;
// The misfit of one pair that is out by its spreads, and the most that rounding errors give.
constexpr double noticeable_misfit = 1;
constexpr double negligible_misfit = 1e-4;

// A gain that is within the spreads counts only if too many pairs show it for it to be chance.
bool fits_far_better(const Fit& rival, const Fit& fit) {
  const double evidence = fit.freedom * std::log(fit.misfit / rival.misfit);
  return 3 * rival.misfit < fit.misfit && fit.misfit > negligible_misfit &&
         (fit.misfit - rival.misfit > noticeable_misfit || evidence > 15);
}

// Whether the user has asked for the spot and the carry just as they are. A flag for the spot asks
// `price` what the options would be worth there.
bool takes_inputs_as_given(const BookSettings& settings) {
  const bool is_scenario =
      !settings.solve_for_vol && (settings.values[Field::spot] || settings.values[Field::forward]);
  return !settings.imply_forward.value_or(!is_scenario);
}

// A vendor's yield is only its estimate, but a yield in any other book is the user's own.
bool states_carry(const Schema& schema) {
  const FieldSource& dividend = schema.sources[Field::dividend];
  return dividend.is_stated || schema.sources[Field::forward].is_stated ||
         schema.has(Field::implied_forward) ||
         (dividend.column && !dividend.is_own && schema.layout.vendor.name.empty());
}

class ChainReader {
 public:
  ChainReader(const Schema& schema, Pricer& pricer, Rows& rows)
      : schema_(schema),
        pricer_(pricer),
        rows_(rows),
        quotes_(schema, rows),
        fitter_(quotes_, pricer) {}

  void read() {
    const std::vector<Chain> chains = quotes_.chains();
    std::vector<Fit> fits = transformed(chains, [&](const Chain& chain) {
      return Fit{&chain, usual_reading(chain, quotes_.option(chain.first_row()).style)};
    });
    fitter_.solve(fits);
    const std::vector<Fit> rivals = solve_rivals(fits);
    std::vector<bool> is_overruled;
    auto rival = rivals.begin();
    for (Fit& fit : fits) {
      const auto end = std::find_if(rival, rivals.end(),
                                    [&](const Fit& next) { return next.chain != fit.chain; });
      is_overruled.push_back(choose(fit, {std::exchange(rival, end), end}));
    }

    const auto errors =
        fitter_.errors_of(transformed(fits, [](const Fit& fit) { return &fit; }), &Expiry::pairs);
    const std::vector<Contradictions> by_vols = check_stated_vols(quotes_, fitter_, pricer_, fits);
    for (std::size_t index = 0; index < fits.size(); ++index) {
      if (!is_overruled[index]) judge(fits[index], errors[index], by_vols[index]);
    }
    // These change the rows, which all that comes before reads.
    apply(fits);
    reject_rows();
  }

 private:
  // The rivals of each fit follow each other, in the order of the fits.
  std::vector<Fit> solve_rivals(const std::vector<Fit>& fits) {
    std::vector<Fit> rivals;
    for (const Fit& fit : fits) {
      if (fit.misfit > negligible_misfit) add_rivals(fit, rivals);
    }
    fitter_.solve(rivals);
    std::vector<Fit> searched = rivals;
    std::erase_if(searched, [](const Fit& fit) {
      const Reading& reading = fit.reading;
      return !(reading.first_yield == 0 && reading.implies_forward &&
               fit.chain->count_paired() == 1);
    });
    fitter_.search_first_yields(searched);
    append(rivals, searched);
    std::ranges::stable_sort(rivals, {}, &Fit::chain);
    return rivals;
  }

  // The yield that leads from the given spot to the first implied forward, or NaN.
  double first_yield(const Chain& chain) const {
    const Expiry* first = chain.first_paired();
    if (first == nullptr) return NAN;
    return quotes_.option(first->rows[0]).rate -
           std::log(quotes_.parity_growth(*first)) / first->time;
  }

  bool has_stale_spot(const Chain& chain) const {
    const double yield = first_yield(chain);
    if (!keeps_carry_) return yield < min_likely_yield || yield > max_likely_yield;
    // Or else the stated yield is wrong, which is the user's affair. A flag gets more room.
    const double gap = std::abs(yield - quotes_.option(chain.first_row()).dividend);
    return schema_.sources[Field::dividend].is_stated ? gap > max_likely_yield
                                                      : gap > 0.05 || yield < min_likely_yield;
  }

  Reading usual_reading(const Chain& chain, ExerciseStyle style) const {
    const bool has_carry =
        schema_.has(Field::dividend) || schema_.has(Field::forward) || keeps_carry_;
    const bool implies = !schema_.has_spot() || schema_.settings.imply_forward.value_or(!has_carry);
    // A European value rests on the forward alone, but exercise pays by the spot.
    const bool needs_spot = schema_.has_spot() ? !keeps_spot_ && has_stale_spot(chain)
                                               : style == ExerciseStyle::american;
    Reading reading{style, implies, implies && needs_spot && !rows_.table.on_forward};
    if (schema_.has(Field::dividend) && !schema_.has_spot())
      reading.first_yield = quotes_.option(chain.first_row()).dividend;
    return reading;
  }

  // European boxes show the rate. An American forward grows by it, if there are no dividends.
  double rate_shown(const Chain& chain, ExerciseStyle style) const {
    for (const Expiry& expiry : chain.expiries | std::views::reverse) {
      const double rate = -std::log(quotes_.parity_line(expiry).discount) / expiry.time;
      if (std::isnan(rate) || quotes_.in_coin(expiry.rows[0])) continue;
      return style == ExerciseStyle::european
                 ? rate
                 : std::log(quotes_.parity_growth(expiry)) / expiry.time;
    }
    return NAN;
  }

  // The simplest changes come first, and win a tie.
  void add_rivals(const Fit& fit, std::vector<Fit>& rivals) const {
    const Chain& chain = *fit.chain;
    const Option first = quotes_.option(chain.first_row());
    const bool has_spot = !rows_.table.on_forward && !quotes_.in_coin(chain.first_row());
    std::vector<ExerciseStyle> styles{first.style};
    // The contracts that a table lists as European are surely so, and the other style is costly.
    if (first.style == ExerciseStyle::american) styles.push_back(ExerciseStyle::european);
    if (first.style == ExerciseStyle::european &&
        (schema_.market.name.empty() || schema_.has(Field::style)))
      styles.push_back(ExerciseStyle::american);
    for (const ExerciseStyle style : styles) {
      Reading reading = usual_reading(chain, style);
      if (style != first.style) rivals.push_back({&chain, reading});
      if (!reading.implies_forward) {
        if (has_spot && (chain.count_paired() > 1 || has_stale_spot(chain)))
          rivals.push_back({&chain, {style, false, true, first.dividend}});
        reading.implies_forward = true;
        rivals.push_back({&chain, reading});
      }
      if (style == ExerciseStyle::american && has_spot) {
        if (schema_.has_spot()) rivals.push_back({&chain, {style, true, !reading.implies_spot}});
        if (chain.count_paired() == 1) rivals.push_back({&chain, {style, true, true, 0}});
      }
      const double rate = rate_shown(chain, style);
      if (std::abs(rate - first.rate) > 0.01 && rate > -0.01 && rate < 0.5)
        rivals.push_back({&chain, {style, true, false, NAN, rate}});
    }
  }

  // What a reading would need changed of the user's statements, or "" if nothing.
  std::string objection_to(const Fit& rival) const {
    const Reading& reading = rival.reading;
    const Option first = quotes_.option(rival.chain->first_row());
    if (!std::isnan(reading.rate))
      return fmt::format("a rate near {:.1f}% (--rate)", 100 * reading.rate);
    if (reading.style != first.style && schema_.has(Field::style))
      return fmt::format("--style {}", name_of(reading.style));
    if (reading.implies_spot && keeps_spot_ && schema_.has_spot())
      return fmt::format("a spot near {:.5g} (--spot)", rival.spot_factor * first.spot);
    // A larger yield in a column is more likely a percentage, or cash.
    const FieldSource& dividend = schema_.sources[Field::dividend];
    const bool is_misread =
        first.dividend > 0.1 && dividend.column && !dividend.unit_is_stated && !as_given_;
    const bool keeps_forward = keeps_carry_ && schema_.has_spot() && !is_misread;
    return reading.implies_forward && keeps_forward
               ? "the forwards that they imply (--imply-forward)"
               : "";
  }

  void report(Severity severity, std::string_view topic, const Expiry& expiry,
              std::string_view message) {
    rows_.findings.add(severity, topic, 0, [&] {
      return fmt::format("for {}, {}", quotes_.describe(expiry), message);
    });
  }

  // Says where a chain's reading is not what its rows and flags alone would give.
  void report_reading(const Fit& fit, bool was_carry_assumed) {
    const Chain& chain = *fit.chain;
    const Reading& reading = fit.reading;
    const Option given = quotes_.option(chain.first_row());
    const Expiry& first = chain.expiries[0];
    if (reading.style != given.style)
      report(Severity::note, "style", first,
             fmt::format("the quotes fit the style {}, and are read so; --style changes that",
                         name_of(reading.style)));
    if (reading.implies_spot && std::abs(fit.spot_factor - 1) > 1e-3 && schema_.has_spot())
      report(Severity::note, "spot", first,
             fmt::format("the quotes are for a spot of {:.5g}, not {:.5g}, and are read so; --spot "
                         "changes that",
                         fit.spot_factor * given.spot, given.spot));
    if (!reading.implies_forward) return;
    if (!was_carry_assumed)
      report(Severity::note, "carry", first,
             "the book's own forward or yield does not fit the quotes, so forwards are implied; "
             "--no-imply-forward changes that");
    const bool is_asked = schema_.settings.imply_forward == true;
    const auto unpaired = std::ranges::find(chain.expiries, false, &Expiry::is_paired);
    if (unpaired != chain.expiries.end() && schema_.has_spot() &&
        (is_asked || chain.count_paired() > 0)) {
      report(is_asked ? Severity::warning : Severity::note, "unpaired", *unpaired,
             "no call and put imply a forward, so it is that of the expiries around it, or else of "
             "the spot and the dividend");
    }
    const Expiry* paired = chain.first_paired();
    const double gap = paired == nullptr ? 0 : (first_yield(chain) - given.dividend) * paired->time;
    if (keeps_spot_ && !reading.implies_spot && has_stale_spot(chain) && std::abs(gap) > 0.003)
      report(Severity::warning, "stated", first,
             fmt::format("the quotes are for a spot near {:.5g}, or a cash dividend is due",
                         given.spot * std::exp(-gap)));
  }

  // Takes the best reading that the user allows. Returns whether one that is not allowed fits far
  // better, which explains whatever is wrong.
  bool choose(Fit& fit, std::span<const Fit> rivals) {
    const bool was_carry_assumed = fit.reading.implies_forward;
    for (const Fit& rival : rivals) {
      if (fits_far_better(rival, fit) && objection_to(rival).empty()) fit = rival;
    }
    report_reading(fit, was_carry_assumed);
    const Fit* best = &fit;
    for (const Fit& rival : rivals) best = fits_far_better(rival, *best) ? &rival : best;
    const Expiry& first = fit.chain->expiries[0];
    // So large an error in a column's rate is one of its unit.
    const FieldSource& rate = schema_.sources[Field::rate];
    if (quotes_.option(fit.chain->first_row()).rate - best->reading.rate > 0.1 && !rate.is_stated &&
        !rate.unit_is_stated) {
      rejected_.push_back(
          {"rate", fit.chain->rows(),
           fmt::format("for {}, the quotes fit {}; give --percent rate or --fraction rate",
                       quotes_.describe(first), objection_to(*best))});
      return true;
    }
    if (!(fit.misfit - best->misfit > noticeable_misfit)) return false;
    report(Severity::warning, "stated", first,
           "the quotes fit far better with " + objection_to(*best));
    return true;
  }

  // Whether the user has stated what a contradiction blames.
  bool is_stated(Blame blame, const Fit& fit) const {
    const auto states = [&](Field field) { return schema_.sources[field].is_stated; };
    if (blame == Blame::spot) return keeps_spot_;
    if (blame == Blame::carry) return keeps_spot_ && (keeps_carry_ || rows_.table.on_forward);
    if (blame != Blame::time) return false;
    // With no forward from the quotes, the spot moves the vols as much as the time does.
    return std::ranges::any_of(
               std::array{Field::date, Field::clock, Field::expiry, Field::time, Field::days},
               states) ||
           (keeps_spot_ && fit.chain->count_paired() == 0);
  }

  void judge(Fit& fit, const std::vector<std::vector<PairError>>& errors,
             const Contradictions& by_vols) {
    Contradictions all = check_parity(quotes_, fit, errors);
    const bool is_sound = std::ranges::count(all, Blame::chain, &Contradiction::blame) == 0;
    // Plain prices that fit no reading have nothing to do with each other.
    const bool are_unrelated =
        !is_sound && !schema_.has_market_quotes() && schema_.settings.imply_forward != true;
    if (are_unrelated) fit.reading = {quotes_.option(fit.chain->first_row()).style};
    if (is_sound) {
      append(all, check_bounds(quotes_, fitter_, fit));
      append(all, by_vols);
    }
    for (const Contradiction& found : all) {
      // A price does not rest on the row's own quote.
      if (found.blame == Blame::quotes && !schema_.settings.solve_for_vol) continue;
      if (as_given_ || are_unrelated || is_stated(found.blame, fit)) {
        rows_.findings.add(Severity::warning, found.topic, 0, [&] { return found.message; });
      } else {
        rejected_.push_back(found);
      }
    }
  }

  void apply(const std::vector<Fit>& fits) {
    OptionTable table = rows_.table;
    table.dividend.resize(table.size());
    table.style.resize(table.size());
    std::vector<double>& forwards = rows_.market.implied_forward;
    forwards.assign(table.size(), NAN);
    for (const Fit& fit : fits) {
      for (std::size_t index = 0; index < fit.chain->expiries.size(); ++index) {
        for (const std::size_t row : fit.chain->expiries[index].rows) {
          const Option option = fitter_.option_under(fit, index, row);
          table.spot[row] = option.spot;
          table.dividend[row] = option.on_forward ? 0 : option.dividend;
          table.style[row] = option.style;
          if (fit.reading.implies_forward)
            forwards[row] = fit.growths[index] * quotes_.spot_or_one(row);
          if (std::isnan(option.spot)) unpaired_.push_back(row);
        }
      }
    }
    rows_.table = std::move(table);
  }

  // A row keeps its first error.
  void reject_rows() {
    std::vector<bool> has_error(rows_.size());
    for (const RowError& error : rows_.errors) has_error[error.row] = true;
    const auto reject = [&](const std::vector<std::size_t>& rows, RowError::Kind kind,
                            std::string_view topic) {
      std::size_t count = 0;
      for (const std::size_t row : rows) {
        if (has_error[row]) continue;
        has_error[row] = true;
        rows_.errors.push_back({row, kind, Field::forward, topic});
        rows_.table.vol[row] = rows_.market.implied_forward[row] = NAN;
        ++count;
      }
      return count;
    };
    for (const Contradiction& found : rejected_) {
      const std::size_t count = reject(found.rows, RowError::Kind::inconsistent, found.topic);
      if (count > 0)
        rows_.findings.add(Severity::inconsistent, found.topic, count,
                           [&] { return found.message; });
    }
    reject(unpaired_, RowError::Kind::unpaired, "");
    std::ranges::sort(rows_.errors, {}, &RowError::row);
  }

  const Schema& schema_;
  Pricer& pricer_;
  Rows& rows_;
  const Quotes quotes_;
  Fitter fitter_;
  const bool as_given_ = takes_inputs_as_given(schema_.settings);
  const bool keeps_carry_ = !may_imply_forwards(schema_);
  const bool keeps_spot_ = as_given_ || schema_.sources[Field::spot].is_stated ||
                           schema_.sources[Field::forward].is_stated;
  Contradictions rejected_;
  std::vector<std::size_t> unpaired_;
};

}  // namespace

bool may_imply_forwards(const Schema& schema) {
  if (!schema.has_chains || takes_inputs_as_given(schema.settings)) return false;
  return schema.settings.imply_forward == true || !schema.has_spot() || !states_carry(schema);
}

void fit_chains(const Schema& schema, Pricer& pricer, Rows& rows) {
  ChainReader(schema, pricer, rows).read();
}

}  // namespace clproof::options

#include "options/books/chains/readings.hpp"

#include "core/base/lists.hpp"
#include "options/books/chains/assumptions.hpp"

namespace clproof::options {
namespace {

// The misfit of one pair that is out by its spreads, and the most that rounding errors give.
constexpr double noticeable_misfit = 1;
constexpr double negligible_misfit = 1e-4;

// The logarithm of the odds that a gain is no chance, roughly.
double evidence_for(const Fit& rival, const Fit& fit) {
  return fit.freedom * std::log(fit.misfit / rival.misfit);
}

// A gain that is within the spreads counts only if many pairs show it.
bool fits_far_better(const Fit& rival, const Fit& fit) {
  return 3 * rival.misfit < fit.misfit && fit.misfit > negligible_misfit &&
         (fit.misfit - rival.misfit > noticeable_misfit || evidence_for(rival, fit) > 15);
}

// Takes each rival in turn that is far better than the best so far.
template <class Wanted>
const Fit& best_of(const Fit& fit, std::span<const Fit> rivals, const Wanted& is_wanted) {
  const Fit* best = &fit;
  for (const Fit& rival : rivals)
    best = fits_far_better(rival, *best) && is_wanted(rival) ? &rival : best;
  return *best;
}

const Fit& best_of(const Fit& fit, std::span<const Fit> rivals) {
  return best_of(fit, rivals, [](const Fit& /*rival*/) { return true; });
}

class ChainReader {
 public:
  ChainReader(const Schema& schema, Pricer& pricer, Rows& rows)
      : schema_(schema), pricer_(pricer), rows_(rows), quotes_(schema, rows) {}

  void read() {
    const std::vector<Chain> chains = quotes_.chains();
    std::vector<Fit> fits = transformed(chains, [&](const Chain& chain) {
      return Fit{&chain,
                 assumptions_.usual_reading(chain, quotes_.option(chain.first_row()).style)};
    });
    fitter_.solve(fits);
    std::vector<Fit> rivals;
    for (const Fit& fit : fits) {
      if (fit.misfit <= negligible_misfit) continue;
      for (const Reading& reading : assumptions_.rivals_of(fit))
        rivals.push_back({fit.chain, reading});
    }
    fitter_.solve(rivals);
    std::vector<const Fit*> best;
    for (Fit& fit : fits) {
      const auto own = std::ranges::equal_range(rivals, fit.chain, {}, &Fit::chain);
      choose(fit, own);
      const Fit& rival = best_of(fit, own);
      best.push_back(report_objection(fit, rival) ? &rival : &fit);
    }

    const auto errors =
        fitter_.errors_of(transformed(fits, [](const Fit& fit) { return &fit; }), &Expiry::pairs);
    const std::vector<Contradictions> by_vols = check_stated_vols(quotes_, fitter_, pricer_, best);
    for (std::size_t index = 0; index < fits.size(); ++index) {
      // A better reading that is not allowed explains what is wrong with the quotes.
      if (best[index] == &fits[index] && !judge_quotes(fits[index], errors[index])) continue;
      for (const Contradiction& found : by_vols[index]) record(found, chains[index]);
    }
    for (const auto& [chain, found] : check_strays(quotes_, fitter_, fits)) record(found, *chain);
    // These change the rows, which all that comes before reads.
    apply(fits);
    reject_rows();
  }

 private:
  void report(Severity severity, std::string_view topic, const Expiry& expiry,
              std::string_view message, std::size_t rows = 0) {
    rows_.findings.add(severity, topic, rows, [&] {
      return fmt::format("for {}, {}", quotes_.describe(expiry), message);
    });
  }

  // Takes the best reading that the user allows.
  void choose(Fit& fit, std::span<const Fit> rivals) {
    const bool had_carry = !fit.reading.implies_forward;
    // A style must not win merely because it hides a wrong flag.
    const ExerciseStyle style =
        schema_.has(Field::style) ? fit.reading.style : best_of(fit, rivals).reading.style;
    fit = best_of(fit, rivals, [&](const Fit& rival) {
      return rival.reading.style == style && assumptions_.objection_to(rival).empty();
    });
    report_reading(fit, had_carry);
  }

  // Says where the rows and flags alone would give another reading.
  void report_reading(const Fit& fit, bool had_carry) {
    const Chain& chain = *fit.chain;
    const Reading& reading = fit.reading;
    const Option given = quotes_.option(chain.first_row());
    const auto note = [&](std::string_view topic, const std::string& message) {
      report(Severity::note, topic, chain.expiries[0], message);
    };
    if (reading.style != given.style)
      note("style",
           fmt::format("the quotes fit the style {}, and are read so; --style changes that",
                       name_of(reading.style)));
    if (reading.implies_spot && std::abs(fit.spot_factor - 1) > 1e-3 && schema_.has_spot())
      note("spot", fmt::format("the quotes are for a spot of {:.5g}, not {:.5g}, and are read so; "
                               "--spot changes that",
                               fit.spot_factor * given.spot, given.spot));
    if (!reading.implies_forward) return;
    const bool moves_plain_prices =
        !schema_.has_market_quotes() && !reading.implies_spot &&
        std::abs(fitter_.option_under(fit, 0, chain.first_row()).forward() / given.forward() - 1) >
            1e-3;
    if (had_carry || moves_plain_prices)
      note("carry",
           "the given spot and carry do not fit the quotes, so forwards are implied; "
           "--no-imply-forward changes that");
    const bool is_asked = schema_.settings.imply_forward == true;
    const auto unpaired = std::ranges::find(chain.expiries, false, &Expiry::is_paired);
    if (unpaired != chain.expiries.end() && schema_.has_spot()) {
      report(is_asked ? Severity::warning : Severity::note, "unpaired", *unpaired,
             "no call and put imply a forward, so it is that of the expiries around it, or else of "
             "the spot and the dividend");
    }
    if (const double spot = assumptions_.spot_against_flag(chain); spot > 0)
      report(Severity::warning, "stated", chain.expiries[0],
             fmt::format("the quotes are for a spot near {:.5g}, or a cash dividend is due", spot));
  }

  // Returns whether the best reading is one that is not allowed, and matters enough to report.
  bool report_objection(const Fit& fit, const Fit& best) {
    const std::string objection = assumptions_.objection_to(best);
    if (objection.empty()) return false;
    const Chain& chain = *fit.chain;
    const std::string message = "the quotes fit far better with " + objection;
    const auto reject_column = [&](Field field, std::string_view advice) {
      const FieldSource& source = schema_.sources[field];
      if (!source.column || source.is_stated || source.unit_is_stated ||
          assumptions_.is_stated(Blame::chain, chain))
        return false;
      rejected_.push_back({name_of(field), chain.rows(), chain.expiries.data(),
                           fmt::format("{} than with the column {}; give {}", message,
                                       schema_.quoted_header(field), advice)});
      return true;
    };
    if (looks_like_percent(quotes_.option(chain.first_row()).rate, best.reading.rate) &&
        reject_column(Field::rate, "--percent rate or --fraction rate"))
      return true;
    // It takes more to refuse a book than to mend a default.
    if (best.reading.style != fit.reading.style && std::isnan(best.reading.rate) &&
        evidence_for(best, fit) > 30 && reject_column(Field::style, "--style"))
      return true;
    if (fit.misfit - best.misfit <= noticeable_misfit) return false;
    report(Severity::warning, "stated", chain.expiries[0], message);
    return true;
  }

  // Returns whether the forwards are sound.
  bool judge_quotes(Fit& fit, const std::vector<std::vector<PairError>>& errors) {
    Contradictions all = check_parity(quotes_, fit, errors);
    const bool is_sound =
        std::ranges::count(all, Blame::quotes, &Contradiction::blame) == std::ssize(all);
    // Plain prices that fit no reading have nothing to do with each other.
    const bool are_unrelated = !is_sound && all[0].blame != Blame::types &&
                               !schema_.has_market_quotes() &&
                               schema_.settings.imply_forward != true;
    if (are_unrelated) fit.reading = {quotes_.option(fit.chain->first_row()).style};
    if (is_sound) append(all, check_bounds(quotes_, fitter_, fit));
    for (const Contradiction& found : all) record(found, *fit.chain, are_unrelated);
    return is_sound;
  }

  void record(const Contradiction& found, const Chain& chain, bool only_warns = false) {
    // A price does not rest on the row's own quote.
    if (found.blame == Blame::quotes && !schema_.settings.solve_for_vol) return;
    if (only_warns || assumptions_.is_stated(found.blame, chain)) {
      report(Severity::warning, found.topic, *found.expiry, found.message);
    } else {
      rejected_.push_back(found);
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
        report(Severity::inconsistent, found.topic, *found.expiry, found.message, count);
    }
    reject(unpaired_, RowError::Kind::unpaired, "");
    std::ranges::sort(rows_.errors, {}, &RowError::row);
  }

  const Schema& schema_;
  Pricer& pricer_;
  Rows& rows_;
  const Quotes quotes_;
  Fitter fitter_{quotes_, pricer_};
  const Assumptions assumptions_{schema_, quotes_};
  Contradictions rejected_;
  std::vector<std::size_t> unpaired_;
};

}  // namespace

void fit_chains(const Schema& schema, Pricer& pricer, Rows& rows) {
  ChainReader(schema, pricer, rows).read();
}

}  // namespace clproof::options

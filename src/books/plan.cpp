#include "books/plan.hpp"

#include <clproof/error.hpp>
#include "base/text.hpp"
#include "books/cells.hpp"
#include "books/conventions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <limits>

namespace clproof {
namespace {

using Fields = std::initializer_list<Field>;

class Planner {
 public:
  Planner(const CsvBlock& start, const BookSettings& settings)
      : start_(start), settings_(settings) {
    plan_.shape = find_shape(start, settings);
    plan_.layout = layout_of(plan_.shape.header);
    plan_.solve_for_vol = settings.solve_for_vol;
    for (const Field field : all_fields()) candidates_[field] = candidates_for(field);
  }

  Plan plan() {
    choose_contract();
    choose_underlying();
    choose_time();
    if (!use(Field::rate)) lack("the interest rate", "--rate", Field::rate);
    if (plan_.solve_for_vol) {
      choose_quote();
    } else if (!use(Field::vol)) {
      lack("the volatility", "--vol", Field::vol);
    }
    if (!lacking_.empty()) {
      throw InputError(fmt::format("the book lacks {}; its header is {}", fmt::join(lacking_, ", "),
                                   quote(fmt::format("{}", fmt::join(header(), ",")))));
    }
    note_what_is_passed_over();
    return plan_;
  }

 private:
  const std::vector<std::string>& header() const { return plan_.shape.header; }

  bool chosen_for(Field field, std::size_t column) const {
    const auto& chosen = settings_.headers[field];
    return chosen && lower_case(trim(*chosen)) == lower_case(trim(header()[column]));
  }

  // What a column holds can overrule its header: "Underlying" is often a ticker, "Time" a clock.
  bool plausible(Field field, std::size_t column) const {
    const auto cells = sample_of(plan_.shape, start_, column);
    return std::any_of(cells.begin(), cells.end(), [&](std::string_view cell) {
      if (field == Field::type) return parse_option_type(cell).has_value();
      if (field == Field::symbol) return parse_occ_symbol(cell).has_value();
      if (is_date(field)) return looks_like_date(cell);
      return looks_like_number(cell);
    });
  }

  std::optional<HeaderMatch> match(std::size_t column) const {
    const auto fields = all_fields();
    if (std::any_of(fields.begin(), fields.end(), [&](Field f) { return chosen_for(f, column); })) {
      return std::nullopt;
    }
    auto found = match_header(header()[column]);
    const std::string name = normalise_header(header()[column]);
    if (name == "maturity" && plausible(Field::expiry, column))
      found = {Field::expiry, found->rank};
    // Beside a column of implied vols, "Vol" is volume; beside OCC symbols, "Ex-Date" is a
    // dividend's.
    if (name == "vol" && has_other(Field::vol, column)) return std::nullopt;
    if (name == "exdate" && has_other(Field::symbol, column)) return std::nullopt;
    return found;
  }

  bool has_other(Field field, std::size_t than) const {
    for (std::size_t column = 0; column < header().size(); ++column) {
      const auto found = match_header(header()[column]);
      if (found && found->field == field && (field != Field::symbol || plausible(field, column)) &&
          normalise_header(header()[column]) != normalise_header(header()[than])) {
        return true;
      }
    }
    return false;
  }

  // The columns that may hold a field, best first.
  std::vector<std::size_t> candidates_for(Field field) const {
    std::vector<std::pair<std::size_t, std::size_t>> ranked;
    for (std::size_t column = 0; column < header().size(); ++column) {
      if (settings_.headers[field]) {
        if (chosen_for(field, column)) ranked.emplace_back(0, column);
      } else if (const auto found = match(column);
                 found && found->field == field && found->usable) {
        // A column with the field's own name is taken even if unreadable, so its rows say why.
        const bool exact = normalise_header(header()[column]) == name_of(field) &&
                           field != Field::symbol && field != Field::date;
        if (plausible(field, column)) {
          ranked.emplace_back(found->rank, column);
        } else if (exact ||
                   (field != Field::symbol && sample_of(plan_.shape, start_, column).empty())) {
          ranked.emplace_back(std::numeric_limits<std::size_t>::max(), column);
        }
      }
    }
    if (settings_.headers[field] && ranked.empty()) {
      throw InputError(fmt::format("--column {}: the book has no column {}; its header is {}",
                                   name_of(field), quote(*settings_.headers[field]),
                                   quote(fmt::format("{}", fmt::join(header(), ",")))));
    }
    std::sort(ranked.begin(), ranked.end());
    std::vector<std::size_t> columns;
    columns.reserve(ranked.size());
    for (const auto& [rank, column] : ranked) columns.push_back(column);
    return columns;
  }

  bool in_file(Field field) const { return !candidates_[field].empty(); }

  std::optional<std::string> title_value(Field field) const {
    if (field != Field::spot && field != Field::date) return std::nullopt;
    const std::string_view label =
        field == Field::spot ? plan_.layout.spot_label : plan_.layout.date_label;
    for (std::size_t index = 0; !label.empty() && index < plan_.shape.header_record; ++index) {
      for (std::size_t cell = 0; cell < start_[index].size(); ++cell) {
        const std::string_view text = trim(start_[index][cell]);
        if (text.starts_with(label)) return std::string(trim(text.substr(label.size())));
      }
    }
    return std::nullopt;
  }

  void take_column(Field field) {
    const std::vector<std::size_t>& columns = candidates_[field];
    plan_.sources[field].column = columns[0];
    const std::string name = quote(header()[columns[0]]);
    if (columns.size() > 1) {
      if (lower_case(trim(header()[columns[0]])) == lower_case(trim(header()[columns[1]]))) {
        throw InputError(fmt::format("two columns are headed {}; rename or remove one", name));
      }
      plan_.notices.push_back(
          fmt::format("{0} is read from {1}, not {2}; --column {0}=HEADER changes that",
                      name_of(field), name, quote(header()[columns[1]])));
    }
    if (settings_.values[field]) {
      plan_.notices.push_back(
          fmt::format("--{} only fills empty cells of the column {}", name_of(field), name));
    }
  }

  bool use(Field field) {
    if (in_file(field)) take_column(field);
    const auto& flag = settings_.values[field];
    plan_.sources[field].text = flag ? flag : title_value(field);
    plan_.sources[field].origin = flag ? fmt::format("--{}", name_of(field)) : "the title row";
    return plan_.has(field);
  }

  void note_what_is_passed_over() {
    for (const Field field : all_fields()) {
      if (!settings_.values[field]) continue;
      if (!plan_.has(field)) {
        const Field instead = first_of(field == Field::spot || field == Field::dividend
                                           ? Fields{Field::forward}
                                           : Fields{Field::time, Field::days})
                                  .value();
        plan_.notices.push_back(fmt::format("--{} is not used: the book has {}", name_of(field),
                                            quote(header()[candidates_[instead][0]])));
      } else if (plan_.has(Field::symbol) && (field == Field::type || field == Field::expiry)) {
        plan_.notices.push_back(
            fmt::format("--{} only fills rows that have no OCC symbol", name_of(field)));
      }
    }
    // Without these the book is still priced, so nothing else would show the loss.
    for (std::size_t column = 0; column < header().size(); ++column) {
      const auto found = match(column);
      if (!found || plan_.has(found->field)) continue;
      const bool optional = (found->field == Field::type && !plan_.typed()) ||
                            (found->field == Field::dividend && !plan_.has(Field::forward)) ||
                            (found->field == Field::expiry && !plan_.has(Field::date));
      if (!optional) continue;
      plan_.notices.push_back(
          fmt::format("the column {0} is not read as the {1}; --column {1}=HEADER changes that",
                      quote(header()[column]), name_of(found->field)));
    }
  }

  // Of fields that say the same thing, the one that the user named, else the first in the file.
  std::optional<Field> first_of(Fields fields) const {
    for (const Field field : fields) {
      if (settings_.headers[field]) return field;
    }
    for (const Field field : fields) {
      if (in_file(field) && plausible(field, candidates_[field][0])) return field;
    }
    for (const Field field : fields) {
      if (in_file(field)) return field;
    }
    return std::nullopt;
  }

  void lack(std::string_view what, std::string_view flag, Field field) {
    lacking_.push_back(fmt::format("{} (give {}{}--column {}=HEADER)", what, flag,
                                   flag.empty() ? "" : " or ", name_of(field)));
  }

  void choose_contract() {
    use(Field::symbol);
    use(Field::type);
    if (!use(Field::strike) && !plan_.has(Field::symbol)) lack("the strike", "", Field::strike);
    if (plan_.solve_for_vol && !plan_.typed()) lack("the type", "--type", Field::type);
  }

  void choose_underlying() {
    if (in_file(Field::spot) && in_file(Field::forward) && !settings_.headers[Field::spot] &&
        !settings_.headers[Field::forward]) {
      throw InputError(
          "the book has both a spot and a forward; choose with --column spot=HEADER or --column "
          "forward=HEADER");
    }
    if (first_of({Field::spot, Field::forward}) == Field::forward) {
      use(Field::forward);
      return;
    }
    if (!use(Field::spot)) lack("the spot", "--spot", Field::spot);
    use(Field::dividend);
  }

  void choose_time() {
    const Field field = first_of({Field::time, Field::days, Field::expiry}).value_or(Field::expiry);
    if (field != Field::expiry) {
      use(field);
      return;
    }
    if (!use(Field::expiry) && !plan_.has(Field::symbol)) {
      lack("the time to expiry", "--expiry with --date,", Field::time);
    } else if (!use(Field::date)) {
      const bool numeric = in_file(field) && !plausible(field, candidates_[field][0]);
      numeric ? lack("the time to expiry, as its expiries are not dates", "", Field::time)
              : lack("the valuation date", "--date", Field::date);
    }
  }

  void choose_quote() {
    if (settings_.headers[Field::bid] && !in_file(Field::ask)) lack("the ask", "", Field::ask);
    if (settings_.headers[Field::ask] && !in_file(Field::bid)) lack("the bid", "", Field::bid);
    const auto field = in_file(Field::bid) && in_file(Field::ask)
                           ? first_of({Field::quote, Field::bid, Field::ask, Field::last})
                           : first_of({Field::quote, Field::last});
    if (!field) return lack("the quote", "", Field::quote);
    const bool two_sided = in_file(Field::bid) && in_file(Field::ask) && field != Field::quote &&
                           !settings_.headers[Field::last];
    use(two_sided ? Field::bid : *field);
    if (two_sided) use(Field::ask);
  }

  const CsvBlock& start_;
  const BookSettings& settings_;
  PerField<std::vector<std::size_t>> candidates_;
  std::vector<std::string> lacking_;
  Plan plan_;
};

}  // namespace

std::vector<std::string_view> sample_of(const Shape& shape, const CsvBlock& start,
                                        std::size_t column) {
  std::vector<std::string_view> cells;
  for (std::size_t index = shape.header_record + 1; index < start.size(); ++index) {
    for (const Side& side : shape.sides) {
      const std::string_view cell = side.cell(start[index], column);
      if (!is_missing(cell)) cells.push_back(cell);
    }
  }
  return cells;
}

Plan make_plan(const CsvBlock& start, char delimiter, const BookSettings& settings) {
  Plan plan = Planner(start, settings).plan();
  settle_conventions(plan, start, delimiter, settings);
  return plan;
}

}  // namespace clproof

#include "options/books/inference.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"

#include <fmt/format.h>

#include <initializer_list>

namespace clproof::options {
namespace {

using Fields = std::initializer_list<Field>;

class SourceChooser {
 public:
  explicit SourceChooser(Schema& schema) : schema_(schema) {
    for (const Field field : all_fields()) candidates_[field] = candidates_for(schema_, field);
  }

  void choose() {
    choose_contract();
    choose_underlying();
    choose_time();
    if (!use(Field::rate)) report_missing("the interest rate", "--rate", Field::rate);
    if (settings_.solve_for_vol) {
      choose_quote();
    } else if (!use(Field::vol)) {
      report_missing("the volatility", "--vol", Field::vol);
    }
    if (!missing_.empty())
      refuse_with_header(schema_, fmt::format("the book lacks {}", fmt::join(missing_, ", ")));
    use_for_checks({Field::underlying, Field::root});
    if (settings_.solve_for_vol) use_for_checks({Field::bid, Field::ask, Field::vol});
    schema_.vols_are_quoted = by_vendor(Field::vol) ||
                              (in_file(Field::vol) && in_file(Field::bid) && in_file(Field::ask));
  }

 private:
  bool is_named(Field field) const { return settings_.headers[field].has_value(); }
  bool in_file(Field field) const { return !candidates_[field].empty(); }
  const std::string& header(Field field) const {
    return schema_.layout.header[candidates_[field][0]];
  }
  bool readable(Field field) const {
    return in_file(field) && may_hold(schema_, field, candidates_[field][0]);
  }

  HeaderMatch match_of(Field field) const {
    const HeaderMatch plain{field, 0};
    return in_file(field) ? schema_.matches[candidates_[field][0]].value_or(plain) : plain;
  }
  bool by_vendor(Field field) const { return match_of(field).by_vendor; }
  bool is_sure(Field field) const { return readable(field) && !match_of(field).weak; }

  void take_column(Field field) {
    const std::vector<std::size_t>& columns = candidates_[field];
    FieldSource& source = schema_.sources[field];
    source.column = columns[0];
    if (columns.size() > 1 && !by_vendor(field)) source.alternative = columns[1];
    source.reasons = {by_vendor(field) ? schema_.vendor_name() : "its header"};
    if (is_named(field)) source.reasons = {"--column"};
  }

  void take_constant(Field field) {
    FieldSource& source = schema_.sources[field];
    source.text = settings_.values[field];
    source.origin = source.text ? fmt::format("--{}", name_of(field)) : "the title rows";
    if (source.text) return;
    if (field == Field::spot) source.text = schema_.titles.spot;
    if (field != Field::date || !schema_.titles.date) return;
    source.date = schema_.titles.date;
    source.text = text_of(*schema_.titles.date);
  }

  // Takes the field's column and constant, and returns whether it has either.
  bool use(Field field) {
    if (in_file(field)) take_column(field);
    take_constant(field);
    const auto& alternative = schema_.sources[field].alternative;
    if (alternative &&
        lower_case(trim(header(field))) == lower_case(trim(schema_.layout.header[*alternative]))) {
      throw InputError(
          fmt::format("two columns are headed {}; rename or remove one", quote(header(field))));
    }
    return schema_.has(field);
  }

  // Reads fields that no result needs, if the book has them.
  void use_for_checks(Fields fields) {
    for (const Field field : fields) {
      if (schema_.has(field)) continue;
      if (readable(field)) take_column(field);
      if (is_date(field) && parse_date(settings_.values[field].value_or(""), settings_.date_order))
        take_constant(field);
      schema_.sources[field].informational = true;
    }
  }

  // Picks among equivalent fields: the one that the user named, else the first that the file has.
  std::optional<Field> first_of(Fields fields) const {
    for (const auto test : {&SourceChooser::is_named, &SourceChooser::is_sure,
                            &SourceChooser::readable, &SourceChooser::in_file}) {
      const auto* found = std::ranges::find_if(fields, std::bind_front(test, this));
      if (found != fields.end()) return *found;
    }
    return std::nullopt;
  }

  void report_missing(std::string_view what, std::string_view flag, Field field) {
    std::string advice = fmt::format("give {}{}--column {}=HEADER", flag,
                                     flag.empty() ? "" : " or ", name_of(field));
    for (std::size_t column = 0; column < schema_.layout.header.size(); ++column) {
      const auto& found = schema_.matches[column];
      if (!found || found->field != field) continue;
      const std::string name = quote(schema_.layout.header[column]);
      if (!found->usable)
        advice = fmt::format("the unit of {} is not converted; give --scale {}=FACTOR", name,
                             name_of(field));
      if (field == Field::type)
        advice = fmt::format("the words under {} are not known; give --type-words CALL,PUT", name);
    }
    missing_.push_back(fmt::format("{} ({})", what, advice));
  }

  void choose_contract() {
    use(Field::symbol);
    use(Field::type);
    use(Field::style);
    if (!use(Field::strike) && !schema_.has(Field::symbol))
      report_missing("the strike", "", Field::strike);
    if (settings_.solve_for_vol && !schema_.has_type())
      report_missing("the type", "--type", Field::type);
  }

  bool is_on_forward() const {
    const bool chosen = is_named(Field::spot) || is_named(Field::forward);
    if (!chosen && is_sure(Field::spot) && is_sure(Field::forward)) {
      throw InputError(
          "the book has both a spot and a forward; choose with --column spot=HEADER or --column "
          "forward=HEADER");
    }
    if (settings_.values[Field::spot] && settings_.values[Field::forward])
      throw InputError("give --spot or --forward, not both");
    if (!chosen && settings_.values[Field::forward]) return true;
    // Feeds keep a column of forwards that they never fill.
    if (!chosen && !readable(Field::forward) &&
        (settings_.values[Field::spot] || schema_.titles.spot))
      return false;
    return first_of({Field::spot, Field::forward}) == Field::forward;
  }

  void choose_underlying() {
    // Vols that were found with a forward give their quotes back only with it.
    const bool takes_forwards =
        !settings_.solve_for_vol || (is_named(Field::implied_forward) && !settings_.imply_forward);
    const bool has_forwards = takes_forwards && use(Field::implied_forward);
    if (is_on_forward()) {
      use(Field::forward);
      return;
    }
    if (!use(Field::spot)) {
      const bool quoted = in_file(Field::spot_bid) && in_file(Field::spot_ask);
      const bool found = quoted && use(Field::spot_bid) && use(Field::spot_ask);
      if (!found && !settings_.imply_forward && !has_forwards)
        report_missing("the spot", settings_.solve_for_vol ? "--spot, --imply-forward" : "--spot",
                       Field::spot);
    }
    use(Field::dividend);
  }

  // Whether to take the time to expiry from dates, though a column may give a duration.
  bool prefers_dates(Field duration) const {
    const bool has_expiry =
        readable(Field::expiry) || settings_.values[Field::expiry] || schema_.has(Field::symbol);
    if (is_named(duration) || !has_expiry) return false;
    return !readable(duration) || (by_vendor(Field::expiry) && readable(Field::date));
  }

  void choose_time() {
    const Field field = first_of({Field::time, Field::days, Field::expiry}).value_or(Field::expiry);
    if (field != Field::expiry && !prefers_dates(field)) {
      use(field);
      use_for_checks({Field::expiry, Field::date});
      return;
    }
    if (!use(Field::expiry) && !schema_.has(Field::symbol)) {
      report_missing("the time to expiry", "--expiry with --date,", Field::time);
    } else if (!use(Field::date)) {
      in_file(Field::expiry) && !readable(Field::expiry)
          ? report_missing("the time to expiry, as its expiries are not dates", "", Field::time)
          : report_missing("the valuation date", "--date", Field::date);
    }
    // Beside a flag's date, a column of times is more likely that of the last trades.
    if (!in_file(Field::date) && !is_named(Field::clock)) candidates_[Field::clock].clear();
    use(Field::clock);
    use(Field::settlement);
  }

  void choose_quote() {
    if (is_named(Field::bid) && !in_file(Field::ask)) report_missing("the ask", "", Field::ask);
    if (is_named(Field::ask) && !in_file(Field::bid)) report_missing("the bid", "", Field::bid);
    const bool has_both = in_file(Field::bid) && in_file(Field::ask);
    auto field = has_both ? first_of({Field::quote, Field::bid, Field::ask, Field::last})
                          : first_of({Field::quote, Field::last});
    if (!field) return report_missing("the quote", "", Field::quote);
    if (by_vendor(Field::quote) && !is_named(*field)) field = Field::quote;
    const bool two_sided = has_both && field != Field::quote && !is_named(Field::last);
    use(two_sided ? Field::bid : *field);
    if (two_sided) use(Field::ask);
    if (schema_.has(Field::last) && (!is_named(Field::last) || is_named(Field::volume)))
      use(Field::volume);
    if (two_sided || is_named(*field)) return;
    // A last trade may be stale, and a screener's "Price" is often the underlying's.
    if (field == Field::last ||
        (in_file(Field::bid) && normalise_header(header(*field)) == "price")) {
      schema_.notices.note(
          "the quote is read from {}; --column bid=HEADER with ask=HEADER takes their middle",
          quote(header(*field)));
    }
  }

  Schema& schema_;
  const BookSettings& settings_ = schema_.settings;
  PerField<std::vector<std::size_t>> candidates_;
  std::vector<std::string> missing_;
};

}  // namespace

void choose_sources(Schema& schema) { SourceChooser(schema).choose(); }

}  // namespace clproof::options

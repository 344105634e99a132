#include "options/books/units.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"
#include "options/books/cell_reader.hpp"
#include "options/books/columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace clproof {
namespace {

// The median of what `read` gives for the rows, of those above 0. NaN if there are none.
template <class Read>
double typical(const Plan& plan, const CsvBlock& rows, const Read& read) {
  CellReader reader(plan);
  std::vector<double> values;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    reader.start(rows[index], plan.record_layout.sides[0]);
    if (const double value = read(reader); value > 0) values.push_back(value);
  }
  std::sort(values.begin(), values.end());
  return values.empty() ? no_value : values[(values.size() - 1) / 2];
}

// Size never decides the unit of an input: real vols reach 12.9. It only decides whether to ask.
std::optional<Unit> find_unit(const Plan& plan, const CsvBlock& rows, Field field,
                              std::size_t column) {
  const DecimalMark mark = plan.sources[field].decimal_mark.value_or(plan.decimal_mark);
  std::size_t bare = 0;
  std::size_t large = 0;
  for (const std::string_view cell : sample_of(plan.record_layout, rows, column)) {
    const auto value = parse_typed_number(cell, mark);
    if (!value || *value == 0 || cell.find('%') != std::string::npos) continue;
    if (has_currency_sign(cell) || (field == Field::vol && *value < 0)) continue;
    ++bare;
    if (may_be_percent(field, *value, cell)) ++large;
  }
  // With nothing to refuse, a wrong guess shows where these vols are compared with ours.
  if (plan.sources[field].advisory) return 2 * large > bare ? Unit::percent : Unit::fraction;
  if (large >= 2 && 10 * large >= 9 * bare) {
    throw InputError(fmt::format(
        "the column {0} looks like percent; give --percent {1} if it is, or --fraction {1} if not",
        plan.quoted_header(field), name_of(field)));
  }
  return bare > 0 ? std::optional(Unit::fraction) : std::nullopt;
}

void settle_unit(Plan& plan, const CsvBlock& rows, Field field) {
  FieldSource& source = plan.sources[field];
  const std::optional<Unit> given = plan.settings.units[field];
  const double largest = field == Field::dividend ? largest_likely_yield : largest_usual(field);
  if (source.constant && !given && std::abs(*source.constant) > largest &&
      source.text.value_or("").find('%') == std::string::npos) {
    plan.notices.warnings.push_back(
        fmt::format("--{0} {1} is read as {2:g}%; for {1} percent, write {1}%", name_of(field),
                    *source.constant, 100 * *source.constant));
  }
  if (!source.column) return;
  const std::string& header = plan.record_layout.header[*source.column];
  const VendorLayout& vendor = plan.record_layout.vendor;
  const auto state = [&](std::optional<Unit> unit, const std::string& ground) {
    if (source.unit_is_stated || !unit) return;
    source.unit = unit;
    source.unit_is_stated = true;
    source.reasons.push_back(
        fmt::format("{}, by {}", unit == Unit::percent ? "percent" : "fractions", ground));
  };
  state(given, given == Unit::percent ? "--percent" : "--fraction");
  if (plan.settings.scales[field]) source.unit_is_stated = true;
  if (header_says_percent(header)) state(Unit::percent, "its header");
  if (is_earlier_result(plan.record_layout, rows, *source.column))
    state(Unit::fraction, "clproof's own output");
  if (field == Field::vol && vendor.match(normalise_header(header)))
    state(vendor.vol_unit, plan.layout_name());
  if (source.unit_is_stated) return;
  source.unit = find_unit(plan, rows, field, *source.column);
  source.reasons.emplace_back(source.unit == Unit::percent ? "percent, by its size"
                                                           : "fractions, unless a cell has %");
}

// A book that gives its rates in percent rarely gives its yields as fractions.
void question_dividend_unit(Plan& plan, const CsvBlock& rows) {
  const FieldSource& dividend = plan.sources[Field::dividend];
  if (!dividend.column || dividend.unit_is_stated || !dividend.unit ||
      plan.settings.units[Field::rate] != Unit::percent)
    return;
  const double yield =
      typical(plan, rows, [](CellReader& row) { return row.number(Field::dividend); });
  if (std::isnan(yield)) return;
  plan.notices.warnings.push_back(
      fmt::format("the rate is in percent, but the column {} is read as fractions, for a yield of "
                  "about {:.3g}%; give --percent dividend or --fraction dividend",
                  plan.quoted_header(Field::dividend), 100 * yield));
  plan.sources[Field::dividend].unit_is_stated = true;  // One warning is enough.
}

void take_given_scales(Plan& plan) {
  const auto& scales = plan.settings.scales;
  PerField<bool> used;
  for (const Field field : all_fields()) {
    // One factor serves for all the kinds of quote, and for both sides of the spot.
    Field owner = field;
    if (!scales[field] && is_quote(field)) owner = Field::quote;
    if (!scales[field] && (field == Field::spot_bid || field == Field::spot_ask))
      owner = Field::spot;
    FieldSource& source = plan.sources[field];
    if (!scales[owner] || !source.column) continue;
    used[owner] = true;
    source.scale = scales[owner].value_or(1);
    source.reasons.push_back(fmt::format("times {:g}, by --scale", source.scale));
  }
  for (const Field field : all_fields()) {
    if (!scales[field] || used[field]) continue;
    plan.notices.warnings.push_back(fmt::format(
        "--scale {0} is not used, as no column is read as the {0}; --column {0}=HEADER names one",
        name_of(field)));
  }
}

void settle_strike_scale(Plan& plan, const CsvBlock& rows) {
  FieldSource& strike = plan.sources[Field::strike];
  const double scale = plan.record_layout.vendor.strike_scale;
  if (scale == 1 || !strike.column || plan.settings.scales[Field::strike]) return;
  if (!plan.record_layout.vendor.match(normalise_header(plan.record_layout.header[*strike.column])))
    return;
  const double ratio = typical(plan, rows, [&](CellReader& row) {
    // With no spot, an ask gives its rough size.
    const bool guessed = std::isnan(row.level()) && plan.knows(Field::ask);
    return row.number(Field::strike) / (guessed ? 20 * row.number(Field::ask) : row.level());
  });
  if (std::abs(std::log(ratio)) < std::abs(std::log(ratio * scale))) return;
  strike.scale = scale;
  strike.reasons.push_back(fmt::format("times {:g}, by {}", scale, plan.layout_name()));
}

void settle_premium(Plan& plan, const CsvBlock& rows) {
  const std::optional<bool> given = plan.settings.premium_in_coin;
  if (!plan.settings.solve_for_vol || !given.value_or(plan.record_layout.vendor.premium_in_coin))
    return;
  const Field quote =
      plan.has(Field::ask) ? Field::ask : (plan.has(Field::last) ? Field::last : Field::quote);
  // No call is worth more than the coin itself.
  const bool in_cash =
      typical(plan, rows, [&](CellReader& row) { return row.number(quote); }) > 1 ||
      is_earlier_result(plan.record_layout, rows, plan.sources[quote].column.value_or(0));
  if (!given && (in_cash || plan.settings.scales[Field::quote])) return;
  plan.premium_in_coin = true;
  plan.sources[quote].reasons.push_back("in coin, by " +
                                        (given ? "--premium" : plan.layout_name()));
  if (!given)
    plan.notices.notes.emplace_back(
        "the quotes are read as amounts of coin; --premium cash changes that");
}

void refuse_days_as_years(const Plan& plan, const CsvBlock& rows) {
  if (!plan.has(Field::time) || !plan.can_check_span() || plan.settings.headers[Field::time])
    return;
  const double ratio =
      typical(plan, rows, [](CellReader& row) { return row.span() / row.years_between_dates(); });
  // From trading days to calendar days, and a day more or less.
  if (!(ratio > 150 && ratio < 750)) return;
  throw InputError(
      fmt::format("the column {0} would be read as years, but by the book's dates it holds days; "
                  "give --column days={0} or --ignore {0}",
                  plan.quoted_header(Field::time)));
}

}  // namespace

void settle_units(Plan& plan, const CsvBlock& rows) {
  take_given_scales(plan);
  for (const Field field : {Field::vol, Field::rate, Field::dividend})
    settle_unit(plan, rows, field);
  question_dividend_unit(plan, rows);
  settle_strike_scale(plan, rows);
  settle_premium(plan, rows);
  refuse_days_as_years(plan, rows);
}

}  // namespace clproof

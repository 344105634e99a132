#include "books/conventions.hpp"

#include <clproof/error.hpp>
#include "base/text.hpp"
#include "books/cells.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace clproof {
namespace {

bool is_date(Field field) { return field == Field::expiry || field == Field::date; }
bool is_number(Field field) {
  return !is_date(field) && field != Field::type && field != Field::symbol;
}

// How many cells read under only one of two conventions, and one that reads differently under each.
struct Evidence {
  std::size_t only_first = 0;
  std::size_t only_second = 0;
  std::string doubt;

  template <class Reading>
  void weigh(std::string_view cell, const Reading& first, const Reading& second) {
    if (first && !second) ++only_first;
    if (second && !first) ++only_second;
    if (first && second && *first != *second && doubt.empty()) doubt = quote(cell);
  }
};

std::set<std::string_view> distinct_cells(const Plan& plan, const CsvBlock& start,
                                          bool (*wanted)(Field)) {
  std::set<std::string_view> cells;
  for (const Field field : all_fields()) {
    const auto& column = plan.sources[field].column;
    if (!column || !wanted(field)) continue;
    for (const std::string_view cell : sample_of(plan.shape, start, *column)) cells.insert(cell);
  }
  return cells;
}

DecimalMark find_decimal_mark(const Plan& plan, const CsvBlock& start, char delimiter) {
  Evidence marks;
  for (const std::string_view cell : distinct_cells(plan, start, is_number)) {
    marks.weigh(cell, parse_typed_number(cell, DecimalMark::point),
                parse_typed_number(cell, DecimalMark::comma));
  }
  if (marks.only_second > marks.only_first) return DecimalMark::comma;
  if (marks.only_second == marks.only_first && !marks.doubt.empty() && delimiter != ',') {
    throw InputError(fmt::format(
        "{} could have a decimal mark or grouped digits; give --decimal point or --decimal comma",
        marks.doubt));
  }
  return DecimalMark::point;
}

std::optional<std::chrono::sys_days> day_of(std::string_view cell, DateOrder order) {
  const auto date = parse_typed_date(cell, order);
  return date ? std::optional(date->day) : std::nullopt;
}

[[noreturn]] void refuse_date(const std::string& date) {
  throw InputError(fmt::format(
      "{} could have its day or its month first; give --date-order dmy or --date-order mdy", date));
}

std::optional<DateOrder> find_date_order(const Plan& plan, const CsvBlock& start) {
  Evidence orders;
  for (const std::string_view cell : distinct_cells(plan, start, is_date)) {
    orders.weigh(cell, day_of(cell, DateOrder::day_first), day_of(cell, DateOrder::month_first));
  }
  if (orders.only_first > 0 && orders.only_second == 0) return DateOrder::day_first;
  if (orders.only_second > 0 && orders.only_first == 0) return DateOrder::month_first;
  if (!orders.doubt.empty()) refuse_date(orders.doubt);
  return std::nullopt;
}

// Past these, a bare number is more often a percentage than a fraction.
double largest_usual(Field field) { return field == Field::vol ? 3 : 0.5; }

std::string percent_doubt(Field field, const std::string& subject) {
  return fmt::format("{} looks like percent; give --percent {} if it is, or --fraction {} if not",
                     subject, name_of(field), name_of(field));
}

// Size never decides the unit: real vols reach 12.9. It only decides whether to ask.
void question_unit(Plan& plan, const CsvBlock& start, Field field, std::size_t column) {
  std::size_t bare = 0;
  std::size_t large = 0;
  for (const std::string_view cell : sample_of(plan.shape, start, column)) {
    const auto value = parse_typed_number(cell, plan.decimal_mark);
    if (!value || *value == 0 || cell.find('%') != std::string::npos) continue;
    ++bare;
    if (std::abs(*value) > largest_usual(field)) ++large;
  }
  const std::string doubt = percent_doubt(field, "the column " + quote(plan.shape.header[column]));
  if (large >= 2 && 10 * large >= 9 * bare) throw InputError(doubt);
  if (2 * large > bare) plan.notices.push_back(doubt + "; it is read as fractions");
}

void settle_unit(Plan& plan, const CsvBlock& start, Field field, const BookSettings& settings) {
  Source& source = plan.sources[field];
  if (source.constant && !settings.units[field] &&
      std::abs(*source.constant) > largest_usual(field) &&
      settings.values[field]->find('%') == std::string::npos) {
    plan.notices.push_back(fmt::format("--{0} {1} is read as {2:g}%; for {1} percent, write {1}%",
                                       name_of(field), *source.constant, 100 * *source.constant));
  }
  if (!source.column) return;
  std::optional<Unit> unit = settings.units[field];
  if (!unit && header_says_percent(plan.shape.header[*source.column])) unit = Unit::percent;
  if (!unit && field == Field::vol) unit = plan.layout.vol_unit;
  if (!unit) question_unit(plan, start, field, *source.column);
  source.unit = unit.value_or(Unit::fraction);
}

}  // namespace

bool looks_like_number(std::string_view cell) {
  return parse_typed_number(cell, DecimalMark::point) ||
         parse_typed_number(cell, DecimalMark::comma);
}

bool looks_like_date(std::string_view cell) {
  return day_of(cell, DateOrder::day_first) || day_of(cell, DateOrder::month_first);
}

double parse_constant(Field field, const std::string& text, const std::string& origin,
                      const BookSettings& settings) {
  const auto refuse = [&](std::string_view wanted) {
    return InputError(fmt::format("{}: {} is not {}", origin, quote(text), wanted));
  };
  if (field == Field::type) {
    const auto type = parse_option_type(text);
    if (!type) throw refuse("call or put");
    return static_cast<double>(*type);
  }
  if (is_date(field)) {
    const auto date = parse_typed_date(text, settings.date_order);
    if (!date && !settings.date_order && looks_like_date(text)) refuse_date(quote(text));
    if (!date) throw refuse("a date such as 2027-01-15 or 2027-01-15T10:30");
    return static_cast<double>(moment_of(*date).time_since_epoch().count());
  }
  auto value = parse_typed_number(text, DecimalMark::point);
  if (!value) value = parse_typed_number(text, DecimalMark::comma);
  if (field == Field::spot && !(value > 0)) throw refuse("a number above 0");
  if (field == Field::vol && !(value >= 0)) throw refuse("a number from 0 up");
  if (!value) throw refuse("a number such as 0.05 or 5%");
  return *value;
}

void settle_conventions(Plan& plan, const CsvBlock& start, char delimiter,
                        const BookSettings& settings) {
  plan.decimal_mark =
      settings.decimal_mark ? *settings.decimal_mark : find_decimal_mark(plan, start, delimiter);
  plan.date_order = settings.date_order ? settings.date_order : find_date_order(plan, start);
  for (const Field field : {Field::vol, Field::rate, Field::dividend}) {
    settle_unit(plan, start, field, settings);
  }
}

}  // namespace clproof

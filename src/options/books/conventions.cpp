#include "options/books/conventions.hpp"

#include "core/base/text.hpp"
#include "options/books/columns.hpp"
#include "options/books/constants.hpp"
#include "options/books/symbols.hpp"

#include <algorithm>
#include <set>

namespace clproof {
namespace {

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

template <class Wanted>
std::set<std::string_view> distinct_cells(const Plan& plan, const CsvBlock& rows, Wanted wanted) {
  std::set<std::string_view> cells;
  for (const Field field : all_fields()) {
    const auto& column = plan.sources[field].column;
    if (!column || !wanted(field)) continue;
    for (const std::string_view cell : sample_of(plan.record_layout, rows, *column))
      cells.insert(cell);
  }
  return cells;
}

std::optional<DecimalMark> find_decimal_mark(const Plan& plan, const CsvBlock& rows,
                                             char delimiter) {
  const auto open = [&](Field f) {
    return is_number(f) && plan.has(f) && !plan.sources[f].decimal_mark;
  };
  Evidence marks;
  for (const std::string_view cell : distinct_cells(plan, rows, open)) {
    marks.weigh(cell, parse_typed_number(cell, DecimalMark::point),
                parse_typed_number(cell, DecimalMark::comma));
  }
  if (marks.only_second > marks.only_first) return DecimalMark::comma;
  if (marks.only_first > marks.only_second || delimiter == ',') return DecimalMark::point;
  if (!marks.doubt.empty()) refuse_decimal_mark(marks.doubt);
  return std::nullopt;
}

void settle_decimal_marks(Plan& plan, const CsvBlock& rows, char delimiter) {
  // clproof writes its results with points, beside whatever mark the book had.
  for (const Field field : {Field::quote, Field::vol, Field::forward}) {
    FieldSource& source = plan.sources[field];
    if (delimiter == ',' && source.column &&
        is_earlier_result(plan.record_layout, rows, *source.column))
      source.decimal_mark = DecimalMark::point;
  }
  const auto mark = plan.settings.decimal_mark ? plan.settings.decimal_mark
                                               : find_decimal_mark(plan, rows, delimiter);
  plan.decimal_mark = mark.value_or(DecimalMark::point);
  for (const Field field : all_fields()) {
    if (!plan.sources[field].decimal_mark) plan.sources[field].decimal_mark = mark;
  }
}

std::optional<std::chrono::sys_days> day_of(std::string_view cell, DateOrder order) {
  const auto date = parse_typed_date(cell, order);
  return date ? std::optional(date->day) : std::nullopt;
}

std::optional<DateOrder> find_date_order(Plan& plan, const CsvBlock& rows) {
  Evidence orders;
  const auto wanted = [&](Field field) { return is_date(field) && plan.knows(field); };
  for (const std::string_view cell : distinct_cells(plan, rows, wanted)) {
    orders.weigh(cell, day_of(cell, DateOrder::day_first), day_of(cell, DateOrder::month_first));
  }
  if (orders.only_first > 0 && orders.only_second == 0) return DateOrder::day_first;
  if (orders.only_second > 0 && orders.only_first == 0) return DateOrder::month_first;
  if (orders.doubt.empty()) return std::nullopt;
  const auto& usual = plan.record_layout.vendor.date_order;
  if (usual && orders.only_first == 0 && orders.only_second == 0) return usual;
  if (plan.has(Field::date)) refuse_date_order(orders.doubt);
  // Such dates cannot check the time to expiry, but they tell rows apart in either order.
  plan.date_order_is_guessed = true;
  return DateOrder::month_first;
}

// A layout or the contracts' symbols tell the market.
void settle_clock(Plan& plan, const CsvBlock& rows) {
  std::optional<Market> market = plan.record_layout.vendor.market;
  if (const auto& column = plan.sources[Field::symbol].column) {
    for (const std::string_view cell : sample_of(plan.record_layout, rows, *column)) {
      if (market) break;
      if (const auto symbol = parse_symbol(cell)) market = *symbol->market;
    }
  }
  plan.market = market.value_or(Market{});
  plan.market.trades_at_night = plan.titles.trades_at_night;
  if (plan.settings.time_zone) plan.market.zone = plan.settings.time_zone;

  std::size_t timed = 0;
  const auto dates = distinct_cells(plan, rows, [](Field field) { return field == Field::date; });
  for (const std::string_view cell : dates) {
    const auto date = parse_typed_date(cell, plan.date_order);
    timed += date && has_time_of_day(*date) ? 1 : 0;
  }
  plan.midnight_is_real = 2 * timed > dates.size();
}

// Text or a gap that shifts into a used column is noticed there. A number is not.
void settle_width(Plan& plan, const CsvBlock& rows) {
  const RecordLayout& record_layout = plan.record_layout;
  for (std::size_t column = 0; column < record_layout.sides[0].cells.size(); ++column) {
    const auto cells = sample_of(record_layout, rows, column);
    if (plan.reads(column) || std::any_of(cells.begin(), cells.end(), looks_like_number)) {
      for (const Side& side : record_layout.sides) {
        plan.fewest_cells = std::max(plan.fewest_cells, side.cells[column] + 1);
      }
    }
  }
  std::size_t padded = 0;
  bool ends_in_gaps = false;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    if (rows[index].size() > record_layout.record_cells()) ++padded;
    ends_in_gaps |= trim(rows[index][record_layout.record_cells() - 1]).empty();
  }
  plan.allows_padding = !ends_in_gaps || 2 * padded > rows.size();
}

}  // namespace

void settle_conventions(Plan& plan, const CsvBlock& rows, char delimiter) {
  settle_decimal_marks(plan, rows, delimiter);
  plan.date_order =
      plan.settings.date_order ? plan.settings.date_order : find_date_order(plan, rows);
  settle_clock(plan, rows);
  parse_constants(plan);
  settle_width(plan, rows);
}

}  // namespace clproof

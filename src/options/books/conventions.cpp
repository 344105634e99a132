#include "options/books/inference.hpp"

#include "core/base/text.hpp"
#include "options/books/symbols.hpp"

#include <algorithm>
#include <set>

namespace clproof::options {
namespace {

// Counts the cells that read under only one of two conventions, and keeps the first that reads
// differently under each.
struct ConventionVotes {
  std::size_t only_first = 0;
  std::size_t only_second = 0;
  std::string ambiguous;

  template <class Reading>
  void vote(std::string_view cell, const Reading& first, const Reading& second) {
    if (first && !second) ++only_first;
    if (second && !first) ++only_second;
    if (first && second && *first != *second && ambiguous.empty()) ambiguous = quote(cell);
  }
};

template <class Wanted>
std::set<std::string_view> distinct_cells(const Schema& schema, const CsvBlock& rows,
                                          Wanted wanted) {
  std::set<std::string_view> cells;
  for (const Field field : all_fields()) {
    const auto& column = schema.sources[field].column;
    if (!column || !wanted(field)) continue;
    for (const std::string_view cell : filled_cells(schema.layout, rows, *column))
      cells.insert(cell);
  }
  return cells;
}

std::optional<DecimalMark> find_decimal_mark(const Schema& schema, const CsvBlock& rows,
                                             char delimiter) {
  const auto undecided = [&](Field f) {
    return is_number(f) && schema.has(f) && !schema.sources[f].decimal_mark;
  };
  ConventionVotes marks;
  for (const std::string_view cell : distinct_cells(schema, rows, undecided)) {
    marks.vote(cell, parse_formatted_number(cell, DecimalMark::point),
               parse_formatted_number(cell, DecimalMark::comma));
  }
  if (marks.only_second > marks.only_first) return DecimalMark::comma;
  if (marks.only_first > marks.only_second || delimiter == ',') return DecimalMark::point;
  if (!marks.ambiguous.empty()) refuse_decimal_mark(marks.ambiguous);
  return std::nullopt;
}

void infer_decimal_marks(Schema& schema, const CsvBlock& rows, char delimiter) {
  // clproof writes its results with points, beside whatever mark the book had.
  for (const Field field : {Field::quote, Field::vol, Field::forward}) {
    FieldSource& source = schema.sources[field];
    if (delimiter == ',' && source.column && is_clproof_result(schema.layout, rows, *source.column))
      source.decimal_mark = DecimalMark::point;
  }
  const auto mark = schema.settings.decimal_mark ? schema.settings.decimal_mark
                                                 : find_decimal_mark(schema, rows, delimiter);
  schema.decimal_mark = mark.value_or(DecimalMark::point);
  for (const Field field : all_fields()) {
    if (!schema.sources[field].decimal_mark) schema.sources[field].decimal_mark = mark;
  }
}

std::optional<std::chrono::sys_days> day_of(std::string_view cell, DateOrder order) {
  const auto date = parse_date(cell, order);
  return date ? std::optional(date->day) : std::nullopt;
}

std::optional<DateOrder> find_date_order(Schema& schema, const CsvBlock& rows) {
  ConventionVotes orders;
  const auto wanted = [&](Field field) { return is_date(field) && schema.knows(field); };
  for (const std::string_view cell : distinct_cells(schema, rows, wanted)) {
    orders.vote(cell, day_of(cell, DateOrder::day_first), day_of(cell, DateOrder::month_first));
  }
  if (orders.only_first > 0 && orders.only_second == 0) return DateOrder::day_first;
  if (orders.only_second > 0 && orders.only_first == 0) return DateOrder::month_first;
  if (orders.ambiguous.empty()) return std::nullopt;
  const auto& usual = schema.layout.vendor.date_order;
  if (usual && orders.only_first == 0 && orders.only_second == 0) return usual;
  if (schema.has(Field::date)) refuse_date_order(orders.ambiguous);
  // Such dates cannot check the time to expiry, but they tell rows apart in either order.
  schema.date_order_is_guessed = true;
  return DateOrder::month_first;
}

// A layout or the contracts' symbols tell the market.
void infer_market(Schema& schema, const CsvBlock& rows) {
  std::optional<Market> market = schema.layout.vendor.market;
  if (const auto& column = schema.sources[Field::symbol].column) {
    for (const std::string_view cell : filled_cells(schema.layout, rows, *column)) {
      if (market) break;
      if (const auto symbol = parse_symbol(cell)) market = *symbol->market;
    }
  }
  schema.market = market.value_or(Market{});
  schema.market.trades_at_night = schema.titles.trades_at_night;
  if (schema.settings.time_zone) schema.market.zone = schema.settings.time_zone;

  std::size_t timed = 0;
  const auto dates = distinct_cells(schema, rows, [](Field field) { return field == Field::date; });
  for (const std::string_view cell : dates) {
    const auto date = parse_date(cell, schema.date_order);
    timed += date && has_time_of_day(*date) ? 1 : 0;
  }
  schema.midnight_is_real = 2 * timed > dates.size();
}

// Text or a gap that shifts into a used column is noticed there. A number is not.
void infer_width(Schema& schema, const CsvBlock& rows) {
  const RecordLayout& layout = schema.layout;
  for (std::size_t column = 0; column < layout.sides[0].cells.size(); ++column) {
    const auto cells = filled_cells(layout, rows, column);
    if (schema.reads(column) || std::any_of(cells.begin(), cells.end(), looks_like_number)) {
      for (const Side& side : layout.sides) {
        schema.min_cells = std::max(schema.min_cells, side.cells[column] + 1);
      }
    }
  }
  std::size_t padded = 0;
  bool ends_in_gaps = false;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    if (rows[index].size() > layout.record_cells()) ++padded;
    ends_in_gaps |= trim(rows[index][layout.record_cells() - 1]).empty();
  }
  schema.allows_padding = !ends_in_gaps || 2 * padded > rows.size();
}

}  // namespace

void infer_conventions(Schema& schema, const CsvBlock& rows, char delimiter) {
  infer_decimal_marks(schema, rows, delimiter);
  schema.date_order =
      schema.settings.date_order ? schema.settings.date_order : find_date_order(schema, rows);
  infer_market(schema, rows);
  parse_constants(schema);
  infer_width(schema, rows);
}

}  // namespace clproof::options

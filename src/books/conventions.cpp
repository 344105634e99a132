#include "books/conventions.hpp"

#include <clproof/error.hpp>
#include "base/text.hpp"
#include "books/cells.hpp"
#include "books/constants.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace clproof {
namespace {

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
    refuse_decimal_mark(marks.doubt);
  }
  return DecimalMark::point;
}

std::optional<std::chrono::sys_days> day_of(std::string_view cell, DateOrder order) {
  const auto date = parse_typed_date(cell, order);
  return date ? std::optional(date->day) : std::nullopt;
}

std::optional<DateOrder> find_date_order(const Plan& plan, const CsvBlock& start) {
  Evidence orders;
  for (const std::string_view cell : distinct_cells(plan, start, is_date)) {
    orders.weigh(cell, day_of(cell, DateOrder::day_first), day_of(cell, DateOrder::month_first));
  }
  if (orders.only_first > 0 && orders.only_second == 0) return DateOrder::day_first;
  if (orders.only_second > 0 && orders.only_first == 0) return DateOrder::month_first;
  if (!orders.doubt.empty()) refuse_date_order(orders.doubt);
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
      source.text->find('%') == std::string::npos) {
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

void question_years(Plan& plan, const CsvBlock& start) {
  const auto& column = plan.sources[Field::time].column;
  if (!column) return;
  const auto cells = sample_of(plan.shape, start, *column);
  const auto long_lived = std::count_if(cells.begin(), cells.end(), [&](std::string_view cell) {
    return parse_typed_number(cell, plan.decimal_mark) >= 30;
  });
  if (2 * long_lived <= std::ssize(cells)) return;
  plan.notices.push_back(fmt::format(
      "the column {} is read as years; if it is not, give --column days=HEADER or expiry=HEADER",
      quote(plan.shape.header[*column])));
}

// Text or a gap that shifts into a used column is noticed there. A number is not.
void settle_width(Plan& plan, const CsvBlock& start) {
  const Shape& shape = plan.shape;
  for (std::size_t column = 0; column < shape.sides[0].cells.size(); ++column) {
    const auto fields = all_fields();
    const auto cells = sample_of(shape, start, column);
    if (std::any_of(fields.begin(), fields.end(),
                    [&](Field field) { return plan.sources[field].column == column; }) ||
        std::any_of(cells.begin(), cells.end(), looks_like_number)) {
      for (const Side& side : shape.sides) {
        plan.fewest_cells = std::max(plan.fewest_cells, side.cells[column] + 1);
      }
    }
  }
  std::size_t padded = 0;
  bool ends_in_gaps = false;
  for (std::size_t index = shape.header_record + 1; index < start.size(); ++index) {
    if (start[index].size() > shape.record_cells) ++padded;
    ends_in_gaps |= trim(start[index][shape.record_cells - 1]).empty();
  }
  plan.allows_padding = !ends_in_gaps || 2 * padded >= start.size() - shape.header_record;
}

}  // namespace

void settle_conventions(Plan& plan, const CsvBlock& start, char delimiter,
                        const BookSettings& settings) {
  plan.decimal_mark =
      settings.decimal_mark ? *settings.decimal_mark : find_decimal_mark(plan, start, delimiter);
  plan.date_order = settings.date_order ? settings.date_order : find_date_order(plan, start);
  parse_constants(plan, settings);
  for (const Field field : {Field::vol, Field::rate, Field::dividend}) {
    settle_unit(plan, start, field, settings);
  }
  question_years(plan, start);
  settle_width(plan, start);
}

}  // namespace clproof

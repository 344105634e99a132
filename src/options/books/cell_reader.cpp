#include "options/books/cell_reader.hpp"

#include "core/base/text.hpp"

namespace clproof::options {
namespace {

// 105000 * 0.001 is not 105, but 105000 / 1000 is.
double scaled(double value, double scale) {
  const double divisor = std::round(1 / scale);
  return 1 / divisor == scale ? value / divisor : value * scale;
}

}  // namespace

CellReader::CellReader(const Schema& schema) : schema_(schema) {
  for (const Field field : all_fields()) {
    const FieldSource& source = schema.sources[field];
    if (source.column && source.unit == Unit::fraction && source.scale == 1)
      plain_marks_[field] = source.decimal_mark;
  }
  for (const Side& side : schema.layout.sides) {
    PerField<std::size_t>& cells = side_cells_.emplace_back();
    for (const Field field : all_fields()) {
      const std::size_t column = schema.sources[field].column.value_or(SIZE_MAX);
      cells[field] = column < side.cells.size() ? side.cells[column] : SIZE_MAX;
    }
  }
  dates_.constant = resolve(Field::date, schema.sources[Field::date].date);
  expiries_.constant = resolve(Field::expiry, schema.sources[Field::expiry].date);
}

void CellReader::start(const CsvBlock::Record& record, const Side& side) {
  record_ = record;
  side_ = &side;
  cells_ = &side_cells_[&side - schema_.layout.sides.data()];
  error_.reset();
  if (schema_.sources[Field::symbol].column) symbol_ = parse_symbol(cell(Field::symbol));
}

double CellReader::fail(RowError::Kind kind, Field field) {
  if (!error_) error_ = {0, kind, field};
  return no_value;
}

// What stands in for a cell that gave no value.
double CellReader::fallback(Field field) {
  const FieldSource& source = schema_.sources[field];
  if (source.column && !is_missing(cell(field))) return fail(RowError::Kind::malformed, field);
  if (symbol_ && field == Field::type) return static_cast<double>(symbol_->type);
  if (symbol_ && field == Field::strike) return symbol_->strike;
  if (source.constant) return *source.constant;
  if (field == Field::dividend) return 0;
  if (field == Field::style) return static_cast<double>(ExerciseStyle::european);
  return source.column ? fail(RowError::Kind::missing, field)
                       : fail(RowError::Kind::malformed, Field::symbol);
}

double CellReader::number(Field field) {
  const std::optional<DecimalMark>& mark = plain_marks_[field];
  if (!mark) return any_number(field);
  const double value = parse_plain_number(record_[(*cells_)[field]], *mark);
  return std::isnan(value) ? any_number(field) : value;
}

double CellReader::any_number(Field field) {
  const FieldSource& source = schema_.sources[field];
  if (!source.column) return fallback(field);
  std::string_view text = cell(field);
  const std::string_view letter = schema_.layout.vendor.price_mark;
  if (text.ends_with(letter)) text.remove_suffix(letter.size());
  const auto read = [&](DecimalMark mark) {
    return parse_formatted_number(text, mark, source.unit == Unit::percent);
  };
  std::optional<double> value = read(source.decimal_mark.value_or(DecimalMark::point));
  if (!source.decimal_mark) {
    const auto other = read(DecimalMark::comma);
    if (value && other && value != other) return fail(RowError::Kind::ambiguous_decimal, field);
    if (other) value = other;
  }
  if (!value) return fallback(field);
  if (has_wrong_unit(field, text) && !schema_.settings.scales[field])
    return fail(RowError::Kind::wrong_unit, field);
  if (!source.unit && may_be_percent(field, *value, text) && (field != Field::vol || *value > 0))
    return fail(RowError::Kind::ambiguous_unit, field);
  const bool states_unit = is_fraction(field) && text.find('%') != std::string::npos;
  return source.scale == 1 || states_unit ? *value : scaled(*value, source.scale);
}

std::string_view CellReader::underlying() const {
  std::string_view root = trim(cell(Field::root));
  if (root.empty() && symbol_) root = symbol_->root;
  const std::string_view name = trim(cell(Field::underlying));
  return name.empty() || is_adjusted(root) ? root : name;
}

OptionType CellReader::type() {
  if (schema_.sources[Field::type].column) {
    if (const auto parsed = parse_option_type(cell(Field::type), schema_.settings.type_words))
      return *parsed;
  }
  return fallback(Field::type) < 0 ? OptionType::put : OptionType::call;
}

ExerciseStyle CellReader::style() {
  if (const auto parsed = parse_exercise_style(cell(Field::style))) return *parsed;
  const bool american = fallback(Field::style) == static_cast<double>(ExerciseStyle::american);
  return american ? ExerciseStyle::american : ExerciseStyle::european;
}

double CellReader::spot_or_forward() {
  if (schema_.knows(Field::spot)) return number(Field::spot);
  if (schema_.knows(Field::forward)) return number(Field::forward);
  if (!schema_.knows(Field::spot_bid)) return no_value;
  const double bid = number(Field::spot_bid);
  return bid == 0 ? fail(RowError::Kind::missing, Field::spot_bid)
                  : (bid + number(Field::spot_ask)) / 2;
}

double CellReader::duration() {
  return schema_.knows(Field::time) ? number(Field::time) : number(Field::days) / days_a_year;
}

CellReader::ResolvedDate CellReader::resolve(Field field,
                                             const std::optional<DateTime>& date) const {
  if (!date) return {};
  const Market& market = schema_.market;
  if (has_time_of_day(*date)) return {date, market.moment_of(*date)};
  if (field == Field::expiry) return {date};
  if (date->time_of_day && (schema_.midnight_is_real || (market.never_closes && date->zone)))
    return {date, market.moment_of(*date)};
  const ClockTime usual{schema_.layout.vendor.quoted_at.value_or(market.close)};
  return {date, market.moment_of(date->day, schema_.sources[Field::clock].time.value_or(usual))};
}

// Returns null if the row has no such date. An expiry may then be in its symbol.
const CellReader::ResolvedDate* CellReader::cached_date(Field field, DateCache& dates) {
  if (schema_.sources[field].column) {
    const std::string_view text = cell(field);
    if (dates.last == nullptr || dates.last_text != text) {
      // Past this many, they are times of ticks, which do not come back.
      constexpr std::size_t max_cached = 4096;
      const auto known = dates.by_text.find(text);
      dates.last_text = text;
      dates.last = known != dates.by_text.end() ? &known->second : &dates.uncached;
      if (dates.last == &dates.uncached) {
        dates.uncached = resolve(field, parse_date(text, schema_.date_order));
        if (dates.by_text.size() < max_cached) dates.by_text.emplace(text, dates.uncached);
      }
    }
    if (dates.last->date) return dates.last;
    if (!is_missing(text)) {
      fail(RowError::Kind::malformed, field);
      return nullptr;
    }
  }
  if (symbol_ && field == Field::expiry) return nullptr;
  if (dates.constant.date) return &dates.constant;
  fallback(field);
  return nullptr;
}

Moment CellReader::valuation_date() {
  const ResolvedDate* known = cached_date(Field::date, dates_);
  if (known == nullptr || !known->date) return {};
  if (!schema_.sources[Field::clock].column || is_missing(cell(Field::clock))) return known->moment;
  if (const auto time = parse_clock_time(cell(Field::clock)))
    return schema_.market.moment_of(known->date->day, *time);
  return {fail(RowError::Kind::malformed, Field::clock)};
}

Moment CellReader::settlement_on(std::chrono::sys_days day) {
  const Market& market = schema_.market;
  day = market.last_day_of(day);
  const FieldSource& source = schema_.sources[Field::settlement];
  if (source.column && !is_missing(cell(Field::settlement))) {
    const auto time = parse_settlement(cell(Field::settlement), market);
    return time ? market.moment_of(day, *time)
                : Moment{fail(RowError::Kind::malformed, Field::settlement)};
  }
  if (source.time) return market.moment_of(day, *source.time);
  const bool morning =
      symbol_ ? symbol_->settles_in_the_morning
              : schema_.knows(Field::root) && settles_in_the_morning(trim(cell(Field::root)));
  return market.moment_of(day, {morning ? market.open : market.close});
}

Moment CellReader::expiry() {
  const ResolvedDate* known = cached_date(Field::expiry, expiries_);
  if (known == nullptr || !known->date) return symbol_ ? settlement_on(symbol_->expiry) : Moment{};
  return std::isnan(known->moment.on_clock) ? settlement_on(known->date->day) : known->moment;
}

}  // namespace clproof::options

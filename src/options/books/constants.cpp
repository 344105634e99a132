#include "options/books/inference.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"
#include "options/books/cells.hpp"

#include <fmt/core.h>

#include <cmath>

namespace clproof::options {
namespace {

// People type a flag with either mark, whatever their file has. Only a price can have grouped
// digits.
std::optional<double> parse_flag_number(const std::string& text, Field field,
                                        const Schema& schema) {
  const BookSettings& settings = schema.settings;
  const FieldSource& source = schema.sources[field];
  const bool percent = settings.units[field] == Unit::percent;
  const auto point = parse_formatted_number(text, DecimalMark::point, percent);
  const auto comma = parse_formatted_number(text, DecimalMark::comma, percent);
  if (percent && source.column && text.find('%') == std::string::npos &&
      point.value_or(comma.value_or(0)) != 0) {
    throw InputError(
        fmt::format("{} {} could be percent like the column, or a fraction; write it with a % sign",
                    source.origin, quote(text)));
  }
  if (!point || !comma || point == comma) return point ? point : comma;
  const auto ungrouped = std::abs(*point) < std::abs(*comma) ? point : comma;
  if (!is_money(field)) return ungrouped;
  const auto as_in_file = schema.decimal_mark == DecimalMark::point ? point : comma;
  if (as_in_file != ungrouped && !settings.decimal_mark) {
    refuse_decimal_mark(source.origin + " " + quote(text));
  }
  return as_in_file;
}

// A download that is made while the market is shut holds the quotes of its last close.
void move_to_last_close(Schema& schema) {
  FieldSource& source = schema.sources[Field::date];
  const auto close = source.date ? schema.market.close_before(*source.date) : std::nullopt;
  if (!close) return;
  schema.notices.note(
      "the market was shut at the title's time, so the quotes are taken as those of "
      "{}; --date changes that",
      text_of(*close));
  source.date = close;
  source.text = text_of(*close);
}

void parse_constant(Schema& schema, Field field) {
  const BookSettings& settings = schema.settings;
  FieldSource& source = schema.sources[field];
  const std::string text = source.text.value_or("");
  const auto require = [&](const auto& value, std::string_view wanted) {
    if (!value)
      throw InputError(fmt::format("{}: {} is not {}", source.origin, quote(text), wanted));
    return *value;
  };
  if (field == Field::type) {
    source.constant =
        static_cast<double>(require(parse_option_type(text, settings.type_words), "call or put"));
  } else if (field == Field::style) {
    source.constant =
        static_cast<double>(require(parse_exercise_style(text), "american or european"));
  } else if (field == Field::clock) {
    source.time = require(parse_clock_time(text), "a time of day such as 15:45");
  } else if (field == Field::settlement) {
    source.time =
        require(parse_settlement(text, schema.market), "am, pm or a time of day such as 09:30");
  } else if (is_date(field)) {
    const auto date = parse_date(text, settings.date_order);
    if (!date && !settings.date_order && looks_like_date(text)) refuse_date_order(quote(text));
    source.date = require(date, "a date such as 2027-01-15 or 2027-01-15T10:30");
  } else {
    const auto value =
        has_wrong_unit(field, text) ? std::nullopt : parse_flag_number(text, field, schema);
    if (is_money(field)) require(value > 0 ? value : std::nullopt, "a number above 0");
    if (field == Field::vol) require(value >= 0 ? value : std::nullopt, "a number from 0 up");
    source.constant = require(value, "a number such as 0.05 or 5%");
  }
}

}  // namespace

void parse_constants(Schema& schema) {
  move_to_last_close(schema);
  for (const Field field : all_fields()) {
    if (schema.sources[field].text && !schema.sources[field].date) parse_constant(schema, field);
  }
}

void refuse_decimal_mark(const std::string& number) {
  throw InputError(
      fmt::format("{} could have a decimal separator or grouped digits; give --decimal point or "
                  "--decimal comma",
                  number));
}

void refuse_date_order(const std::string& date) {
  throw InputError(fmt::format(
      "{} could have its day or its month first; give --date-order dmy or --date-order mdy", date));
}

}  // namespace clproof::options

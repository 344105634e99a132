#include "options/books/row_error.hpp"

#include "core/base/text.hpp"

#include <fmt/core.h>

namespace clproof::options {
namespace {

using Kind = RowError::Kind;

std::string_view expected_content(const RowError& error, const Schema& schema) {
  const Field field = error.field;
  if (field == Field::clock) return "a time of day";
  if (field == Field::type) return "call or put; --type-words names other words";
  if (field == Field::settlement) return "AM, PM or a time of day";
  if (field == Field::style) return "american or european";
  if (field == Field::symbol) return "a contract's symbol";
  if (is_date(field)) return "a date, or needs --date-order";
  if (error.kind == Kind::wrong_unit) {
    if (is_fraction(field)) return "a fraction a year, but money";
    return is_money(field) ? "an amount of money, but a percentage" : "a span of time";
  }
  const bool comma = schema.sources[field].decimal_mark == DecimalMark::comma;
  return comma ? "a number with a decimal comma" : "a number with a decimal point";
}

std::string explain(const RowError& error, const Schema& schema, const CsvBlock::Record& record,
                    const Side& side) {
  if (error.kind == Kind::ragged) {
    return fmt::format("it has {}, and the header has {}", count_of(record.size(), "cell"),
                       schema.layout.record_cells());
  }
  if (error.kind == Kind::crossed) return "the bid is above the ask";
  if (error.kind == Kind::unpaired) return "its expiry has no call and put to imply a forward";
  const std::size_t column = schema.sources[error.field].column.value_or(0);
  const std::string header = schema.quoted_header(error.field);
  if (error.kind == Kind::untraded) return header + " shows no trade, so the price is stale";
  if (error.kind == Kind::missing) return "there is no value under " + header;

  const std::string_view text = side.cell(record, column);
  if (error.kind == Kind::ambiguous_decimal) {
    return fmt::format("{} under {} needs --decimal point or --decimal comma", quote(text), header);
  }
  if (error.kind == Kind::ambiguous_unit) {
    return fmt::format("{0} under {1} needs --percent {2} or --fraction {2}", quote(text), header,
                       name_of(error.field));
  }
  return fmt::format("{} under {} is not {}", quote(text), header, expected_content(error, schema));
}

}  // namespace

std::string status_of(const RowError& error) {
  if (error.kind == Kind::ragged) return "bad_row";
  if (error.kind == Kind::untraded) return "no_quote";
  if (error.kind == Kind::unpaired) return "no_forward";
  Field field = is_quote(error.field) ? Field::quote : error.field;
  if (field == Field::spot_bid || field == Field::spot_ask) field = Field::spot;
  return fmt::format("{}_{}", error.kind == Kind::missing ? "no" : "bad", name_of(field));
}

BadRow describe_error(const RowError& error, const Schema& schema, const CsvBlock& records) {
  const std::vector<Side>& sides = schema.layout.sides;
  const CsvBlock::Record record = records[error.row / sides.size()];
  return {record.line(), status_of(error),
          explain(error, schema, record, sides[error.row % sides.size()])};
}

}  // namespace clproof::options

#include "options/books/row_error.hpp"

#include "core/base/text.hpp"

#include <fmt/core.h>

namespace clproof {
namespace {

using Kind = Misread::Kind;

std::string_view what_was_wanted(const Misread& misread, const Plan& plan) {
  const Field field = misread.field;
  if (field == Field::clock) return "a time of day";
  if (field == Field::type) return "call or put; --type-words names other words";
  if (field == Field::settlement) return "AM, PM or a time of day";
  if (field == Field::style) return "american or european";
  if (field == Field::symbol) return "a contract's symbol";
  if (is_date(field)) return "a date, or needs --date-order";
  if (misread.kind == Kind::wrong_sign) {
    if (is_fraction(field)) return "a fraction a year, but money";
    return is_money(field) ? "an amount of money, but a percentage" : "a span of time";
  }
  const bool comma = plan.sources[field].decimal_mark == DecimalMark::comma;
  return comma ? "a number with a decimal comma" : "a number with a decimal point";
}

}  // namespace

std::string status_of(const Misread& misread) {
  if (misread.kind == Kind::ragged) return "bad_row";
  if (misread.kind == Kind::untraded) return "no_quote";
  if (misread.kind == Kind::unpaired) return "no_forward";
  Field field = is_quote(misread.field) ? Field::quote : misread.field;
  if (field == Field::spot_bid || field == Field::spot_ask) field = Field::spot;
  return fmt::format("{}_{}", misread.kind == Kind::missing ? "no" : "bad", name_of(field));
}

std::string explain(const Misread& misread, const Plan& plan, const CsvBlock::Record& record,
                    const Side& side) {
  if (misread.kind == Kind::ragged) {
    return fmt::format("it has {}, and the header has {}", count_of(record.size(), "cell"),
                       plan.record_layout.record_cells());
  }
  if (misread.kind == Kind::crossed) return "the bid is above the ask";
  if (misread.kind == Kind::unpaired) return "its expiry has no call and put to imply a forward";
  const std::size_t column = plan.sources[misread.field].column.value_or(0);
  const std::string header = plan.quoted_header(misread.field);
  if (misread.kind == Kind::untraded) return header + " shows no trade, so the price is stale";
  if (misread.kind == Kind::missing) return "there is no value under " + header;

  const std::string_view text = side.cell(record, column);
  if (misread.kind == Kind::open_mark) {
    return fmt::format("{} under {} needs --decimal point or --decimal comma", quote(text), header);
  }
  if (misread.kind == Kind::open_unit) {
    return fmt::format("{0} under {1} needs --percent {2} or --fraction {2}", quote(text), header,
                       name_of(misread.field));
  }
  return fmt::format("{} under {} is not {}", quote(text), header, what_was_wanted(misread, plan));
}

}  // namespace clproof

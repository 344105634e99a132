#include "options/books/audit.hpp"

#include "core/base/text.hpp"

namespace clproof::options {
namespace {

using Checks = std::vector<RowCheck>;
// Real chains have shorter runs of huge vols and far strikes, in the wings of one expiry.
constexpr std::size_t long_run = 50;

// Returns, for example, "'4.5' under 'rate'".
std::string cite_cell(const Schema& schema, CellReader& row, Field field) {
  return fmt::format("{} under {}", quote(trim(row.cell(field))), schema.quoted_header(field));
}

// A bare number has no percent sign to state its unit.
auto has_bare_number(Field field) {
  return [field](CellReader& row) {
    return !is_missing(row.cell(field)) && row.cell(field).find('%') == std::string::npos;
  };
}

void check_fractions(const Schema& schema, Checks& checks) {
  struct Limit {
    Field field;
    std::vector<double> OptionTable::*column;
    double max;
    std::size_t min_run;
    std::string_view other_cause;
  };
  for (const Limit& limit : {Limit{Field::vol, &OptionTable::vol, max_usual(Field::vol), long_run},
                             Limit{Field::rate, &OptionTable::rate, max_usual(Field::rate), 1},
                             Limit{Field::dividend, &OptionTable::dividend, max_likely_yield, 1,
                                   ", or like cash, which is not converted"}}) {
    const FieldSource& source = schema.sources[limit.field];
    if (!schema.has(limit.field) || !source.column || source.unit_is_stated) continue;
    const auto message = [&schema, limit](CellReader& row) {
      return fmt::format(
          "{0} is read as {1:.4g}%, but looks like percent{2}; give --percent {3} if it is "
          "percent, or --fraction {3} if it is right",
          cite_cell(schema, row, limit.field), 100 * row.number(limit.field), limit.other_cause,
          name_of(limit.field));
    };
    const double low = limit.field == Field::vol ? -HUGE_VAL : -limit.max;
    checks.push_back(
        {has_bare_number(limit.field), message, limit.min_run, {limit.column, low, limit.max}});
  }
}

void check_percent_vols(const Schema& schema, Checks& checks) {
  constexpr double min_usual = 0.015;
  if (!schema.has(Field::vol) || schema.sources[Field::vol].unit != Unit::percent ||
      schema.settings.scales[Field::vol] == 1)
    return;
  const auto suspect = [](CellReader& row) {
    return has_bare_number(Field::vol)(row) && row.number(Field::vol) > 0;
  };
  const auto message = [&schema](CellReader& row) {
    return fmt::format(
        "{} is read as {:.4g}%, but looks like a fraction; give --fraction vol if it is, or "
        "--scale vol=1 if it is right",
        cite_cell(schema, row, Field::vol), 100 * row.number(Field::vol));
  };
  checks.push_back({suspect, message, long_run, {&OptionTable::vol, min_usual, HUGE_VAL}});
}

void check_years(const Schema& schema, Checks& checks) {
  constexpr double max_usual_years = 30;
  if (!schema.has(Field::time) || schema.settings.scales[Field::time]) return;
  const auto message = [&schema](CellReader& row) {
    return cite_cell(schema, row, Field::time) +
           " is read as years; give --column days=HEADER or expiry=HEADER if it is not, or --scale "
           "time=1 if it is";
  };
  checks.push_back({has_bare_number(Field::time),
                    message,
                    long_run,
                    {&OptionTable::time, -HUGE_VAL, max_usual_years}});
}

// Some feeds give strikes in thousandths, and some markets quote in pence.
void check_strikes(const Schema& schema, Checks& checks) {
  constexpr double max_ratio = 50;
  if (schema.settings.scales[Field::strike] == 1) return;
  const auto suspect = [](CellReader& row) {
    return row.number(Field::strike) > 0 && row.spot_or_forward() > 0;
  };
  const auto message = [&schema](CellReader& row) {
    const double strike = row.number(Field::strike);
    return fmt::format(
        "the strike is {:g} and the {} {:g}, which may not be in one unit; --scale strike={:g} "
        "would bring them together",
        strike, schema.has(Field::forward) ? "forward" : "spot", row.spot_or_forward(),
        std::pow(10, std::round(std::log10(row.spot_or_forward() / strike))));
  };
  checks.push_back({suspect,
                    message,
                    long_run,
                    {&OptionTable::strike, 1 / max_ratio, max_ratio, &OptionTable::spot}});
}

void check_duration_against_dates(const Schema& schema, Checks& checks) {
  const Field field = schema.has(Field::time) ? Field::time : Field::days;
  if (!schema.can_check_duration() || schema.settings.headers[field]) return;
  const auto suspect = [](CellReader& row) {
    // Enough for a weekend, and for years that are counted in trading days.
    const double dated = row.years_between_dates();
    return std::abs(row.duration() - dated) > 3 / days_a_year + 0.05 * std::abs(dated);
  };
  const auto message = [&schema, field](CellReader& row) {
    return fmt::format(
        "{0} is read as {1:.4g} days, but the dates are {2:.4g} days apart; it may be stale or in "
        "another unit, so give --ignore {3} or --column {4}={3}",
        cite_cell(schema, row, field), row.duration() * days_a_year,
        row.years_between_dates() * days_a_year, schema.quoted_header(field), name_of(field));
  };
  checks.push_back({suspect, message});
}

void check_columns_against_symbols(const Schema& schema, Checks& checks) {
  const auto add = [&](Field field, auto differs) {
    if (!schema.has(Field::symbol) || !schema.has(field) || !schema.sources[field].column) return;
    const auto suspect = [differs](CellReader& row) {
      return row.symbol() && differs(row, *row.symbol()) && !row.error();
    };
    const auto message = [&schema, field](CellReader& row) {
      return fmt::format(
          "{} is used, but disagrees with {}; one may be in another unit or from another row, so "
          "give --ignore with the wrong one's header",
          cite_cell(schema, row, field), cite_cell(schema, row, Field::symbol));
    };
    checks.push_back({suspect, message});
  };
  add(Field::type,
      [](CellReader& row, const ContractSymbol& symbol) { return row.type() != symbol.type; });
  add(Field::strike, [](CellReader& row, const ContractSymbol& symbol) {
    return std::abs(row.number(Field::strike) - symbol.strike) > 0.01 * symbol.strike;
  });
  // An old symbol has the Saturday, and a holiday may put the last day on the Thursday.
  add(Field::expiry, [](CellReader& row, const ContractSymbol& symbol) {
    return std::abs(row.expiry().day() -
                    static_cast<double>(symbol.expiry.time_since_epoch().count())) > 2;
  });
}

void check_alternative_columns(const Schema& schema, Checks& checks) {
  for (const Field field : all_fields()) {
    const auto& alternative = schema.sources[field].alternative;
    if (!alternative || !schema.has(field) || !is_number(field)) continue;
    const auto suspect = [&schema, field, alternative = *alternative](CellReader& row) {
      const auto ours = parse_formatted_number(row.cell(field), schema.decimal_mark);
      const auto theirs = parse_formatted_number(row.cell_at(alternative), schema.decimal_mark);
      return ours && theirs && std::abs(*ours - *theirs) > 0.1 * std::abs(*ours);
    };
    const auto message = [&schema, field, alternative = *alternative](CellReader& row) {
      return fmt::format("{0} is read as the {1}, but {2} has {3}; choose with --column {1}=HEADER",
                         cite_cell(schema, row, field), name_of(field),
                         quote(schema.layout.header[alternative]),
                         quote(trim(row.cell_at(alternative))));
    };
    checks.push_back({suspect, message, RowCheck::majority});
  }
}

// A flag that a column overrules was probably meant to count.
void check_flags_against_columns(const Schema& schema, Checks& checks) {
  for (const Field field : all_fields()) {
    const FieldSource& source = schema.sources[field];
    if (!source.column || !source.constant || !schema.settings.values[field]) continue;
    if (schema.has_empty_cells(*source.column) || (field == Field::vol && schema.vols_are_quoted))
      continue;
    const auto suspect = [field, given = *source.constant](CellReader& row) {
      if (field == Field::type) return static_cast<double>(row.type()) != given;
      if (field == Field::style) return static_cast<double>(row.style()) != given;
      return std::abs(row.number(field) - given) > 0.01 * std::abs(given);
    };
    const auto message = [&schema, field](CellReader& row) {
      return fmt::format("{} is used, not --{} {}; --ignore {} changes that",
                         cite_cell(schema, row, field), name_of(field),
                         printable(schema.sources[field].text.value_or("")),
                         schema.quoted_header(field));
    };
    checks.push_back({suspect, message, RowCheck::majority});
  }
}

void check_quote_against_spread(const Schema& schema, Checks& checks) {
  if (!schema.has(Field::quote) || !schema.knows(Field::bid) || !schema.knows(Field::ask) ||
      schema.settings.headers[Field::quote])
    return;
  const auto suspect = [](CellReader& row) {
    const double quote = row.number(Field::quote);
    const double ask = row.number(Field::ask);
    return ask > 0 && (quote > 1.1 * ask || quote < 0.9 * row.number(Field::bid));
  };
  const auto message = [&schema](CellReader& row) {
    return fmt::format(
        "{} is read as the quote, but is far from the bid and the ask; it may be stale or another "
        "price, so give --ignore {} to take their middle",
        cite_cell(schema, row, Field::quote), schema.quoted_header(Field::quote));
  };
  checks.push_back({suspect, message, RowCheck::majority});
}

void check_one_spot(const Schema& schema, Checks& checks) {
  const Field field = schema.has(Field::forward) ? Field::forward : Field::spot;
  if (!schema.settings.values[field] || schema.sources[field].column) return;
  const auto add = [&](std::string_view what, auto key_of, auto alike) {
    CellReader reader(schema);
    std::string first;
    for (std::size_t index = 0; index < schema.sample.size() && first.empty(); ++index) {
      reader.start(schema.sample[index], schema.layout.sides[0]);
      first = key_of(reader);
    }
    const auto suspect = [=](CellReader& row) {
      const std::string key = key_of(row);
      return !key.empty() && !alike(key, first);
    };
    const auto message = [=](CellReader& row) {
      return fmt::format(
          "one --{0} serves several {1}, such as {2} and {3}; give each row its own with --column "
          "{0}=HEADER, or split the book",
          name_of(field), what, quote(first), quote(key_of(row)));
    };
    checks.push_back({suspect, message});
  };
  const auto day_of = [](CellReader& row) {
    const double day = row.valuation_date().day();
    return std::isnan(day)
               ? ""
               : text_of(DateTime{std::chrono::sys_days(std::chrono::days(std::llround(day)))});
  };
  if (schema.sources[Field::date].column) add("dates", day_of, std::equal_to<>());
  const auto one_family = [](const std::string& one, const std::string& other) {
    return lower_case(family_of(one)) == lower_case(family_of(other));
  };
  if (schema.names_underlyings())
    add(
        "underlyings", [](CellReader& row) { return std::string(row.underlying()); }, one_family);
}

// A time in UTC says nothing of the market's own clock, and hours matter near expiry.
void check_zones(const Schema& schema, Checks& checks) {
  if (!schema.has(Field::date) || schema.market.zone) return;
  const auto suspect = [](CellReader& row) {
    const Moment date = row.valuation_date();
    const Moment expiry = row.expiry();
    return date.has_zone() != expiry.has_zone() &&
           (date.in_utc == date.on_clock || expiry.in_utc == expiry.on_clock) &&
           std::abs(years_between(date, expiry)) < 30 / days_a_year;
  };
  const auto message = [](CellReader& /*row*/) {
    return "of the date and the expiry, one is in UTC and the other states no zone, so it is taken "
           "as UTC too; give --time-zone, such as ET or UTC";
  };
  checks.push_back({suspect, message});
}

}  // namespace

std::vector<RowCheck> row_checks_for(const Schema& schema) {
  Checks checks;
  for (const auto add :
       {check_fractions, check_percent_vols, check_years, check_strikes,
        check_duration_against_dates, check_columns_against_symbols, check_alternative_columns,
        check_quote_against_spread, check_zones, check_flags_against_columns, check_one_spot}) {
    add(schema, checks);
  }
  return checks;
}

}  // namespace clproof::options

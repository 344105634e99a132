#include "options/books/inference.hpp"

#include "core/base/text.hpp"

namespace clproof::options {
namespace {

// The field that the book has in place of one that it does not use.
Field stand_in_for(Field field, const Schema& schema) {
  if (field == Field::spot || field == Field::dividend) return Field::forward;
  if (field == Field::forward) return Field::spot;
  return schema.has(Field::time) ? Field::time : Field::days;
}

void report_unused_flag(Schema& schema, Field field) {
  const FieldSource& source = schema.sources[field];
  Notices& notices = schema.notices;
  if (!schema.has(field)) {
    const Field instead = stand_in_for(field, schema);
    const std::string other = schema.sources[instead].column
                                  ? fmt::format("the book has {0}; --ignore {0} changes that",
                                                schema.quoted_header(instead))
                                  : "--forward takes its place";
    // Dates that are checked against the book's own durations are still of some use.
    const bool checked = is_date(field) && schema.knows(Field::date) &&
                         (schema.knows(Field::expiry) || schema.has(Field::symbol));
    (checked ? notices.notes : notices.warnings)
        .push_back(fmt::format("--{} is not used: {}", name_of(field), other));
  } else if (source.column) {
    const bool has_gaps = schema.has_empty_cells(*source.column);
    notices.note("--{0} only fills empty cells of the column {1}{2}", name_of(field),
                 schema.quoted_header(field),
                 has_gaps
                     ? ""
                     : fmt::format("; --ignore {} applies it to all", schema.quoted_header(field)));
  } else if (schema.has(Field::symbol) && (field == Field::type || field == Field::expiry)) {
    notices.note("--{} only fills rows that have no OCC symbol or the like", name_of(field));
  }
}

// A lone A may be a ticker or a rating, so it counts only under a header that suggests a style.
bool suggests_american(const std::string& header, const std::vector<std::string_view>& cells) {
  if (header == "american" || header == "isamerican") return true;
  const bool names_style = header.find("style") != std::string::npos ||
                           header.find("amer") != std::string::npos || header == "ae";
  return std::ranges::any_of(cells, [&](std::string_view cell) {
    return names_style ? is_american(cell) : lower_case(trim(cell)) == "american";
  });
}

// The optional field that a column which is not read may hold. Without it the book is still
// valued, so nothing else would show the loss.
std::optional<Field> lost_field(const Schema& schema, std::size_t column) {
  if (schema.reads(column) || is_excluded(schema, column)) return std::nullopt;
  const std::string& name = schema.layout.names[column];
  const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
  const auto& found = schema.matches[column];
  if (name.ends_with("dividendrho")) return std::nullopt;  // One of clproof's own results.
  if (name == "impliedforward" && !schema.settings.solve_for_vol) return Field::implied_forward;
  if (found && found->field == Field::type && !schema.has_type()) return Field::type;
  if (found && found->field == Field::style && name.ends_with("style")) return Field::style;
  if (!schema.has(Field::style) && suggests_american(name, schema.filled_cells(column)))
    return Field::style;
  const bool dividend =
      found ? found->field == Field::dividend
            : (name.starts_with("div") || has("dividend") || has("yield") || has("yld")) &&
                  may_hold(schema, Field::dividend, column);
  return dividend && !schema.has(Field::forward) ? std::optional(Field::dividend) : std::nullopt;
}

// A European value rests on the forward alone. An American one needs the spot as well.
void report_missing_spot(Schema& schema) {
  if (schema.has(Field::spot) || schema.has(Field::spot_bid) || !schema.has_american()) return;
  if (schema.has(Field::forward)) {
    const bool has_spot_column = !candidates_for(schema, Field::spot).empty();
    (has_spot_column ? schema.notices.warnings : schema.notices.notes)
        .push_back(fmt::format(
            "American options with a forward are valued as options on a future. For options on "
            "shares, give {} with --dividend or --column implied_forward=HEADER",
            has_spot_column ? "--column spot=HEADER" : "--spot"));
  } else if (!schema.has(Field::dividend)) {
    schema.notices.warn(
        "American options with no spot are taken to pay no dividend; give --spot, or --dividend 0 "
        "if that is right");
  }
}

}  // namespace

void report_unused_inputs(Schema& schema) {
  for (const Field field : all_fields()) {
    if (schema.settings.values[field]) report_unused_flag(schema, field);
    const auto& alternative = schema.sources[field].alternative;
    if (!alternative || !schema.has(field)) continue;
    schema.notices.note("{0} is read from {1}, not {2}; --column {0}=HEADER changes that",
                        name_of(field), schema.quoted_header(field),
                        quote(schema.layout.header[*alternative]));
  }
  report_missing_spot(schema);
  if (schema.sources[Field::expiry].column && !schema.knows(Field::date)) {
    schema.notices.note(
        "the column {} is not read as the expiry; --column expiry=HEADER changes that",
        schema.quoted_header(Field::expiry));
  }
  for (std::size_t column = 0; column < schema.layout.header.size(); ++column) {
    const auto field = lost_field(schema, column);
    if (!field || schema.has(*field)) continue;
    const auto& found = schema.matches[column];
    std::string remedy = fmt::format("--column {}=HEADER", name_of(*field));
    if (found && !found->usable) remedy = "its unit is not converted; --scale dividend=FACTOR";
    if (field == Field::style) remedy += " or --style";
    if (field == Field::type) remedy = "--type-words CALL,PUT";
    schema.notices.warn("the column {} is not read as the {}; {} changes that",
                        quote(schema.layout.header[column]), name_of(*field), remedy);
  }
}

}  // namespace clproof::options

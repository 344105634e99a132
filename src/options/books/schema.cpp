#include "options/books/schema.hpp"

#include "core/base/text.hpp"
#include "options/books/inference.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof::options {

bool Schema::reads(std::size_t column) const {
  return std::ranges::any_of(
      all_fields(), [&](Field field) { return has(field) && sources[field].column == column; });
}

std::string Schema::quoted_header(Field field) const {
  return quote(trim(layout.header[sources[field].column.value_or(0)]));
}

std::string Schema::vendor_name() const { return fmt::format("the {} layout", layout.vendor.name); }

Schema infer_schema(const CsvBlock& start, char delimiter, const BookSettings& settings) {
  Schema schema;
  schema.layout = find_record_layout(start, settings);
  schema.settings = settings;
  const RecordLayout& layout = schema.layout;
  CsvBlock titles = start;
  titles.drop_records([&](std::size_t index) { return index >= layout.header_record; });
  CsvBlock rows = start;
  rows.drop_records([&](std::size_t index) {
    return index <= layout.header_record || kind_of(start[index], layout) != RecordKind::row;
  });
  if (layout.sides_are_assumed) {
    schema.notices.note("the calls are read from the {}, as in {}; --calls changes that",
                        layout.vendor.left_side == OptionType::call ? "left" : "right",
                        schema.vendor_name());
  }
  const auto read_titles = layout.vendor.read_titles;
  if (read_titles != nullptr) schema.titles = read_titles(titles);
  choose_sources(schema, rows);
  infer_conventions(schema, rows, delimiter);
  infer_units(schema, rows);
  return schema;
}

}  // namespace clproof::options

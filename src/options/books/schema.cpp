#include "options/books/schema.hpp"

#include "core/base/text.hpp"
#include "options/books/conventions.hpp"
#include "options/books/sources.hpp"
#include "options/books/units.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof {

bool Plan::reads(std::size_t column) const {
  return std::ranges::any_of(
      all_fields(), [&](Field field) { return has(field) && sources[field].column == column; });
}

std::string Plan::quoted_header(Field field) const {
  return quote(trim(record_layout.header[sources[field].column.value_or(0)]));
}

std::string Plan::layout_name() const {
  return fmt::format("the {} layout", record_layout.vendor.name);
}

Plan make_plan(const CsvBlock& start, char delimiter, const BookSettings& settings) {
  Plan plan;
  plan.record_layout = find_record_layout(start, settings);
  plan.settings = settings;
  const RecordLayout& record_layout = plan.record_layout;
  CsvBlock titles = start;
  titles.drop_records([&](std::size_t index) { return index >= record_layout.header_record; });
  CsvBlock rows = start;
  rows.drop_records([&](std::size_t index) {
    return index <= record_layout.header_record ||
           kind_of(start[index], record_layout) != RecordKind::row;
  });
  if (record_layout.sides_are_assumed) {
    plan.notices.notes.push_back(fmt::format(
        "the calls are read from the {}, as in {}; --calls changes that",
        record_layout.vendor.left_side == OptionType::call ? "left" : "right", plan.layout_name()));
  }
  const auto read_titles = record_layout.vendor.read_titles;
  if (read_titles != nullptr) plan.titles = read_titles(titles);
  choose_sources(plan, rows);
  settle_conventions(plan, rows, delimiter);
  settle_units(plan, rows);
  return plan;
}

}  // namespace clproof

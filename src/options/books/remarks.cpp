#include "options/books/remarks.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"

namespace clproof::options {
namespace {

std::string cite_record(const CsvBlock::Record& record) {
  std::string_view text = record.joined();
  text.remove_prefix(std::min(text.find_first_not_of(','), text.size()));
  return fmt::format("line {}: {}", record.line(),
                     quote(text.substr(0, text.find_last_not_of(',') + 1)));
}

}  // namespace

void OtherHeader::add(const OtherHeader& next) {
  if (line == 0) line = next.line;
  if (line > 0 && next.last_row > line)
    throw InputError(
        fmt::format("line {} is another header, with other columns; split the book there", line));
}

// Headings and footers always fail to read as rows, so a clean book pays nothing for the search.
Rows read_without_remarks(const Schema& schema, CsvBlock& records, OtherHeader& other_header) {
  Rows rows = read_rows(schema, records);
  const std::size_t sides = schema.layout.sides.size();
  std::size_t sound = rows.size();
  while (sound > 0 && rows.error_of(sound - 1) != nullptr) --sound;
  if (sound > 0) other_header.last_row = records[(sound - 1) / sides].line();

  Findings findings;
  std::vector<bool> unwanted(records.size());
  for (const RowError& error : rows.errors) {
    const std::size_t index = error.row / sides;
    if (unwanted[index] || error.lacks_only_quote_or_vol()) continue;
    const RecordKind kind = kind_of(records[index], schema.layout);
    if (kind == RecordKind::other_header && other_header.line == 0)
      other_header.line = records[index].line();
    if (kind == RecordKind::row || kind == RecordKind::other_header) continue;
    unwanted[index] = true;
    findings.add(Severity::note, "remarks", 1, [&] {
      return "of headings or footers left out, from " + cite_record(records[index]);
    });
    for (const Field field : {Field::expiry, Field::type}) {
      if (!schema.settings.values[field] || error.row >= sound) continue;
      findings.add(Severity::warning, "sections", 0, [&] {
        return fmt::format(
            "{} starts a section, but one --{} serves them all; split the book if the sections "
            "differ in that",
            cite_record(records[index]), name_of(field));
      });
    }
  }
  if (std::ranges::count(unwanted, true) == 0) return rows;
  records.drop_records([&](std::size_t index) { return unwanted[index]; });
  rows = read_rows(schema, records);
  rows.findings.add(findings);
  return rows;
}

}  // namespace clproof::options

#include "options/books/audit.hpp"

#include "core/base/text.hpp"

namespace clproof::options {
namespace {

void keep_first(std::string& first, const std::string& next) {
  if (first.empty()) first = next;
}

std::string cite_record(const CsvBlock::Record& record) {
  std::string_view text = record.joined();
  text.remove_prefix(std::min(text.find_first_not_of(','), text.size()));
  return fmt::format("line {}: {}", record.line(),
                     quote(text.substr(0, text.find_last_not_of(',') + 1)));
}

std::vector<std::size_t> rows_out_of_range(const RowCheck::Range& range, const OptionTable& table) {
  std::vector<std::size_t> rows;
  const std::vector<double>& values = table.*range.column;
  for (std::size_t row = 0; row < values.size(); ++row) {
    const double value =
        range.divisor != nullptr ? values[row] / (table.*range.divisor)[row] : values[row];
    if (value < range.low || value > range.high) rows.push_back(row);
  }
  return rows;
}

// Every row of the first block, and a sample of the others. An odd step meets both calls and puts.
std::vector<std::size_t> sampled_rows(const CsvBlock& records, std::size_t count) {
  constexpr std::uint64_t lines_checked_in_full = 2000;
  const std::size_t step = records[0].line() <= lines_checked_in_full || count < 1000 ? 1 : 31;
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < count; row += step) rows.push_back(row);
  if (rows.back() != count - 1) rows.push_back(count - 1);
  return rows;
}

}  // namespace

void SuspectTally::add_rows(std::int64_t count, bool suspect) {
  const std::int64_t run = suspect ? count : 0;
  add({.seen = count, .suspects = run, .run_at_start = run, .run_at_end = run, .longest_run = run});
}

void SuspectTally::add(const SuspectTally& next) {
  const auto lead_of = [](const SuspectTally& tally) { return 2 * tally.suspects - tally.seen; };
  longest_run = std::max({longest_run, next.longest_run, run_at_end + next.run_at_start});
  run_at_start = std::max(run_at_start, lead_of(*this) + next.run_at_start);
  run_at_end = std::max(next.run_at_end, run_at_end + lead_of(next));
  seen += next.seen;
  suspects += next.suspects;
  keep_first(message, next.message);
}

// Headings and footers always fail to read as rows, so a clean book pays nothing for the search.
bool BookAudit::drop_non_rows(CsvBlock& records, const Rows& rows, BookFindings& findings) const {
  std::vector<bool> unwanted(records.size());
  for (const RowError& error : rows.errors) {
    const std::size_t index = error.row / schema_.layout.sides.size();
    // A row that lacks only its quote or its vol has a strike, so it is no heading.
    if (unwanted[index] || is_quote(error.field) || error.field == Field::vol) continue;
    const RecordKind kind = kind_of(records[index], schema_.layout);
    if (kind == RecordKind::other_header)
      keep_first(findings.other_header, cite_record(records[index]));
    if (kind == RecordKind::row || kind == RecordKind::other_header) continue;
    unwanted[index] = true;
    if (findings.left_out++ == 0) findings.first_left_out = cite_record(records[index]);
  }
  if (findings.left_out == 0) return false;
  // Only footers would come after all the rows.
  findings.has_sections = !std::is_sorted(unwanted.begin(), unwanted.end());
  records.drop_records([&](std::size_t index) { return unwanted[index]; });
  return true;
}

SuspectTally BookAudit::run(const RowCheck& check, const CsvBlock& records,
                            const OptionTable& table) const {
  const std::vector<Side>& sides = schema_.layout.sides;
  const bool ranged = check.range.column != nullptr;
  CellReader reader(schema_);
  SuspectTally tally;
  for (const std::size_t row :
       ranged ? rows_out_of_range(check.range, table) : sampled_rows(records, table.size())) {
    if (ranged) tally.add_rows(static_cast<std::int64_t>(row) - tally.seen, false);
    const CsvBlock::Record record = records[row / sides.size()];
    reader.start(record, sides[row % sides.size()]);
    const bool suspect = !std::isnan(table.spot[row]) && check.suspect(reader);
    tally.add_rows(1, suspect);
    if (suspect && tally.message.empty())
      tally.message = fmt::format("line {}: {}", record.line(), check.message(reader));
  }
  if (ranged) tally.add_rows(static_cast<std::int64_t>(table.size()) - tally.seen, false);
  return tally;
}

Rows BookAudit::read(CsvBlock& records, BookFindings& findings) const {
  Rows rows = read_rows(schema_, records);
  if (drop_non_rows(records, rows, findings)) rows = read_rows(schema_, records);
  if (rows.size() == 0) return rows;
  for (const RowCheck& check : checks_) findings.tallies.push_back(run(check, records, rows.table));
  return rows;
}

void BookAudit::add(const BookFindings& findings) {
  for (std::size_t check = 0; check < findings.tallies.size(); ++check)
    total_.tallies[check].add(findings.tallies[check]);
  total_.left_out += findings.left_out;
  keep_first(total_.first_left_out, findings.first_left_out);
  total_.has_sections |= findings.has_sections;
  keep_first(total_.other_header, findings.other_header);
}

void BookAudit::report(Notices& notices) const {
  for (std::size_t check = 0; check < checks_.size(); ++check) {
    const SuspectTally& tally = total_.tallies[check];
    if (2 * tally.suspects > tally.seen ||
        static_cast<std::size_t>(tally.longest_run) >= checks_[check].min_run)
      notices.warnings.push_back(tally.message);
  }
  if (!total_.other_header.empty()) {
    notices.warn("{} is another header, but all rows are read by the first; split the book there",
                 total_.other_header);
  }
  if (total_.left_out > 0) {
    notices.note("left out {} of headings or footers, from {}", count_of(total_.left_out, "line"),
                 total_.first_left_out);
  }
  for (const Field field : {Field::expiry, Field::type}) {
    const bool for_all =
        schema_.has(field) && !schema_.sources[field].column && !schema_.has(Field::symbol);
    if (!for_all || !total_.has_sections) continue;
    notices.warn(
        "{} starts a section, but one --{} serves them all; split the book if the "
        "sections differ in that",
        total_.first_left_out, name_of(field));
  }
}

}  // namespace clproof::options

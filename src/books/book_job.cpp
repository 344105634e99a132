#include "books/book_job.hpp"

#include <clproof/error.hpp>
#include "base/text.hpp"
#include "books/row_reader.hpp"
#include "io/csv_writer.hpp"
#include "runtime/pipeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

namespace clproof {
namespace {

constexpr std::size_t examples_kept = 5;
constexpr std::size_t evidence_records = 2000;
// Past this, reading and writing, which take one thread each, cannot keep up.
constexpr std::size_t most_threads = 24;

std::string header_line(const RecordLayout& record_layout, std::vector<std::string> added) {
  added.emplace_back("status");
  std::set<std::string> taken(added.begin(), added.end());
  for (const std::string& name : record_layout.header) taken.insert(lower_case(trim(name)));
  std::string line;
  for (std::string name : record_layout.header) {
    if (std::find(added.begin(), added.end(), lower_case(trim(name))) != added.end()) {
      name = trim(name);
      while (taken.contains(lower_case(name))) name.insert(0, "input_");
    }
    append_cell(line, name);
    line += ',';
  }
  return line + fmt::format("{}\n", fmt::join(added, ","));
}

// The cells that overflow the header join the last one, so that nothing is lost.
void append_inputs(std::string& text, const RecordLayout& record_layout,
                   const CsvBlock::Record& record, const Side& side, bool overflows, bool plain) {
  if (side.type.empty() && record.size() == record_layout.header.size() &&
      (plain || is_plain(record))) {
    text += record.joined();
    return;
  }
  for (std::size_t column = 0; column < record_layout.header.size(); ++column) {
    if (overflows && column + 1 == side.cells.size()) {
      std::string joined(side.cell(record, column));
      for (std::size_t extra = record_layout.record_cells; extra < record.size(); ++extra) {
        (joined += ',') += record[extra];
      }
      append_cell(text, joined);
    } else {
      append_cell(text, side.cell(record, column));
    }
    text += ',';
  }
}

struct ValuedBlock {
  std::string text;
  RowCounts counts;
  StageTimes stages;
};

ValuedBlock format_block(const Plan& plan, const CsvBlock& block, std::size_t first_record,
                         const Rows& rows, const ResultTable& results) {
  ValuedBlock valued;
  valued.text.reserve(block.joined().size() * plan.record_layout.sides.size() +
                      rows.table.size() * (8 + 25 * results.columns.size()));
  RowCounts& counts = valued.counts;
  const bool plain = is_surely_plain(block);
  auto next_misread = rows.misreads.begin();
  for (std::size_t index = first_record; index < block.size(); ++index) {
    const CsvBlock::Record record = block[index];
    for (const Side& side : plan.record_layout.sides) {
      const std::size_t row = counts.rows++;
      const Misread* misread = nullptr;
      if (next_misread != rows.misreads.end() && next_misread->row == row)
        misread = &*next_misread++;
      append_inputs(valued.text, plan.record_layout, record, side,
                    misread != nullptr && misread->kind == Misread::Kind::ragged, plain);
      results.append_numbers(valued.text, row);
      const Status outcome = results.statuses[row];
      if (outcome == Status::ok) {
        valued.text += "ok\n";
        continue;
      }
      const std::string status =
          misread != nullptr ? status_of(*misread) : std::string(name_of(outcome));
      (valued.text += status) += '\n';
      ++counts.bad;
      // The two sides of a record often fail alike.
      const bool repeats = !counts.examples.empty() &&
                           counts.examples.back().line == record.line() &&
                           counts.examples.back().status == status;
      if (repeats || counts.examples.size() == examples_kept) continue;
      counts.examples.push_back({record.line(), status,
                                 misread != nullptr ? explain(*misread, plan, record, side)
                                                    : std::string(meaning_of(outcome))});
    }
  }
  return valued;
}

ValuedBlock value_block(const Plan& plan, const CsvReader::DeferredBlock& parse,
                        std::size_t first_record, Valuer& valuer) {
  StageTimes stages;
  const CsvBlock block = stages.time(Stage::parsing, parse);
  if (block.size() == first_record) return {};
  const Rows rows =
      stages.time(Stage::parsing, [&] { return read_rows(plan, block, first_record); });
  const ResultTable results = valuer.value(rows.table);
  ValuedBlock valued = stages.time(
      Stage::formatting, [&] { return format_block(plan, block, first_record, rows, results); });
  valued.stages = stages;
  return valued;
}

void add(RowCounts& total, const RowCounts& part) {
  total.rows += part.rows;
  total.bad += part.bad;
  for (const BadRow& example : part.examples) {
    if (total.examples.size() < examples_kept) total.examples.push_back(example);
  }
}

}  // namespace

Book::Book(const std::filesystem::path& path, const BookSettings& settings) : file_(path) {
  std::string text = file_.read(CsvParser::longest_line);
  require_text(text, file_.name());
  const char delimiter = find_delimiter(text, settings);
  reader_ = std::make_unique<CsvReader>(std::move(text), file_, delimiter);
  start_ = reader_->next(evidence_records);
  if (start_.size() == 0) {
    throw InputError(file_.name() + " is empty; a book needs a header and a row for each option");
  }
  try {
    plan_ = make_plan(start_, delimiter, settings);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file_.name(), error.what()));
  }
  if (start_.size() == plan_.record_layout.header_record + 1 && reader_->ended()) {
    throw InputError(file_.name() + " has a header but no rows; add a row for each option");
  }
}

RowCounts Book::value(Valuer& valuer, OutputFile& output, const Control& control,
                      StageTimes& stages) {
  output.write(header_line(plan_.record_layout, valuer.column_names()));
  // Short records are padded to the header's width, so wide books take fewer at a time.
  const std::size_t records =
      std::min<std::size_t>(32768, (1U << 21U) / plan_.record_layout.header.size());
  const std::uint64_t file_bytes = file_.size().value_or(0);
  RowCounts total;
  bool first = true;
  StageTimes reading;
  const auto claim = [&](std::size_t /*thread*/) -> std::optional<Task> {
    const std::size_t first_record = first ? plan_.record_layout.header_record + 1 : 0;
    CsvReader::DeferredBlock parse =
        std::exchange(first, false)
            ? [this] { return std::move(start_); }
            : reading.time(Stage::reading, [&] { return reader_->next_deferred(records); });
    if (!parse) return std::nullopt;
    return Task{1, [&, parse = std::move(parse), first_record,
                    read = reader_->bytes_read()](const std::stop_token& /*stop*/) {
                  return [&, read, valued = value_block(plan_, parse, first_record, valuer)] {
                    stages.time(Stage::writing, [&] { output.write(valued.text); });
                    stages += valued.stages;
                    add(total, valued.counts);
                    if (control.progress) control.progress(read, file_bytes);
                  };
                }};
  };
  // A few cores are kept busy by one more thread, because threads wait for the reader and the
  // device. Among many, the writer and the driver need cores of their own, or all wait for them.
  const std::size_t cores = host_threads();
  const std::size_t threads = cores < 8 ? cores + 1 : std::min(cores - 2, most_threads);
  run_pipeline(threads, 2 * threads, claim, control.stop);
  stages += reading;
  return total;
}

}  // namespace clproof

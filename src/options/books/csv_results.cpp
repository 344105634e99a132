#include "options/books/results.hpp"

#include "core/base/lists.hpp"
#include "core/base/text.hpp"
#include "core/runtime/pipeline.hpp"
#include "options/books/used_inputs.hpp"
#include "options/pricing/samples.hpp"

#include <fmt/format.h>

namespace clproof::options {
namespace {

constexpr std::size_t max_examples = 5;

// The inputs that the output adds, before its results and after them.
struct AddedInputs {
  bool style = false;
  std::vector<Field> used;
};

AddedInputs added_inputs(const Schema& schema) {
  AddedInputs added{!schema.sources[Field::style].column && schema.has_american(),
                    used_inputs(schema)};
  if (added.style) std::erase(added.used, Field::style);
  return added;
}

std::string header_line(const RecordLayout& layout, std::vector<std::string> added) {
  added.emplace_back("status");
  std::set<std::string> taken(added.begin(), added.end());
  for (const std::string& name : layout.header) taken.insert(lower_case(trim(name)));
  std::string line;
  for (std::string name : layout.header) {
    if (std::find(added.begin(), added.end(), lower_case(trim(name))) != added.end()) {
      name = trim(name);
      while (taken.contains(lower_case(name))) name.insert(0, "input_");
    }
    append_cell(line, name);
    line += ',';
  }
  return line + fmt::format("{}\n", fmt::join(added, ","));
}

void append_results(std::string& line, const ResultTable& results, std::size_t row) {
  for (const std::vector<double>& column : results.columns) {
    append_number(line, column[row]);
    line += ',';
  }
}

// The cells that overflow the header join the last one, so that nothing is lost.
void append_inputs(std::string& text, const RecordLayout& layout, const CsvBlock::Record& record,
                   const Side& side, bool overflows, bool plain) {
  if (layout.sides.size() == 1 && record.size() == layout.header.size() &&
      (plain || is_plain(record))) {
    text += record.joined();
    return;
  }
  for (std::size_t column = 0; column < layout.header.size(); ++column) {
    if (overflows && column + 1 == side.cells.size()) {
      std::string joined(side.cell(record, column));
      for (std::size_t extra = layout.record_cells(); extra < record.size(); ++extra) {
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
};

std::string reason_for(Status status, const Schema& schema) {
  std::string reason(meaning_of(status));
  if (schema.is_on_forward()) replace_all(reason, "spot", "forward");
  return reason;
}

ValuedBlock format_block(const Schema& schema, const AddedInputs& added, const CsvBlock& block,
                         const Rows& rows, const ResultTable& results) {
  ValuedBlock valued;
  valued.text.reserve(block.joined().size() * schema.layout.sides.size() +
                      rows.table.size() *
                          (8 + 25 * results.columns.size() + 12 * added.used.size()));
  RowCounts& counts = valued.counts;
  const bool plain = is_surely_plain(block);

  UsedColumn style(Field::style);
  std::vector<UsedColumn> used(added.used.begin(), added.used.end());
  auto next_error = rows.errors.begin();
  for (std::size_t index = 0; index < block.size(); ++index) {
    const CsvBlock::Record record = block[index];
    for (const Side& side : schema.layout.sides) {
      const std::size_t row = counts.rows++;
      const RowError* error = nullptr;
      if (next_error != rows.errors.end() && next_error->row == row) error = &*next_error++;
      append_inputs(valued.text, schema.layout, record, side,
                    error != nullptr && error->kind == RowError::Kind::ragged, plain);
      if (added.style) style.append(valued.text, rows, row, error);
      append_results(valued.text, results, row);
      for (UsedColumn& column : used) column.append(valued.text, rows, row, error);
      const Status outcome = results.statuses[row];
      if (outcome == Status::ok) {
        valued.text += "ok\n";
        continue;
      }
      const std::string status =
          error != nullptr ? status_of(*error) : std::string(name_of(outcome));
      (valued.text += status) += '\n';
      ++counts.bad;
      // The two sides of a record often fail alike.
      const bool repeats = !counts.examples.empty() &&
                           counts.examples.back().line == record.line() &&
                           counts.examples.back().status == status;
      if (repeats || counts.examples.size() == max_examples) continue;
      counts.examples.push_back(error != nullptr
                                    ? describe_error(*error, rows, schema, block)
                                    : BadRow{record.line(), status, reason_for(outcome, schema)});
    }
  }
  return valued;
}

void add_counts(RowCounts& total, const RowCounts& part) {
  total.rows += part.rows;
  total.bad += part.bad;
  for (const BadRow& example : part.examples) {
    if (total.examples.size() < max_examples) total.examples.push_back(example);
  }
}

constexpr std::size_t rows_shown = 5;
// About 450 MB: far past any cache, and two chunks for a GPU to overlap.
constexpr std::uint64_t batch_numbers = std::uint64_t{7} << 23U;

std::string sample_lines(const OptionTable& table, const ResultTable& results, Chunk rows) {
  std::string text;
  for (std::size_t row = rows.first; row < rows.first + rows.count; ++row) {
    for (const auto* column : {&table.spot, &table.strike, &table.time, &table.rate, &table.vol}) {
      append_number(text, (*column)[row]);
      text += ',';
    }
    append_results(text, results, row);
    (text += name_of(results.statuses[row])) += '\n';
  }
  return text;
}

}  // namespace

RowCounts value_book(Book& book, Valuer& valuer, const ByteSink& output, const Control& control) {
  const Schema& schema = book.schema();
  const AddedInputs added = added_inputs(schema);
  std::vector<std::string> names = result_names(book, valuer);
  if (added.style) names.insert(names.begin(), "style");
  append(names, transformed(added.used, used_header));
  output(header_line(schema.layout, names));
  RowCounts total;
  const auto value = [&](const BookBlock& block, const ResultTable& results) -> Delivery {
    StageTimes own;
    ValuedBlock valued = own.time(Stage::formatting, [&] {
      return format_block(schema, added, block.records, block.rows, results);
    });
    return [&, own, valued = std::move(valued)] {
      (book.stages() += own).time(Stage::writing, [&] { output(valued.text); });
      add_counts(total, valued.counts);
    };
  };
  stream_results(book, valuer, value, control);
  return total;
}

Table value_samples(std::uint64_t count, std::uint64_t seed, Valuer& valuer, const ByteSink& output,
                    const Control& control, StageTimes& stages) {
  const std::string header =
      fmt::format("spot,strike,time,rate,vol,{},status", fmt::join(valuer.column_names(), ","));
  if (output) output(header + '\n');
  Table shown(split(header, ","));
  const std::uint64_t batch = batch_numbers / (5 + valuer.column_names().size());

  for (std::uint64_t first = 0; first < count; first += batch) {
    const OptionTable table = sample_options({first, std::min(batch, count - first)}, seed);
    const ResultTable results = valuer.value(table);
    for (std::size_t row = 0; first == 0 && row < std::min(rows_shown, table.size()); ++row) {
      std::vector<std::string> cells = split(sample_lines(table, results, {row, 1}), ",\n");
      cells.resize(valuer.column_names().size() + 6);  // A wrong device may leave some empty.
      shown.add_row(cells);
    }
    if (output) {
      run_on_host(table.size(), 8192, [&](Chunk chunk) {
        StageTimes own;
        std::string text =
            own.time(Stage::formatting, [&] { return sample_lines(table, results, chunk); });
        return [&, own, text = std::move(text)] {
          (stages += own).time(Stage::writing, [&] { output(text); });
        };
      });
    }
    if (control.progress) control.progress(first + table.size(), count);
  }
  return shown;
}

}  // namespace clproof::options

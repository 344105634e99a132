#include "options/books/sample_job.hpp"

#include "core/base/text.hpp"
#include "core/runtime/pipeline.hpp"
#include "options/csv/csv_writer.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clproof::options {
namespace {

constexpr std::size_t rows_shown = 5;
// About 450 MB: far past any cache, and two chunks for a GPU to overlap.
constexpr std::uint64_t batch_numbers = std::uint64_t{7} << 23U;

std::string lines_of(const OptionTable& table, const ResultTable& results, Chunk rows) {
  std::string text;
  for (std::size_t row = rows.first; row < rows.first + rows.count; ++row) {
    for (const auto* column : {&table.spot, &table.strike, &table.time, &table.rate, &table.vol}) {
      append_number(text, (*column)[row]);
      text += ',';
    }
    results.append_numbers(text, row);
    (text += name_of(results.statuses[row])) += '\n';
  }
  return text;
}

}  // namespace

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
      std::vector<std::string> cells = split(lines_of(table, results, {row, 1}), ",\n");
      cells.resize(valuer.column_names().size() + 6);  // A wrong device may leave some empty.
      shown.add_row(cells);
    }
    if (output) {
      run_on_host(table.size(), 8192, [&](Chunk chunk) {
        StageTimes own;
        std::string text =
            own.time(Stage::formatting, [&] { return lines_of(table, results, chunk); });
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

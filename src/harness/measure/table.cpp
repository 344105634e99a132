#include <clproof/table.hpp>

#include <clproof/error.hpp>
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace clproof {

Table::Table(std::vector<std::string> header) { add_row(std::move(header)); }

void Table::add_row(std::vector<std::string> cells) {
  if (!rows_.empty() && cells.size() != rows_.front().size()) {
    throw InputError(fmt::format("a row of {} does not fit a table of {}",
                                 count_of(cells.size(), "cell"),
                                 count_of(rows_.front().size(), "column")));
  }
  for (std::string& cell : cells) cell = printable(cell);
  rows_.push_back(std::move(cells));
}

std::string Table::text() const {
  std::vector<std::size_t> widths(rows_.front().size());
  for (const auto& row : rows_) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], row[column].size());
    }
  }
  std::string text;
  for (const auto& row : rows_) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      line += fmt::format("{:<{}}  ", row[column], widths[column]);
    }
    text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace clproof

#pragma once

#include <clproof/scheduler.hpp>
#include "core/base/output_file.hpp"
#include "harness/measure/stage_times.hpp"
#include "options/books/book.hpp"
#include "options/books/valuer.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace clproof::options {

struct BadRow {
  std::uint64_t line = 0;
  std::string status;
  std::string reason;
};

struct RowCounts {
  std::uint64_t rows = 0;
  std::uint64_t bad = 0;
  /// The first few.
  std::vector<BadRow> examples;
};

/// Streams a book to `output`, each row with its results.
RowCounts value_book(Book& book, Valuer& valuer, const ByteSink& output, const Control& control,
                     StageTimes& stages);

}  // namespace clproof::options

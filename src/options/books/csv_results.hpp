#pragma once

#include <clproof/scheduler.hpp>
#include <clproof/table.hpp>
#include "core/base/output_file.hpp"
#include "harness/measure/stage_times.hpp"
#include "options/books/book.hpp"
#include "options/books/valuer.hpp"

#include <cstdint>
#include <vector>

namespace clproof::options {

struct RowCounts {
  std::uint64_t rows = 0;
  std::uint64_t bad = 0;
  /// The first few bad rows.
  std::vector<BadRow> examples;
};

/// Streams a book to `output`, each row with its results.
RowCounts value_book(Book& book, Valuer& valuer, const ByteSink& output, const Control& control,
                     StageTimes& stages);

/// Values `count` seeded options in batches, writes them all to `output` if there is one, and
/// returns the first few.
Table value_samples(std::uint64_t count, std::uint64_t seed, Valuer& valuer, const ByteSink& output,
                    const Control& control, StageTimes& stages);

}  // namespace clproof::options

#pragma once

#include <clproof/table.hpp>
#include "core/base/output_file.hpp"
#include "options/books/book.hpp"
#include "options/books/valuer.hpp"

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace clproof::options {

/// The names of the valuer's columns, then of those that its request adds to a book of quotes.
/// Throws InputError if the book lacks what they need.
std::vector<std::string> result_names(const Book& book, const Valuer& valuer);

/// Like Book::Work, with the block's results under those names.
using ResultWork = std::function<Delivery(BookBlock&, ResultTable&)>;

/// Values every row of a book, and adds any warnings about the results to its notices.
void stream_results(Book& book, Valuer& valuer, const ResultWork& work, const Control& control);

/// The cells of some of a book's columns, by their indexes.
using TextColumns = std::map<std::size_t, std::vector<std::string>>;

/// A whole book in memory.
struct LoadedBook {
  Rows rows;
  TextColumns other_columns;
  /// These two are empty if the book was not valued.
  std::vector<std::string> result_names;
  ResultTable results;
  Notices notices;

  void add(const Schema& schema, const BookBlock& block);
};

/// Reads a book without valuing it. A warning gives the first row that could not be read.
/// `kept` has the columns whose text is wanted too. The pricer is as for `Book::stream`.
LoadedBook load_inputs(Book& book, Pricer* pricer, const TextColumns& kept = {},
                       const Control& control = {});
LoadedBook load_results(Book& book, Valuer& valuer, const TextColumns& kept = {},
                        const Control& control = {});

struct RowCounts {
  std::uint64_t rows = 0;
  std::uint64_t bad = 0;
  /// The first few bad rows.
  std::vector<BadRow> examples;
};

/// Streams a book to `output`, each row with its results.
RowCounts value_book(Book& book, Valuer& valuer, const ByteSink& output, const Control& control);

/// Values `count` seeded options in batches, writes them all to `output` if there is one, and
/// returns the first few.
Table value_samples(std::uint64_t count, std::uint64_t seed, Valuer& valuer, const ByteSink& output,
                    const Control& control, StageTimes& stages);

}  // namespace clproof::options

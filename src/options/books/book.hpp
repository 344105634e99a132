#pragma once

#include <clproof/scheduler.hpp>
#include "harness/measure/stage_times.hpp"
#include "options/books/audit.hpp"
#include "options/books/row_reader.hpp"
#include "options/books/schema.hpp"
#include "options/csv/gzip.hpp"

#include <cstddef>
#include <deque>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace clproof::options {

/// Some consecutive rows of a book, and never none. With `n` sides in the schema's record layout,
/// row `i` is side `i % n` of record `i / n`.
struct BookBlock {
  CsvBlock records;
  Rows rows;
};

/// A CSV file of options, perhaps gzipped, read in blocks.
class Book {
 public:
  /// Runs on any thread, and may change or take the block. What it gives, if anything, then runs on
  /// the thread that called `stream`, in the order of the rows.
  using Work = std::function<Delivery(BookBlock&)>;
  enum class Pass { last, not_last };

  /// Reads the first rows and settles how to read the rest. Throws InputError if it cannot.
  Book(std::filesystem::path path, const BookSettings& settings);

  const Schema& schema() const { return schema_; }
  /// Those of the schema, then after the first pass those of the rows. Add to them only on the
  /// thread of `stream`.
  Notices& notices() { return schema_.notices; }

  /// Whether any of the first rows is American. Only before the first pass.
  bool starts_american() const;

  /// Passes over all rows. After `Pass::not_last`, a file is read again, and a pipe's text is held
  /// in memory. Progress is in bytes, of a total of 0 for a pipe.
  void stream(const Work& work, const Control& control, StageTimes& stages, Pass pass = Pass::last);

  /// All rows at once.
  Rows read_all(const Control& control, StageTimes& stages, Pass pass = Pass::last);

 private:
  std::string open();
  CsvBlock read_start(std::string text);
  void queue_first_rows(CsvBlock start);
  CsvReader::DeferredBlock next_records();

  std::filesystem::path path_;
  std::optional<GzipInput> file_;
  std::optional<CsvReader> reader_;
  char delimiter_ = ',';
  /// Records to give before the reader's next ones.
  std::deque<CsvBlock> waiting_;
  Schema schema_;
  std::optional<BookAudit> audit_;
  bool audited_ = false;
};

}  // namespace clproof::options

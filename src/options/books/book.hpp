#pragma once

#include <clproof/scheduler.hpp>
#include "harness/measure/passes.hpp"
#include "options/books/audit.hpp"
#include "options/csv/gzip.hpp"

#include <deque>
#include <filesystem>
#include <functional>
#include <memory>

namespace clproof::options {

/// One or more consecutive rows of a book. If records have `n` sides, row `i` is side `i % n` of
/// record `i / n`.
struct BookBlock {
  CsvBlock records;
  Rows rows;
};

/// A CSV file of options, perhaps gzipped, read in blocks.
class Book {
 public:
  /// Runs on any thread, and may change or take the block. What it returns, if anything, then runs
  /// on the thread that called `stream`, in the order of the rows.
  using Work = std::function<Delivery(BookBlock&)>;
  enum class Pass { last, not_last };

  /// Reads the first rows and infers how to read the rest. Throws InputError if it cannot.
  Book(std::filesystem::path path, const BookSettings& settings);

  const Schema& schema() const { return schema_; }
  /// The schema's notices, and after the first pass the rows' too. Add to them only on the thread
  /// that calls `stream`.
  Notices& notices() { return schema_.notices; }
  /// The host's times in all passes. The same rule holds for adding to them.
  StageTimes& stages() { return stages_; }

  /// Passes over all rows. After `Pass::not_last`, a file is read again, and a pipe's text is held
  /// in memory. Progress is in bytes, of a total of 0 for a pipe.
  void stream(const Work& work, const Control& control = {}, Pass pass = Pass::last);

 private:
  CsvBlock open(const BookSettings& settings);
  void queue_first_rows(CsvBlock start);
  CsvReader::DeferredBlock next_records();

  std::filesystem::path path_;
  std::unique_ptr<GzipInput> file_;
  std::unique_ptr<CsvReader> reader_;
  char delimiter_ = 0;
  /// Blocks that come before the reader's next ones.
  std::deque<CsvBlock> waiting_;
  Schema schema_;
  std::unique_ptr<BookAudit> audit_;
  bool audited_ = false;
  StageTimes stages_;
};

}  // namespace clproof::options

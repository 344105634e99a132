#pragma once

#include <clproof/scheduler.hpp>
#include "core/base/temporary_folder.hpp"
#include "harness/measure/passes.hpp"
#include "options/books/row_reader.hpp"
#include "options/csv/gzip.hpp"

#include <deque>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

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

  /// Reads the first rows and infers how to read the rest. Throws InputError if it cannot.
  Book(std::filesystem::path path, const BookSettings& settings);

  const Schema& schema() const { return schema_; }
  /// The schema's notices, and after `stream` the rows' too. Add to them only on the thread that
  /// calls it.
  Notices& notices() { return schema_.notices; }
  /// The host's times. The same rule holds for adding to them.
  StageTimes& stages() { return stages_; }

  /// Passes over all rows, once. A book that has chains is read twice to keep each in one block,
  /// and needs the pricer to fit them. Progress is in bytes, of a total of 0 for a pipe.
  void stream(Pricer* pricer, const Work& work, const Control& control = {});

 private:
  using RecordWork = std::function<Delivery(CsvBlock, StageTimes&)>;

  CsvBlock open(const BookSettings& settings, std::size_t records);
  CsvReader::DeferredBlock next_records();
  void pass(const RecordWork& work, const Control& control);
  void divide_between_chains(const Control& control);

  std::filesystem::path path_;
  /// Holds a copy of a pipe that is to be read twice.
  std::optional<TemporaryFolder> folder_;
  std::unique_ptr<GzipInput> file_;
  std::unique_ptr<CsvReader> reader_;
  /// What has been read of a pipe, while it may yet be copied.
  std::optional<std::string> piped_;
  char delimiter_ = 0;
  /// The rows that were read with the header.
  std::optional<CsvBlock> first_rows_;
  /// How many records the next blocks must have, if that matters.
  std::deque<std::size_t> block_sizes_;
  Schema schema_;
  StageTimes stages_;
};

}  // namespace clproof::options

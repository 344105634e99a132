#pragma once

#include "options/books/cell_reader.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <vector>

namespace clproof::options {

/// Looks for a sign that a book, though it can be valued, has been misread.
struct RowCheck {
  /// As `min_run`: warn only if most of the book's rows are suspect.
  static constexpr std::size_t majority = std::numeric_limits<std::size_t>::max();

  /// The usual values of a column, or of its ratio to `divisor`.
  struct Range {
    std::vector<double> OptionTable::*column = nullptr;
    double low = 0;
    double high = 0;
    std::vector<double> OptionTable::*divisor = nullptr;
  };

  std::function<bool(CellReader&)> suspect;
  /// Says what is odd about a suspect row, its likely cause and the flag to give.
  std::function<std::string(CellReader&)> message;
  /// By how many the suspect rows must outnumber the others, in some stretch of the book.
  std::size_t min_run = 1;
  /// With a range, `suspect` sees every row outside it. Without, it sees a sample of the rows.
  Range range;
};

/// The checks that apply to a book.
std::vector<RowCheck> row_checks_for(const Schema& schema);

/// Counts the suspect rows in a stretch of a book. Tallies of adjacent stretches can be added.
struct SuspectTally {
  std::int64_t seen = 0;
  std::int64_t suspects = 0;
  /// The most by which suspects outnumber other rows: in a stretch at the start, at the end, or
  /// anywhere.
  std::int64_t run_at_start = 0;
  std::int64_t run_at_end = 0;
  std::int64_t longest_run = 0;
  /// Describes the first suspect.
  std::string message;

  void add_rows(std::int64_t count, bool suspect);
  void add(const SuspectTally& next);
};

/// What the checks found in one block.
struct BookFindings {
  std::vector<SuspectTally> tallies;
  /// Headings and footers: how many, the first, and whether one has rows after it.
  std::uint64_t left_out = 0;
  std::string first_left_out;
  bool has_sections = false;
  std::string other_header;
};

/// Reads a book's blocks, and runs the row checks over them.
class BookAudit {
 public:
  /// The schema must outlive this.
  explicit BookAudit(const Schema& schema) : schema_(schema), checks_(row_checks_for(schema)) {
    total_.tallies.resize(checks_.size());
  }

  /// Drops headings and footers, and reads the rest. Any thread may call it.
  Rows read(CsvBlock& records, BookFindings& findings) const;
  /// Call it in the order of the blocks.
  void add(const BookFindings& findings);
  void report(Notices& notices) const;

 private:
  bool drop_non_rows(CsvBlock& records, const Rows& rows, BookFindings& findings) const;
  SuspectTally run(const RowCheck& check, const CsvBlock& records, const OptionTable& table) const;

  const Schema& schema_;
  std::vector<RowCheck> checks_;
  BookFindings total_;
};

}  // namespace clproof::options

#pragma once

#include "options/books/row_checks.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace clproof::options {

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
  /// Headings and footers: how many, the first, and the first with rows after it.
  std::uint64_t left_out = 0;
  std::string first_left_out;
  std::string first_heading;
  std::string other_header;
};

/// Reads a book's blocks, and runs the row checks over them.
class BookAudit {
 public:
  /// `rows` are the book's first rows. The schema must outlive this.
  BookAudit(const Schema& schema, const CsvBlock& rows)
      : schema_(schema), checks_(row_checks_for(schema, rows)) {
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

#pragma once

#include "options/books/row_checks.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace clproof::options {

/// The suspect rows of some consecutive rows, in a form that can be joined to what follows.
struct SuspectTally {
  std::int64_t seen = 0;
  std::int64_t suspects = 0;
  /// The most by which suspects outnumber other rows: in a stretch at the start, at the end, or
  /// anywhere.
  std::int64_t run_at_start = 0;
  std::int64_t run_at_end = 0;
  std::int64_t longest_run = 0;
  /// About the first suspect.
  std::string message;

  void add_rows(std::int64_t count, bool suspect);
  void add(const SuspectTally& next);
};

/// What one block of a book showed.
struct BookFindings {
  std::vector<SuspectTally> tallies;
  /// Records that are no rows: how many, the first, and the first with rows after it.
  std::uint64_t left_out = 0;
  std::string first_left_out;
  std::string first_heading;
  std::string other_header;
};

/// Reads a book's blocks, and runs its self-checks over them.
class BookAudit {
 public:
  /// `rows` are the book's first. The schema must outlive this.
  BookAudit(const Schema& schema, const CsvBlock& rows)
      : schema_(schema), checks_(row_checks_for(schema, rows)) {
    total_.tallies.resize(checks_.size());
  }

  /// Drops the records that are no rows, and reads the rest. Any thread may call it.
  Rows read(CsvBlock& records, BookFindings& findings) const;
  /// In the order of the blocks.
  void add(const BookFindings& findings);
  void conclude(Notices& notices) const;

 private:
  bool drop_other_records(CsvBlock& records, const Rows& rows, BookFindings& findings) const;
  SuspectTally run(const RowCheck& check, const CsvBlock& records, const OptionTable& table) const;

  const Schema& schema_;
  std::vector<RowCheck> checks_;
  BookFindings total_;
};

}  // namespace clproof::options

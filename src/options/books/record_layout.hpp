#pragma once

#include "options/books/vendors.hpp"
#include "options/csv/csv.hpp"

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace clproof::options {

inline constexpr std::size_t max_title_rows = 100;

/// One contract's part of a record.
struct Side {
  /// For each of the layout's columns, the record's cell. Past them comes `type`, if there is one.
  std::vector<std::size_t> cells;
  std::string_view type;

  std::string_view cell(const CsvBlock::Record& record, std::size_t column) const {
    return column < cells.size() ? record[cells[column]] : type;
  }
};

/// How a file's records become rows of one contract each.
struct RecordLayout {
  /// Which record is the header. Those before it are titles.
  std::size_t header_record = 0;
  /// The header as the file has it.
  std::vector<std::string> record_header;
  /// The header of a row, in which a call's and a put's columns are one.
  std::vector<std::string> header;
  /// Each of those, normalised.
  std::vector<std::string> names;
  /// The header again. If it shows that clproof wrote the file, it is spelled as clproof does.
  std::vector<std::string> own_header;
  /// One side, or two where calls and puts stand side by side.
  std::vector<Side> sides;
  Vendor vendor;
  /// Whether only the vendor's convention tells which side has the calls.
  bool sides_are_assumed = false;

  std::size_t record_cells() const { return record_header.size(); }
};

/// What a record below the header is. Remarks and the same header are left out, not bad rows.
enum class RecordKind { row, remark, same_header, other_header };

/// A remark is a section's heading, a total or a footer. What may be a damaged row is a row.
RecordKind kind_of(const CsvBlock::Record& record, const RecordLayout& layout);

/// Reads the start of a book's text. Throws InputError if the file has another format.
std::string read_start(InputFile& file);

/// The delimiter under which the start of a file has the most convincing header.
char find_delimiter(std::string_view start, const BookSettings& settings);

/// `start` is a file's first records, and must not be empty.
RecordLayout find_record_layout(const CsvBlock& start, const BookSettings& settings);

}  // namespace clproof::options

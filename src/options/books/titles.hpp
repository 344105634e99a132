#pragma once

#include "options/books/markets.hpp"
#include "options/csv/csv_block.hpp"

#include <optional>
#include <string>

namespace clproof::options {

/// What the rows above a download's header say.
struct Titles {
  std::optional<std::string> spot;
  /// When the file was made, which may be long after its quotes.
  std::optional<TypedDate> date;
  /// Whether it names an index whose options CBOE also trades at night.
  bool trades_at_night = false;
};

/// "XYZ Index,Last: 5000" over "Date: January 15, 2027 at 4:00 PM EST".
Titles read_cboe_titles(const CsvBlock& titles);

/// "XYZ (XYZ Index),5000" over "Jan 15 2027 @ 16:00 ET".
Titles read_old_cboe_titles(const CsvBlock& titles);

/// A line that ends in the time, a small table of the underlying, and the first expiry's heading.
Titles read_thinkorswim_titles(const CsvBlock& titles);

}  // namespace clproof::options

#pragma once

#include "options/books/vendors.hpp"
#include "options/csv/csv.hpp"

#include <cstddef>
#include <optional>
#include <string>

namespace clproof::options {

/// What the rows above a download's header say.
struct Titles {
  std::optional<std::string> spot;
  std::optional<DateTime> date;
  /// Whether they name an index whose options CBOE also trades at night.
  bool trades_at_night = false;
};

/// Reads the first `count` records of `start`.
Titles read_titles(const CsvBlock& start, std::size_t count, const Vendor& vendor);

}  // namespace clproof::options

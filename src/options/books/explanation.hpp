#pragma once

#include "options/books/schema.hpp"

#include <string>
#include <vector>

namespace clproof::options {

/// How one column, flag or title was read.
struct SourceReading {
  std::string source;
  /// A field's name, or "" if it gave none.
  std::string field;
  std::string reason;
};

/// A reading for each column, then for each constant and each convention of the whole book.
std::vector<SourceReading> readings_of(const Schema& schema);

}  // namespace clproof::options

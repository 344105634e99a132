#pragma once

#include "options/books/book.hpp"
#include "options/books/expiries.hpp"
#include "options/books/valuer.hpp"

#include <map>
#include <vector>

namespace clproof::options {

/// The forward of each of a book's expiries, as its calls and puts imply it.
class Forwards {
 public:
  /// Makes a pass over the book, and adds to its notices.
  Forwards(Book& book, Valuer& valuer, const Control& control, StageTimes& stages);

  /// Sets each row's carry to match its expiry's forward. Returns the forwards, with NaN for a row
  /// that has none.
  std::vector<double> apply(Rows& rows) const;

 private:
  std::map<Expiry, double> forwards_;
};

}  // namespace clproof::options

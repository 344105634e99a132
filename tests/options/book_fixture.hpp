#pragma once

#include "options/books/results.hpp"

#include <gmock/gmock.h>

#include <string>
#include <vector>

// Runs books through the library. `command` is written as for the program, such as
// "price --rate 5%". `book` is CSV text, or the name of a file in tests/data/books.

namespace clproof::options {

using testing::HasSubstr;
using testing::IsEmpty;
using Texts = std::vector<std::string>;

Book open_book(const std::string& command, const std::string& book);

/// Reads a book without valuing it.
LoadedBook read(const std::string& command, const std::string& book);

/// The message with which a book is refused, or "" if it is not.
std::string refusal(const std::string& command, const std::string& book);

/// The CSV that a valued book gives, and its messages.
struct Output {
  std::string result_column;
  std::string csv;
  RowCounts counts;
  Notices notices;

  Texts header() const;
  Texts texts(std::string_view column) const;
  /// An empty cell gives NaN.
  std::vector<double> numbers(std::string_view column) const;
  /// `expected` has each row's price or vol, or its status if it has none, such as "0.2 no_quote".
  void expect(const std::string& expected, double absolute, double relative = 0) const;
};

Output value(const std::string& command, const std::string& book);

/// Checks that reading the output with no flags gives the same results.
void expect_to_stand_alone(const Output& output);

/// The only warning, or "" and a failure if there are more or none.
std::string only_warning(const Notices& notices);
/// All warnings and notes, a line each.
std::string all_notices(const Notices& notices);

std::string repeated(const std::string& text, std::size_t count);
/// The shortest text that reads back as `number`.
std::string exact(double number);
/// Black's formula, with no discounting. `spread` is the vol times the root of the time.
double black(OptionType type, double forward, double strike, double spread);

}  // namespace clproof::options

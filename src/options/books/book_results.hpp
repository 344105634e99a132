#pragma once

#include "options/books/book.hpp"
#include "options/books/valuer.hpp"

#include <functional>
#include <string>
#include <vector>

namespace clproof::options {

/// The valuer's columns, then those that its request adds to a book of quotes. Throws InputError if
/// the book lacks what they need.
std::vector<std::string> result_names(const Book& book, const Valuer& valuer);

/// Like Book::Work, with the block's results under those names.
using ResultWork = std::function<Delivery(BookBlock&, ResultTable&)>;

/// Values every row of a book, and adds to its notices what the results cast doubt on.
void stream_results(Book& book, Valuer& valuer, const ResultWork& work, const Control& control,
                    StageTimes& stages);

}  // namespace clproof::options

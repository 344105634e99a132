#pragma once

#include "options/books/expiries.hpp"
#include "options/books/notices.hpp"

#include <atomic>
#include <cstddef>
#include <span>

namespace clproof::options {

/// Holds the quotes and vols of a book's first options against each other, against the book's own
/// vols, and against its spot.
class VolChecks {
 public:
  struct Sample {
    Chain near_the_money;
    /// American options that are worth something if exercised, and those offered for less.
    std::size_t exercisable = 0;
    std::size_t underpriced = 0;
  };

  /// What a block adds. Any thread may call it.
  Sample sample(const Rows& rows, std::span<const double> vols) const;
  /// In the order of the blocks.
  void add(const Sample& sample, std::size_t rows);
  void conclude(bool forwards_are_implied, Notices& notices) const;

 private:
  Sample all_;
  std::atomic<std::size_t> rows_ = 0;
};

}  // namespace clproof::options

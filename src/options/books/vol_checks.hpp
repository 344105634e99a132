#pragma once

#include "options/books/expiries.hpp"
#include "options/books/notices.hpp"

#include <atomic>
#include <cstddef>
#include <span>

namespace clproof::options {

/// Compares the quotes and vols of a book's first options with each other, with the book's own
/// vols, and with its spot.
class VolChecks {
 public:
  struct Sample {
    Chain near_the_money;
    /// American options that are worth something if exercised, and those offered for less.
    std::size_t exercisable = 0;
    std::size_t underpriced = 0;
  };

  /// Picks what the checks need from a block. Any thread may call it.
  Sample sample(const Rows& rows, std::span<const double> vols) const;
  /// Call it in the order of the blocks.
  void add(const Sample& sample, std::size_t rows);
  void report(bool forwards_are_implied, Notices& notices) const;

 private:
  Sample all_;
  std::atomic<std::size_t> rows_ = 0;
};

}  // namespace clproof::options

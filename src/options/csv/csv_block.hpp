#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clproof::options {

/// Consecutive records of a CSV file, without the blank ones.
class CsvBlock {
 public:
  class Record {
   public:
    std::size_t size() const { return size_; }
    /// A cell past the end is empty.
    std::string_view operator[](std::size_t cell) const {
      if (cell >= size_) return {};
      return {text_ + bounds_[cell], bounds_[cell + 1] - bounds_[cell] - 1};
    }
    /// All the cells, each followed by a comma, and none quoted.
    std::string_view joined() const { return {text_ + bounds_[0], bounds_[size_] - bounds_[0]}; }
    /// The line on which the record starts, counted from 1.
    std::uint64_t line() const { return line_; }

   private:
    friend class CsvBlock;
    const char* text_ = nullptr;
    const std::uint32_t* bounds_ = nullptr;
    std::size_t size_ = 0;
    std::uint64_t line_ = 0;
  };

  std::size_t size() const { return extents_.size(); }
  std::size_t cells() const { return bounds_.size() - 1; }
  /// Every record's `joined` text.
  std::string_view joined() const { return text_; }

  Record operator[](std::size_t index) const {
    const Extent& extent = extents_[index];
    Record record;
    record.text_ = text_.data();
    record.bounds_ = &bounds_[extent.first_cell];
    record.size_ = extent.cells;
    record.line_ = extent.line;
    return record;
  }

  /// Drops the records for whose index `unwanted` is true. `cells` and `joined` still count them.
  template <class Predicate>
  void drop_records(const Predicate& unwanted) {
    std::size_t kept = 0;
    for (std::size_t index = 0; index < size(); ++index) {
      if (!unwanted(index)) extents_[kept++] = extents_[index];
    }
    extents_.resize(kept);
  }

  void reserve(std::size_t bytes, std::size_t records) {
    constexpr std::size_t usual_cell_bytes = 4;
    text_.reserve(bytes);
    bounds_.reserve(bytes / usual_cell_bytes);
    extents_.reserve(records);
  }

 private:
  friend class CsvParser;
  struct Extent {
    std::uint32_t first_cell;
    std::uint32_t cells;
    std::uint64_t line;
  };

  void pop_back() {
    bounds_.resize(extents_.back().first_cell + 1);
    text_.resize(bounds_.back());
    extents_.pop_back();
  }

  std::string text_;
  /// Where each cell starts in the text, then where the last one ends.
  std::vector<std::uint32_t> bounds_{0};
  std::vector<Extent> extents_;
};

}  // namespace clproof::options

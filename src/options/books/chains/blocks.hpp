#pragma once

#include "options/books/schema.hpp"

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <unordered_map>
#include <vector>

namespace clproof::options {

/// Consecutive records of one chain. Headings and unreadable records are of none.
struct ChainRun {
  std::optional<std::uint64_t> chain_id;
  std::size_t records = 0;
};

std::vector<ChainRun> chain_runs(const Schema& schema, const CsvBlock& records);

/// Divides a book into blocks, none of which splits a chain. They are small if the book is grouped
/// by chain.
class ChainBlocks {
 public:
  /// Call it in the order of the records.
  void add(const std::vector<ChainRun>& runs);
  /// The number of records in each block.
  std::deque<std::size_t> sizes() const;

 private:
  std::unordered_map<std::uint64_t, std::size_t> first_records_;
  std::vector<std::size_t> block_starts_{0};
  std::size_t records_ = 0;
};

}  // namespace clproof::options

#include "options/books/chains/blocks.hpp"

#include "options/books/cell_reader.hpp"

namespace clproof::options {

std::vector<ChainRun> chain_runs(const Schema& schema, const CsvBlock& records) {
  std::vector<ChainRun> runs;
  CellReader row(schema);
  for (std::size_t index = 0; index < records.size(); ++index) {
    row.start(records[index], schema.layout.sides[0]);
    std::optional<std::uint64_t> id = row.chain_id();
    if (std::isnan(row.number(Field::strike))) id.reset();
    if (runs.empty() || runs.back().chain_id != id) runs.push_back({id});
    ++runs.back().records;
  }
  return runs;
}

void ChainBlocks::add(const std::vector<ChainRun>& runs) {
  constexpr std::size_t min_block_records = 8192;
  for (const auto& [chain_id, records] : runs) {
    if (chain_id) {
      const auto [first, is_new] = first_records_.try_emplace(*chain_id, records_);
      if (is_new && records_ >= block_starts_.back() + min_block_records)
        block_starts_.push_back(records_);
      while (block_starts_.back() > first->second) block_starts_.pop_back();
    }
    records_ += records;
  }
}

std::deque<std::size_t> ChainBlocks::sizes() const {
  std::deque<std::size_t> sizes;
  for (std::size_t index = 0; index < block_starts_.size(); ++index)
    sizes.push_back((index + 1 < block_starts_.size() ? block_starts_[index + 1] : records_) -
                    block_starts_[index]);
  return sizes;
}

}  // namespace clproof::options

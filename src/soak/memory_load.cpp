#include <clproof/error.hpp>
#include <clproof/fill.hpp>
#include <clproof/queue.hpp>
#include "core/runtime/specialise.hpp"
#include "patterns.cl.hpp"
#include "soak/loads.hpp"
#include "soak/references.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace clproof::soak {
namespace {

constexpr std::uint64_t cell_bytes = sizeof(std::uint64_t);
constexpr std::size_t max_group_size = 256;
constexpr std::size_t log_entries = 16;

/// What the comparison of one block reports, as patterns.cl writes it.
struct BlockCounts {
  /// Numbers of work-items that finished, by their local ID.
  std::array<std::uint32_t, max_group_size> finished;
  std::uint32_t wrong;
  std::uint32_t logged;
};

struct LoggedCell {
  std::uint64_t cell;
  std::uint64_t actual;
  std::uint64_t expected;
};

// Reading it all back would take far longer than the pass, so the device compares. To show that it
// can, the host corrupts one cell of each block. Just that cell must be reported, with the values
// that the host knows, and every work-item must be counted.
class MemoryLoad : public Load {
 public:
  explicit MemoryLoad(const LoadContext& context)
      : seed_(context.seed),
        cpu_(context.device().type == DeviceType::cpu),
        lanes_(cpu_ ? 8 : 2),
        steps_(cpu_ ? 512 : 32),
        group_size_(group_size_up_to(cpu_ ? 1 : max_group_size, context.device())),
        queue_(context.context),
        program_(context.context, source(), context.build),
        write_(program_, "soak_write"),
        compare_(program_, "soak_compare") {
    allocate(context);
    counts_ = {context.context, blocks_.size() * sizeof(BlockCounts) / sizeof(std::uint32_t)};
    log_ = {context.context, blocks_.size() * log_entries * sizeof(LoggedCell) / cell_bytes};
  }

  Pass run() override {
    previous_ = std::exchange(pattern_, MemoryPattern::of_pass(seed_, passes_++));
    return {2 * static_cast<double>(covered_bytes()), repeat()};
  }

  // Every write comes before any read, so that addresses in two blocks can be seen to alias.
  std::optional<Finding> repeat() override {
    std::vector<Event> launches;
    for (Block& block : blocks_) {
      launches.push_back(queue_.launch(write_, range_of(block), block.cells,
                                       pattern_.key + block.first, pattern_.mask));
      const std::uint64_t random = random_bits(~seed_, planted_count_++);
      block.planted_cell = random / 64 % block.cells.size();
      block.planted = pattern_.at(block.first + block.planted_cell) ^ (1ULL << random % 64);
      queue_.fill(block.cells, block.planted, block.planted_cell, 1);
    }
    return compare(std::move(launches));
  }

  std::optional<Finding> recheck() override { return passes_ == 0 ? std::nullopt : compare({}); }

  std::uint64_t covered_bytes() const final { return cell_count_ * cell_bytes; }

 private:
  struct Block {
    Buffer<std::uint64_t> cells;
    /// Number of cells in the blocks before it.
    std::uint64_t first = 0;
    std::uint64_t planted_cell = 0;
    std::uint64_t planted = 0;
  };

  std::string source() const {
    return specialise(false,
                      {{"WIDTH", lanes_},
                       {"STEPS", steps_},
                       {"GROUP", group_size_},
                       {"TALLIES", sizeof(BlockCounts) / sizeof(std::uint32_t)},
                       {"WRONG", offsetof(BlockCounts, wrong) / sizeof(std::uint32_t)},
                       {"LOGGED", offsetof(BlockCounts, logged) / sizeof(std::uint32_t)},
                       {"ENTRIES", log_entries}},
                      {fmt::format("#define MULTIPLIER {}UL\n", golden64), patterns_cl});
  }

  void allocate(const LoadContext& context) {
    constexpr std::uint64_t unit = 1U << 20U;
    const std::uint64_t wanted = std::max(context.memory_bytes / unit, std::uint64_t{1}) * unit;
    std::uint64_t size =
        std::clamp(context.device().max_buffer_bytes / unit * unit, unit, 2048 * unit);
    bool ran_out = false;
    // Once memory runs out, small blocks are not worth taking the driver's last megabytes.
    while (covered_bytes() < wanted && !(ran_out && size < std::max(unit, covered_bytes() / 16))) {
      size = std::min(size, wanted - covered_bytes());
      context.heartbeat();
      if (add_block(context.context, size)) continue;
      ran_out = true;
      size = size / 2 / unit * unit;
    }
    if (blocks_.empty()) throw Error("it has no free memory; another program may hold it all");
    if (!ran_out || blocks_.size() == 1) return;
    // The driver still needs a little for itself.
    cell_count_ = blocks_.back().first;
    blocks_.pop_back();
  }

  bool add_block(const Context& context, std::uint64_t bytes) {
    try {
      const Buffer<std::uint64_t> cells(context, bytes / cell_bytes);
      // A driver may allocate the memory only at its first use.
      queue_.fill(cells, 0).wait();
      blocks_.push_back({cells, cell_count_});
      cell_count_ += cells.size();
      return true;
    } catch (const OpenClError& error) {
      if (error.code() == CL_MEM_OBJECT_ALLOCATION_FAILURE || error.code() == CL_OUT_OF_RESOURCES)
        return false;
      throw;
    }
  }

  Range range_of(const Block& block) const {
    return {{block.cells.size() / lanes_ / steps_}, {group_size_}};
  }

  std::optional<Finding> compare(std::vector<Event> launches) {
    queue_.fill(counts_, 0);
    for (std::uint32_t index = 0; index < blocks_.size(); ++index) {
      const Block& block = blocks_[index];
      launches.push_back(queue_.launch(compare_, range_of(block), block.cells,
                                       pattern_.key + block.first, pattern_.mask, counts_, log_,
                                       index));
    }
    const std::vector<BlockCounts> counts = read_as<BlockCounts>(counts_);
    const std::vector<LoggedCell> log = read_as<LoggedCell>(log_);
    for (const Event& launch : launches) launch.wait();

    std::optional<Finding> first;
    for (std::size_t index = 0; index < blocks_.size(); ++index) {
      const std::size_t logged = std::min<std::size_t>(counts[index].logged, log_entries);
      const std::optional<Finding> found =
          judge(blocks_[index], counts[index], std::span(log).subspan(index * log_entries, logged));
      if (found && first) first->wrong_words += found->wrong_words;
      if (!first) first = found;
    }
    if (first) first->words = cell_count_;
    return first;
  }

  template <class Record, class Word>
  std::vector<Record> read_as(const Buffer<Word>& buffer) {
    std::vector<Record> records(buffer.size() * sizeof(Word) / sizeof(Record));
    queue_.read(buffer, {reinterpret_cast<Word*>(records.data()), buffer.size()});
    return records;
  }

  std::optional<Finding> judge(const Block& block, const BlockCounts& counts,
                               std::span<const LoggedCell> log) const {
    const std::size_t groups = range_of(block).global[0] / group_size_;
    if (std::any_of(counts.finished.begin(),
                    counts.finished.begin() + static_cast<long>(group_size_),
                    [&](std::uint32_t count) { return count != groups; }))
      return Finding{.kind = Finding::Kind::lost_work, .address = block.first * cell_bytes};

    const LoggedCell* first = nullptr;
    bool saw_planted = false;
    bool matches_host = true;
    for (const LoggedCell& entry : log) {
      matches_host &= entry.expected == pattern_.at(block.first + entry.cell);
      if (entry.cell == block.planted_cell && entry.actual == block.planted) {
        saw_planted = true;
      } else if (first == nullptr || entry.cell < first->cell) {
        first = &entry;
      }
    }
    if (first != nullptr && matches_host) return finding_of(block, *first, counts.wrong);
    if (saw_planted && matches_host && counts.wrong == 1) return std::nullopt;
    return Finding{.kind = Finding::Kind::blind_comparison,
                   .address = (block.first + block.planted_cell) * cell_bytes};
  }

  Finding finding_of(const Block& block, const LoggedCell& entry, std::uint64_t wrong) const {
    const std::uint64_t cell = block.first + entry.cell;
    Finding finding{.address = cell * cell_bytes,
                    .expected = entry.expected,
                    .actual = entry.actual,
                    .wrong_words = std::max<std::uint64_t>(wrong, 2) - 1};
    if (const std::uint64_t owner = pattern_.cell_of(entry.actual); owner < cell_count_) {
      finding.kind = Finding::Kind::aliased_addresses;
      finding.other_address = owner * cell_bytes;
    } else if (finding.wrong_words > 1 && entry.actual == (passes_ == 1 ? 0 : previous_.at(cell))) {
      finding.kind = Finding::Kind::lost_work;
      // Which of so many cells get into the log is chance.
      if (wrong == block.cells.size()) finding.address = block.first * cell_bytes;
    }
    return finding;
  }

  std::uint64_t seed_;
  bool cpu_;
  std::size_t lanes_;
  std::size_t steps_;
  std::size_t group_size_;
  Queue queue_;
  Program program_;
  Kernel write_;
  Kernel compare_;
  std::vector<Block> blocks_;
  std::uint64_t cell_count_ = 0;
  Buffer<std::uint32_t> counts_;
  Buffer<std::uint64_t> log_;
  MemoryPattern pattern_;
  MemoryPattern previous_;
  std::uint64_t passes_ = 0;
  std::uint64_t planted_count_ = 0;
};

}  // namespace

std::unique_ptr<Load> make_memory_load(const LoadContext& context) {
  return std::make_unique<MemoryLoad>(context);
}

}  // namespace clproof::soak

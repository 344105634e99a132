#pragma once

#include "driver/generator/type.hpp"

namespace clproof::driver::generator {

/// Memory that several work-items reach. It throws Undefined for any race, whichever order the
/// accesses come in, and for a read of what was never written.
class SharedMemory {
 public:
  struct Access {
    /// The kind of access. Two of one kind do not race, unless they are `writing`. Atomic functions
    /// that commute are of one kind.
    std::string_view kind;
    std::size_t group = 0;
    std::size_t item = 0;
  };
  static constexpr std::string_view reading = "read";
  static constexpr std::string_view writing = "write";

  SharedMemory() = default;
  explicit SharedMemory(std::size_t bytes) : bytes_(bytes), history_(bytes) {}

  /// Adds words that hold `value`, until it has at least `bytes`.
  void extend(std::size_t bytes, std::uint32_t value) {
    const auto word = std::as_bytes(std::span(&value, 1));
    while (bytes_.size() < bytes) bytes_.insert(bytes_.end(), word.begin(), word.end());
    history_.resize(bytes_.size(), {.is_initialised = true});
  }

  std::span<std::byte> access(std::size_t offset, std::size_t size, const Access& access) {
    if (offset + size > bytes_.size()) throw Undefined("an access is out of bounds");
    for (History& history : std::span(history_).subspan(offset, size)) record(history, access);
    return std::span(bytes_).subspan(offset, size);
  }

  /// Orders all that the current group has done before all that it will do.
  void fence() { ++epoch_; }
  std::span<const std::byte> bytes() const { return bytes_; }

 private:
  /// All the accesses of one kind to a byte. The group is `several` if they differ. The item is
  /// too, but only those in the latest epoch count.
  struct Record {
    Access access;
    std::size_t epoch = 0;
  };
  struct History {
    bool is_initialised = false;
    std::vector<Record> records;
  };
  static constexpr std::size_t several = SIZE_MAX;

  void record(History& history, const Access& access) const {
    history.is_initialised |= access.kind == writing;
    if (!history.is_initialised) throw Undefined("local memory is read before it is written");
    bool is_recorded = false;
    for (auto& [earlier, epoch] : history.records) {
      const bool other_group = earlier.group != access.group;
      const bool other_item = epoch == epoch_ && earlier.item != access.item;
      const bool alike = earlier.kind == access.kind;
      if ((other_group || other_item) && (!alike || access.kind == writing))
        throw Undefined("two work-items race");
      if (!alike) continue;
      earlier = {access.kind, other_group ? several : access.group,
                 other_item ? several : access.item};
      epoch = epoch_;
      is_recorded = true;
    }
    if (!is_recorded) history.records.push_back({access, epoch_});
  }

  std::vector<std::byte> bytes_;
  std::vector<History> history_;
  std::size_t epoch_ = 0;
};

}  // namespace clproof::driver::generator

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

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
  void extend(std::size_t bytes, std::uint32_t value);
  std::span<std::byte> access(std::size_t offset, std::size_t size, const Access& access);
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

  void record(History& history, const Access& access) const;

  std::vector<std::byte> bytes_;
  std::vector<History> history_;
  std::size_t epoch_ = 0;
};

}  // namespace clproof::driver::generator

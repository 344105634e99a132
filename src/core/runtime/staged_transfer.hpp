#pragma once

#include <clproof/queue.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace clproof {

/// Host memory that the queue's device can reach at the full speed of its bus.
std::shared_ptr<std::byte> pin_memory(const Queue& queue, std::size_t bytes);

/// Host bytes, and the buffer whose start they go to or come from.
struct TransferRegion {
  Memory memory;
  std::span<std::byte> bytes;
  /// Whether the bytes are from `pin_memory`.
  bool pinned = false;
};

/// Moves data at near the speed of the device's bus. A driver copies ordinary memory to a pinned
/// area with one thread, which is several times slower than the bus; this does so with several.
class StagedTransfer {
 public:
  explicit StagedTransfer(Queue queue) : queue_(std::move(queue)) {}

  /// Both block, and give the seconds taken. `write` leaves the bytes alone.
  double write(std::span<const TransferRegion> regions) { return transfer(regions, true); }
  double read(std::span<const TransferRegion> regions) { return transfer(regions, false); }

 private:
  double transfer(std::span<const TransferRegion> regions, bool writing);
  Queue queue_;
  /// Each thread's pair of pinned slots.
  std::vector<std::shared_ptr<std::byte>> slots_;
  std::shared_ptr<std::byte> shared_slot_;
};

}  // namespace clproof

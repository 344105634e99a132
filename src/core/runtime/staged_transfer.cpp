#include "core/runtime/staged_transfer.hpp"

#include <clproof/mapping.hpp>
#include <clproof/timing.hpp>
#include "core/runtime/calls.hpp"
#include "core/runtime/pipeline.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <future>
#include <new>
#include <optional>

namespace clproof {
namespace {

// Smaller transfers are mostly overhead, and more threads only share the same memory bandwidth.
constexpr std::size_t slot_bytes = std::size_t{1} << 22U;
constexpr std::size_t max_writing_threads = 10;
constexpr std::size_t max_reading_threads = 5;
// Pinning takes time, which a small job would notice.
constexpr std::size_t shared_slot_bytes = std::size_t{1} << 21U;
// Less than this is not worth pinning memory for.
constexpr std::size_t min_staged_bytes = std::size_t{1} << 14U;

struct Piece {
  const Memory* memory;
  std::size_t offset;
  std::span<std::byte> bytes;
};

Event start_transfer(const Queue& queue, const Piece& piece, std::byte* host, bool writing) {
  const char* call = writing ? "clEnqueueWriteBuffer" : "clEnqueueReadBuffer";
  const auto enqueue = [&](auto function, cl_event* event) {
    return function(queue.handle(), piece.memory->handle(), CL_FALSE, piece.offset,
                    piece.bytes.size(), host, 0, nullptr, event);
  };
  const Device& device = queue.context().device();
  cl_event event = nullptr;
  check(writing ? enqueue(clEnqueueWriteBuffer, &event) : enqueue(clEnqueueReadBuffer, &event),
        call, device);
  Event started(event, device, call);
  check(clFlush(queue.handle()), "clFlush", device);
  return started;
}

// One thread's part of the work. It copies with one slot while the driver transfers the other.
void transfer_pieces(const Queue& queue, std::span<const Piece> pieces,
                     std::atomic<std::size_t>& next, std::byte* slots, bool writing) {
  struct Pending {
    const Piece* piece;
    Event event;
  };
  std::array<std::optional<Pending>, 2> pending;
  for (std::size_t side = 0;; side = 1 - side) {
    std::byte* slot = slots + side * slot_bytes;
    if (const std::optional<Pending> previous = std::exchange(pending[side], std::nullopt)) {
      previous->event.wait();
      const std::span<std::byte> bytes = previous->piece->bytes;
      if (!writing) std::copy_n(slot, bytes.size(), bytes.begin());
    }
    if (const std::size_t index = next++; index < pieces.size()) {
      const Piece& piece = pieces[index];
      if (writing) std::copy(piece.bytes.begin(), piece.bytes.end(), slot);
      pending[side] = {&piece, start_transfer(queue, piece, slot, writing)};
    } else if (!pending[1 - side]) {
      return;
    }
  }
}

}  // namespace

double StagedTransfer::transfer(std::span<const TransferRegion> regions, bool writing) {
  const Stopwatch stopwatch;
  const bool has_own_memory = !queue_.context().device().info().shares_host_memory;
  std::vector<Piece> staged;
  std::vector<Event> direct;
  // Small regions, which share one slot and need no thread.
  std::vector<std::pair<std::span<std::byte>, std::byte*>> packed;
  std::size_t packed_bytes = 0;
  try {
    for (const TransferRegion& region : regions) {
      const std::size_t size = region.bytes.size();
      const Piece whole{&region.memory, 0, region.bytes};
      if (!has_own_memory || region.pinned || size < min_staged_bytes) {
        if (size > 0) direct.push_back(start_transfer(queue_, whole, region.bytes.data(), writing));
        continue;
      }
      if (packed_bytes + size <= shared_slot_bytes) {
        if (!shared_slot_) shared_slot_ = pin_memory(queue_, shared_slot_bytes);
        std::byte* place = shared_slot_.get() + std::exchange(packed_bytes, packed_bytes + size);
        if (writing) std::copy_n(region.bytes.begin(), size, place);
        if (!writing) packed.emplace_back(region.bytes, place);
        direct.push_back(start_transfer(queue_, whole, place, writing));
        continue;
      }
      for (std::size_t offset = 0; offset < size; offset += slot_bytes) {
        staged.push_back({&region.memory, offset,
                          region.bytes.subspan(offset, std::min(slot_bytes, size - offset))});
      }
    }

    std::atomic<std::size_t> next = 0;
    std::vector<std::future<void>> threads;
    const std::size_t max_threads = writing ? max_writing_threads : max_reading_threads;
    while (threads.size() < std::min({staged.size(), host_threads(), max_threads})) {
      if (slots_.size() == threads.size()) slots_.push_back(pin_memory(queue_, 2 * slot_bytes));
      threads.push_back(std::async(std::launch::async, [&, slots = slots_[threads.size()].get()] {
        transfer_pieces(queue_, staged, next, slots, writing);
      }));
    }
    for (std::future<void>& thread : threads) thread.get();
    // The queue is in order, so waiting for the last first avoids waking for each.
    std::for_each(direct.rbegin(), direct.rend(), [](const Event& event) { event.wait(); });
    for (const auto& [bytes, place] : packed) std::copy_n(place, bytes.size(), bytes.begin());
  } catch (...) {
    clFinish(queue_.handle());  // No transfer may outlive the caller's memory.
    throw;
  }
  return stopwatch.seconds();
}

std::shared_ptr<std::byte> pin_memory(const Queue& queue, std::size_t bytes) {
  if (queue.context().device().info().shares_host_memory) {
    constexpr std::align_val_t page{4096};
    return {static_cast<std::byte*>(operator new(bytes, page)),
            [](std::byte* memory) { operator delete(memory, page); }};
  }
  const auto mapping = std::make_shared<Mapping<std::byte>>(
      queue, Buffer<std::byte>::pinned(queue.context(), std::max<std::size_t>(bytes, 1)));
  return {mapping, mapping->data()};
}

}  // namespace clproof

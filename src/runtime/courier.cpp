#include "runtime/courier.hpp"

#include <clproof/timing.hpp>
#include "runtime/calls.hpp"
#include "runtime/pinned.hpp"
#include "runtime/pipeline.hpp"

#include <algorithm>

namespace clproof {
namespace {

const std::size_t slot_bytes = std::size_t{1} << (getenv("SLOT") ? atoi(getenv("SLOT")) : 21);
const std::size_t most_slots = getenv("SLOTS") ? atoi(getenv("SLOTS")) : 8;

struct Piece {
  const Memory* memory;
  std::size_t offset;
  std::span<std::byte> bytes;
};

}  // namespace

// Not a blocking call, during which a driver may keep other threads off the queue.
void Courier::transfer(const Memory& memory, std::size_t offset, std::span<std::byte> bytes,
                       bool writing) const {
  const char* call = writing ? "clEnqueueWriteBuffer" : "clEnqueueReadBuffer";
  const auto enqueue = [&](auto function, cl_event* event) {
    return function(queue_.handle(), memory.handle(), CL_FALSE, offset, bytes.size(), bytes.data(),
                    0, nullptr, event);
  };
  cl_event event = nullptr;
  check(writing ? enqueue(clEnqueueWriteBuffer, &event) : enqueue(clEnqueueReadBuffer, &event),
        call, queue_.context().device());
  Event(event, queue_.context().device(), call).wait();
}

double Courier::carry(std::span<const Parcel> parcels, bool writing) {
  const Stopwatch stopwatch;
  const bool linked = !queue_.context().device().info().shares_host_memory;
  std::vector<Piece> pieces;
  for (const Parcel& parcel : parcels) {
    const std::size_t size = parcel.bytes.size();
    if (!linked || parcel.pinned || size < slot_bytes) {
      if (size > 0) transfer(parcel.memory, 0, parcel.bytes, writing);
      continue;
    }
    for (std::size_t offset = 0; offset < size; offset += slot_bytes) {
      pieces.push_back({&parcel.memory, offset,
                        parcel.bytes.subspan(offset, std::min(slot_bytes, size - offset))});
    }
  }
  if (pieces.empty()) return stopwatch.seconds();

  std::vector<Worker> workers;
  while (workers.size() < std::min({pieces.size(), host_threads(), most_slots})) {
    if (slots_.size() == workers.size()) slots_.push_back(pin_memory(queue_, slot_bytes));
    workers.push_back(
        {1, 1, [&, slot = slots_[workers.size()].get()](Chunk chunk, const std::stop_token&) {
           const Piece& piece = pieces[chunk.first];
           if (writing) std::copy(piece.bytes.begin(), piece.bytes.end(), slot);
           transfer(*piece.memory, piece.offset, {slot, piece.bytes.size()}, writing);
           if (!writing) std::copy_n(slot, piece.bytes.size(), piece.bytes.begin());
           return Delivery();
         }});
  }
  run_chunks(pieces.size(), workers);
  return stopwatch.seconds();
}

}  // namespace clproof

#include "pricing/column_kernel.hpp"

#include "base/integers.hpp"
#include "runtime/quirks.hpp"
#include "runtime/scratch.hpp"

#include <algorithm>
#include <utility>

namespace clproof {
namespace {

using Bytes = Buffer<std::byte>;

template <class Byte>
std::span<Byte> rows_of(std::span<Byte> column, std::size_t rows, Chunk chunk) {
  const std::size_t stride = column.size() / rows;
  return column.subspan(chunk.first * stride, chunk.count * stride);
}

}  // namespace

ColumnKernel::ColumnKernel(const Program& program, Pricer::Job job, const PricingTuning& tuning,
                           std::shared_ptr<std::mutex> device_turn)
    : queue_(program.context()),
      transfer_(queue_),
      kernel_(program, job == Pricer::Job::implied_vol ? "implied_vol" : "price"),
      tuning_(tuning),
      device_turn_(std::move(device_turn)) {}

const Bytes& ColumnKernel::scratch(std::size_t slot, std::size_t bytes) {
  if (scratch_.size() <= slot) scratch_.resize(slot + 1);
  return at_least(scratch_[slot], queue_.context(),
                  round_up(bytes, tuning_.width * sizeof(double)));
}

void ColumnKernel::bind(const Columns& columns, Chunk chunk, const PinnedTest& is_pinned) {
  const Context& context = queue_.context();
  const bool in_place = tuning_.in_place;
  rows_ = chunk.count;
  inputs_.clear();
  outputs_.clear();
  unsigned argument = 0;
  kernel_.set_argument(argument++, static_cast<cl_uint>(chunk.count));
  kernel_.set_argument(argument++, cl_int{columns.on_forward ? 1 : 0});
  for (const Columns::Input& input : columns.inputs) {
    const auto bytes = rows_of(input.bytes, columns.rows, chunk);
    if (in_place || bytes.empty()) {
      inputs_.push_back({Bytes::reading(context, bytes)});
    } else {
      inputs_.push_back({scratch(argument, bytes.size()),
                         {const_cast<std::byte*>(bytes.data()), bytes.size()},
                         is_pinned(bytes.data())});
    }
    kernel_.set_argument(argument++, inputs_.back().memory);
    kernel_.set_argument(argument++, input.scalar);
  }
  for (const auto& output : columns.outputs) {
    const auto bytes = rows_of(output, columns.rows, chunk);
    outputs_.push_back({in_place || bytes.empty() ? Bytes::writing(context, bytes)
                                                  : scratch(argument, bytes.size()),
                        bytes, is_pinned(bytes.data())});
    kernel_.set_argument(argument++, outputs_.back().memory);
  }
}

Event ColumnKernel::launch() {
  const std::size_t items = divide_up(rows_, tuning_.width);
  const std::size_t row = divide_up(items, divide_up(items, quirks::small_launch));
  const Range range = quirks::rows_range(kernel_, row, divide_up(items, row), tuning_.group_size);
  return queue_.launch(kernel_, range);
}

double ColumnKernel::download() {
  const double seconds = transfer_.read(outputs_);
  // Buffers that wrap the caller's arrays must not outlive the call.
  inputs_.clear();
  outputs_.clear();
  return seconds;
}

DeviceTime ColumnKernel::run(const Columns& columns, Chunk chunk, const PinnedTest& is_pinned) {
  bind(columns, chunk, is_pinned);
  DeviceTime time;
  if (tuning_.in_place) {
    // Waiting once, not twice, is much of a small call's time.
    const Event kernel = launch();
    const double both = download();
    time.kernel = kernel.seconds();
    time.transfer = std::max(both - time.kernel, 0.0);
    return time;
  }
  {
    const std::scoped_lock turn(*device_turn_);
    time.transfer = upload();
    time.kernel = launch().seconds();
  }
  time.transfer += download();
  return time;
}

}  // namespace clproof

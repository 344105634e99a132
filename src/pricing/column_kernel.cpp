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
      kernel_(program, job == Pricer::Job::implied_vol ? "implied_vol" : "price"),
      tuning_(tuning),
      device_turn_(std::move(device_turn)) {}

const Bytes& ColumnKernel::scratch(std::size_t slot, std::size_t bytes) {
  if (scratch_.size() <= slot) scratch_.resize(slot + 1);
  return at_least(scratch_[slot], queue_.context(), bytes);
}

DeviceTime ColumnKernel::run(const Columns& columns, Chunk chunk) {
  const Context& context = queue_.context();
  const bool in_place = context.device().info().shares_host_memory;
  DeviceTime time;
  std::vector<Bytes> buffers;
  unsigned argument = 0;
  kernel_.set_argument(argument++, static_cast<cl_uint>(chunk.count));
  kernel_.set_argument(argument++, cl_int{columns.on_forward ? 1 : 0});

  for (const Columns::Input& input : columns.inputs) {
    const auto bytes = rows_of(input.bytes, columns.rows, chunk);
    if (in_place || bytes.empty()) {
      buffers.push_back(Bytes::reading(context, bytes));
    } else {
      buffers.push_back(scratch(buffers.size(), bytes.size()));
      time.transfer += queue_.write(buffers.back(), bytes).seconds();
    }
    kernel_.set_argument(argument++, buffers.back());
    kernel_.set_argument(argument++, input.scalar);
  }
  for (const auto& output : columns.outputs) {
    const auto bytes = rows_of(output, columns.rows, chunk);
    buffers.push_back(in_place || bytes.empty() ? Bytes::writing(context, bytes)
                                                : scratch(buffers.size(), bytes.size()));
    kernel_.set_argument(argument++, buffers.back());
  }

  {
    const std::scoped_lock turn(*device_turn_);
    const std::size_t items = divide_up(chunk.count, tuning_.width);
    const std::size_t row = divide_up(items, divide_up(items, quirks::small_launch));
    const Range range = quirks::rows_range(kernel_, row, divide_up(items, row), tuning_.group_size);
    time.kernel = queue_.launch(kernel_, range).seconds();
  }

  for (std::size_t index = 0; index < columns.outputs.size(); ++index) {
    const auto bytes = rows_of(columns.outputs[index], columns.rows, chunk);
    if (bytes.empty()) continue;
    time.transfer += queue_.read(buffers[columns.inputs.size() + index], bytes).seconds();
  }
  return time;
}

}  // namespace clproof

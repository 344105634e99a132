#include "options/pricing/column_kernel.hpp"

#include <clproof/error.hpp>
#include "core/base/integers.hpp"
#include "core/runtime/quirks.hpp"
#include "core/runtime/scratch.hpp"
#include "options/pricing/jobs.hpp"
#include "options/pricing/option.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace clproof::options {
namespace {

// Gathers a call's arrays, and checks that they are equally long.
class ColumnsBuilder {
 public:
  ColumnsBuilder(const Options& options, const Column<double>& vol_or_quote,
                 std::span<Status> status)
      : american_(!all_european(options.style)) {
    columns_.on_forward = options.on_forward;
    input(options.type);
    for (const auto* column : {&options.spot, &options.strike, &options.time, &options.rate,
                               &options.dividend, &vol_or_quote}) {
      input(*column);
    }
    input(options.style);
    if (!american_) columns_.inputs.pop_back();
    output(status);
  }

  template <class T>
  void output(std::span<T> values) {
    if (!values.empty()) require_rows(values.size());
    wanted_ |= !values.empty();
    columns_.outputs.push_back(std::as_writable_bytes(values));
  }

  Columns columns(Job job) {
    columns_.job = american_ ? american_job(job) : job;
    if (columns_.rows > 0 && !wanted_) throw InputError("there is no array to put results in");
    return columns_;
  }

 private:
  template <class T>
  void input(const Column<T>& column) {
    if (!column.is_scalar()) require_rows(column.values().size());
    columns_.inputs.push_back(
        {std::as_bytes(column.values()), column.is_scalar() ? static_cast<double>(column[0]) : 0});
  }

  void require_rows(std::size_t rows) {
    if (sized_ && rows != columns_.rows) {
      throw InputError(
          fmt::format("arrays must be equally long, but have {} and {} rows", columns_.rows, rows));
    }
    columns_.rows = rows;
    sized_ = true;
  }

  Columns columns_;
  bool american_;
  bool sized_ = false;
  bool wanted_ = false;
};

using Bytes = Buffer<std::byte>;

template <class Byte>
std::span<Byte> rows_of(std::span<Byte> column, std::size_t rows, Chunk chunk) {
  const std::size_t stride = column.size() / rows;
  return column.subspan(chunk.first * stride, chunk.count * stride);
}

// Picks the columns that kernels use in place. OpenCL leaves the result undefined if buffers that
// wrap host memory overlap, as they would when one array is given as two columns.
class InPlaceColumns {
 public:
  explicit InPlaceColumns(bool allowed) : allowed_(allowed) {}

  bool take(std::span<const std::byte> column) {
    const auto overlaps = [&](std::span<const std::byte> other) {
      return std::less()(column.data(), other.data() + other.size()) &&
             std::less()(other.data(), column.data() + column.size());
    };
    if (column.empty()) return true;
    if (!allowed_ || std::any_of(taken_.begin(), taken_.end(), overlaps)) return false;
    taken_.push_back(column);
    return true;
  }

 private:
  bool allowed_;
  std::vector<std::span<const std::byte>> taken_;
};

}  // namespace

Columns columns_of(const Options& options, const Column<double>& vol, const Valuation& results) {
  ColumnsBuilder builder(options, vol, results.status);
  for (const std::span<double> prices : {results.price, results.call, results.put}) {
    builder.output(prices);
  }
  const auto wanted = [&](const Greek& greek) { return !(results.*greek.results).empty(); };
  if (std::none_of(greeks.begin(), greeks.end(), wanted)) return builder.columns(Job::price);
  for (const Greek& greek : greeks) builder.output(results.*greek.results);
  return builder.columns(Job::greeks);
}

Columns columns_of(const Options& options, const Column<double>& quote,
                   const ImpliedVols& results) {
  ColumnsBuilder builder(options, quote, results.status);
  builder.output(results.vol);
  return builder.columns(Job::implied_vol);
}

ColumnKernel::ColumnKernel(const Program& program, Pricer::Job job, const PricingTuning& tuning,
                           std::shared_ptr<std::mutex> upload_mutex)
    : queue_(program.context()),
      transfer_(queue_),
      kernel_(program, kind_of(job).solves() ? "implied_vol" : "price"),
      tuning_(tuning),
      upload_mutex_(std::move(upload_mutex)) {}

const Bytes& ColumnKernel::scratch(std::size_t slot, std::size_t bytes) {
  if (scratch_.size() <= slot) scratch_.resize(slot + 1);
  return at_least(scratch_[slot], queue_.context(),
                  round_up(bytes, tuning_.width * sizeof(double)));
}

void ColumnKernel::bind(const Columns& columns, Chunk chunk, const PinnedTest& is_pinned) {
  const Context& context = queue_.context();
  rows_ = chunk.count;
  unbind();
  kernel_.set_arguments(static_cast<cl_uint>(chunk.count), cl_int{columns.on_forward ? 1 : 0});
  constexpr unsigned first_input = 2;
  // Outputs first, so that an input that is also an output is copied before it is overwritten.
  InPlaceColumns in_place(tuning_.in_place);
  auto argument = static_cast<unsigned>(first_input + 2 * columns.inputs.size());
  for (const auto& output : columns.outputs) {
    const auto bytes = rows_of(output, columns.rows, chunk);
    outputs_.push_back(
        {in_place.take(output) ? Bytes::writing(context, bytes) : scratch(argument, bytes.size()),
         bytes, is_pinned(bytes.data())});
    kernel_.set_argument(argument++, outputs_.back().memory);
  }
  argument = first_input;
  for (const Columns::Input& input : columns.inputs) {
    const auto bytes = rows_of(input.bytes, columns.rows, chunk);
    if (in_place.take(input.bytes)) {
      inputs_.push_back({Bytes::reading(context, bytes)});
    } else {
      inputs_.push_back({scratch(argument, bytes.size()),
                         {const_cast<std::byte*>(bytes.data()), bytes.size()},
                         is_pinned(bytes.data())});
    }
    kernel_.set_argument(argument++, inputs_.back().memory);
    kernel_.set_argument(argument++, input.scalar);
  }
}

Event ColumnKernel::launch() {
  const std::size_t items = divide_up(rows_, tuning_.width);
  const std::size_t row = divide_up(items, divide_up(items, quirks::small_launch));
  const Range range = quirks::rows_range(kernel_, row, divide_up(items, row), tuning_.group_size);
  return queue_.launch(kernel_, range);
}

// Buffers that wrap the caller's arrays must not outlive the call.
void ColumnKernel::unbind() {
  inputs_.clear();
  outputs_.clear();
}

DeviceTime ColumnKernel::run(const Columns& columns, Chunk chunk, const PinnedTest& is_pinned) {
  try {
    bind(columns, chunk, is_pinned);
    const DeviceTime time = run_bound();
    unbind();
    return time;
  } catch (...) {
    clFinish(queue_.handle());
    unbind();
    throw;
  }
}

DeviceTime ColumnKernel::run_bound() {
  DeviceTime time;
  if (tuning_.in_place) {
    time.transfer = upload();
    const Stopwatch both;
    const Event kernel = launch();
    // Waiting once, not twice, is much of a small call's time. A large one waits for the kernel,
    // so that its time can be checked against the host's clock.
    constexpr std::size_t many_rows = 1U << 16U;
    if (rows_ >= many_rows) kernel.wait();
    download();
    time.kernel = kernel.seconds();
    time.transfer += std::max(both.seconds() - time.kernel, 0.0);
    return time;
  }
  {
    const std::scoped_lock turn(*upload_mutex_);
    time.transfer = upload();
  }
  time.kernel = launch().seconds();
  time.transfer += download();
  return time;
}

}  // namespace clproof::options

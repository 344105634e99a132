#include "mandelbrot/rendering/iterator.hpp"

#include <clproof/error.hpp>
#include "core/runtime/scratch.hpp"

#include <array>
#include <utility>

namespace clproof::mandelbrot {
namespace {

template <class Real>
class DirectIterator : public SampleIterator {
 public:
  DirectIterator(Queue queue, const Program& program, const MandelbrotTuning& tuning,
                 std::size_t saved_reals)
      : queue_(std::move(queue)),
        kernel_(program, "iterate"),
        tuning_(tuning),
        saved_reals_(saved_reals),
        list_size_(queue_.context(), 1) {}

  void begin(const SampleGrid& grid, const OrbitBuffers& /*orbit*/) override {
    grid_ = &grid;
    first_slice_ = tuning_.first_slice;
    // The terms are padded, so that the last work-item of a row can load a whole vector.
    stride_ = round_up(grid.columns, tuning_.width);
    std::vector<Real> padded(2 * stride_);
    const std::vector<Real>& columns = axis_terms().columns;
    std::copy_n(columns.begin(), grid.columns, padded.begin());
    std::copy_n(columns.begin() + grid.columns, grid.columns, padded.begin() + stride_);
    queue_.write(at_least(columns_, queue_.context(), padded.size()), padded);
  }

  LaunchTimes iterate(const SampleRows& rows, const std::stop_token& stop) override {
    upload_rows(rows);
    const std::size_t samples = std::size_t{grid_->columns} * rows.count;
    const std::size_t per_item = tuning_.width * tuning_.chains;
    // The capacity avoids powers of two, at which the list's arrays would contend for the same
    // lines of cache.
    const std::size_t capacity = round_up(samples, 1024) + 2 * per_item + 64;
    LaunchTimes times;
    std::size_t slice = first_slice_;
    std::uint32_t done = 0;
    cl_uint resumed = 0;
    do {
      if (stop.stop_requested()) throw Cancelled();
      const auto steps =
          static_cast<cl_int>(std::min<std::size_t>(slice, grid_->max_iterations - done));
      const bool last = done + steps == grid_->max_iterations;
      std::array<cl_uint, 1> parked{0};
      if (!last) {
        at_least(lists_[1].points, queue_.context(), saved_reals_ * capacity);
        at_least(lists_[1].samples, queue_.context(), capacity);
        queue_.write(list_size_, parked);
      }
      const double seconds = times.add(queue_.launch(
          kernel_, resumed == 0 ? start_range(rows) : resume_range(divide_up(resumed, per_item)),
          rows.counts, rows.details, grid_->columns, rows.count, grid_->max_iterations,
          grid_->extra_steps, columns_, static_cast<cl_uint>(stride_), rows_,
          static_cast<cl_uint>(capacity), done, steps, resumed, lists_[0].points, lists_[0].samples,
          lists_[1].points, lists_[1].samples, list_size_, rows.sharp_details, rows.exterior,
          grid_->pixel_axes));
      if (!last) queue_.read(list_size_, parked);
      const std::size_t entered = resumed == 0 ? samples : resumed;
      if (parked[0] > entered) throw Error("the device resumed more samples than it was given");
      // Packing pays only while samples are finishing. Bands are like their neighbours in that.
      const bool few_finished = parked[0] > entered - entered / 8;
      slice = next_slice(slice, seconds, few_finished ? 4 : 1, tuning_.batch);
      if (done == 0 && !last) {
        first_slice_ =
            few_finished ? std::min(slice, 4 * tuning_.first_slice) : tuning_.first_slice;
      }
      done += steps;
      resumed = parked[0];
      std::swap(lists_[0], lists_[1]);
    } while (resumed > 0);
    return times;
  }

 private:
  struct List {
    Buffer<Real> points;
    Buffer<cl_uint> samples;
  };

  const AxisTerms<Real>& axis_terms() const { return std::get<AxisTerms<Real>>(grid_->points); }

  void upload_rows(const SampleRows& rows) {
    const auto x = axis_terms().rows.begin() + rows.first;
    std::vector<Real> band(x, x + rows.count);
    band.insert(band.end(), x + grid_->rows, x + grid_->rows + rows.count);
    queue_.write(at_least(rows_, queue_.context(), band.size()), band);
  }

  Range start_range(const SampleRows& rows) const {
    return tiled_range(kernel_, tuning_, divide_up(grid_->columns, tuning_.width),
                       divide_up(rows.count, tuning_.chains));
  }

  Range resume_range(std::size_t items) const {
    Range range = tiled_range(kernel_, tuning_, 1, 1);
    range.global[0] *= divide_up(items, range.local[0] * range.local[1]);
    return range;
  }

  Queue queue_;
  Kernel kernel_;
  MandelbrotTuning tuning_;
  std::size_t saved_reals_;
  const SampleGrid* grid_ = nullptr;
  std::size_t first_slice_ = 0;
  std::size_t stride_ = 0;
  Buffer<Real> columns_;
  Buffer<Real> rows_;
  /// The list to resume from, and the list in which unfinished samples are parked.
  std::array<List, 2> lists_;
  Buffer<cl_uint> list_size_;
};

}  // namespace

std::unique_ptr<SampleIterator> make_direct_iterator(const Queue& queue, const Program& program,
                                                     const MandelbrotTuning& tuning,
                                                     const KernelVariant& variant) {
  const std::size_t saved = variant.saved_reals();
  if (variant.precision == Precision::float32) {
    return std::make_unique<DirectIterator<float>>(queue, program, tuning, saved);
  }
  return std::make_unique<DirectIterator<double>>(queue, program, tuning, saved);
}

}  // namespace clproof::mandelbrot

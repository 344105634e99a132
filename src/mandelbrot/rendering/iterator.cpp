#include "mandelbrot/rendering/iterator.hpp"

#include <clproof/error.hpp>
#include "core/base/integers.hpp"
#include "core/runtime/scratch.hpp"

namespace clproof::mandelbrot {
namespace {

// The steps for a band's next launch. Samples only ever finish, so a launch takes at most `growth`
// times as long as the one before.
std::size_t next_slice(std::size_t slice, double seconds, double growth, std::size_t unit) {
  constexpr double target_seconds = 0.05;
  const double steps = static_cast<double>(slice) * std::min(growth, target_seconds / seconds);
  return std::max<std::size_t>(static_cast<std::size_t>(std::min(steps, 0x1p30)) / unit, 1) * unit;
}

template <class Real>
class DirectIterator : public SampleIterator {
 public:
  using SampleIterator::SampleIterator;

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

  void iterate(const SampleRows& rows, const std::stop_token& stop, RenderReport& report) override {
    upload_rows(rows);
    const std::size_t samples = std::size_t{grid_->columns} * rows.count;
    // The capacity avoids powers of two, at which the list's arrays would contend for the same
    // lines of cache.
    const std::size_t capacity = round_up(samples, 1024) + 2 * tuning_.width * tuning_.chains + 64;
    Range range = tiled_range(kernel_, tuning_, stride_ / tuning_.width,
                              divide_up(rows.count, tuning_.chains));
    std::size_t slice = first_slice_;
    for (cl_uint done = 0, resumed = 0;;) {
      if (stop.stop_requested()) throw Cancelled();
      const auto steps =
          static_cast<cl_int>(std::min<std::size_t>(slice, grid_->max_iterations - done));
      const bool last = done + steps == grid_->max_iterations;
      if (!last) {
        at_least(parked_.points, queue_.context(), saved_reals_ * capacity);
        at_least(parked_.samples, queue_.context(), capacity);
        clear_unfinished();
      }
      const double seconds = add_launch(
          report, launch(range, rows, columns_, static_cast<cl_uint>(stride_), rows_,
                         static_cast<cl_uint>(capacity), done, steps, resumed, resuming_.points,
                         resuming_.samples, parked_.points, parked_.samples));
      if (last) return;
      const cl_uint parked = read_unfinished();
      const std::size_t entered = resumed == 0 ? samples : resumed;
      if (parked > entered) throw Error("the device resumed more samples than it was given");
      // Packing pays only while samples are finishing. Bands are like their neighbours in that.
      const bool few_finished = parked > entered - entered / 8;
      slice = next_slice(slice, seconds, few_finished ? 4 : 1, tuning_.batch);
      if (done == 0)
        first_slice_ =
            few_finished ? std::min(slice, 4 * tuning_.first_slice) : tuning_.first_slice;
      if (parked == 0) return;
      done += steps;
      resumed = parked;
      range = resume_range(kernel_, tuning_, resumed);
      std::swap(resuming_, parked_);
    }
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

  std::size_t first_slice_ = 0;
  std::size_t stride_ = 0;
  Buffer<Real> columns_;
  Buffer<Real> rows_;
  /// The samples that a launch resumes, and those that it leaves unfinished.
  List resuming_;
  List parked_;
};

template <class Real>
class DeepIterator : public SampleIterator {
 public:
  using SampleIterator::SampleIterator;

  void begin(const SampleGrid& grid, const OrbitBuffers& orbit) override {
    grid_ = &grid;
    orbit_ = &orbit;
  }

  void iterate(const SampleRows& rows, const std::stop_token& stop, RenderReport& report) override {
    const auto& points = std::get<Perturbation<Real>>(grid_->points);
    const std::size_t tile_width = deep_tile_width(tuning_);
    const std::size_t across = divide_up(grid_->columns, tile_width);
    const std::size_t down = divide_up(rows.count, tuning_.width / tile_width);
    at_least(saved_, queue_.context(), across * down * tuning_.width * saved_reals_);
    at_least(paused_, queue_.context(), across * down);
    std::size_t budget = tuning_.first_slice;
    for (cl_int resuming = 0;; resuming = 1) {
      if (stop.stop_requested()) throw Cancelled();
      clear_unfinished();
      const double seconds = add_launch(
          report, launch(tiled_range(kernel_, tuning_, across, down), rows, orbit_->orbit,
                         orbit_->bla_table, static_cast<cl_int>(points.orbit.size() - 1),
                         points.corner, points.across, points.down, points.exponent, rows.first,
                         saved_, paused_, resuming, static_cast<cl_int>(budget)));
      if (read_unfinished() == 0) return;
      budget = next_slice(budget, seconds, 4, bla_block);
    }
  }

 private:
  const OrbitBuffers* orbit_ = nullptr;
  Buffer<Real> saved_;
  Buffer<cl_uchar> paused_;
};

template <template <class> class Kind>
std::unique_ptr<SampleIterator> make_kind(bool fp64, const auto&... arguments) {
  if (fp64) return std::make_unique<Kind<double>>(arguments...);
  return std::make_unique<Kind<float>>(arguments...);
}

}  // namespace

double add_launch(RenderReport& report, const Event& launch) {
  const double seconds = launch.seconds();
  report.time.kernel += seconds;
  report.longest_launch = std::max(report.longest_launch, seconds);
  return seconds;
}

std::unique_ptr<SampleIterator> make_iterator(const Queue& queue, const Program& program,
                                              const KernelVariant& variant,
                                              const MandelbrotTuning& tuning) {
  const bool fp64 = uses_fp64(variant.precision);
  if (is_deep(variant.precision))
    return make_kind<DeepIterator>(fp64, queue, program, variant, tuning);
  return make_kind<DirectIterator>(fp64, queue, program, variant, tuning);
}

Range tiled_range(const Kernel& kernel, const MandelbrotTuning& tuning, std::size_t columns,
                  std::size_t rows) {
  const std::size_t items = tuning.tile_columns * tuning.tile_rows;
  const Extent local = kernel.exact_range({tuning.tile_columns, tuning.tile_rows}, items).local;
  return {{round_up(columns, local[0]), round_up(rows, local[1])}, local};
}

Range resume_range(const Kernel& kernel, const MandelbrotTuning& tuning, std::size_t samples) {
  Range range = tiled_range(kernel, tuning, 1, 1);
  range.global[0] *=
      divide_up(samples, tuning.width * tuning.chains * range.local[0] * range.local[1]);
  return range;
}

}  // namespace clproof::mandelbrot

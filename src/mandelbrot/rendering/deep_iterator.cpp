#include "mandelbrot/rendering/iterator.hpp"

#include <clproof/error.hpp>
#include "core/runtime/scratch.hpp"

#include <array>
#include <utility>

namespace clproof::mandelbrot {
namespace {

template <class Real>
class DeepIterator : public SampleIterator {
 public:
  DeepIterator(Queue queue, const Program& program, const MandelbrotTuning& tuning,
               std::size_t saved_reals)
      : queue_(std::move(queue)),
        kernel_(program, "iterate"),
        tuning_(tuning),
        saved_reals_(saved_reals),
        unfinished_(queue_.context(), 1) {}

  void begin(const SampleGrid& grid, const OrbitBuffers& orbit) override {
    grid_ = &grid;
    orbit_ = &orbit;
  }

  LaunchTimes iterate(const SampleRows& rows, const std::stop_token& stop) override {
    const auto& points = std::get<Perturbation<Real>>(grid_->points);
    const std::size_t tile_width = deep_tile_width(tuning_);
    const std::size_t across = divide_up(grid_->columns, tile_width);
    const std::size_t down = divide_up(rows.count, tuning_.width / tile_width);
    at_least(saved_, queue_.context(), across * down * tuning_.width * saved_reals_);
    at_least(paused_, queue_.context(), across * down);

    LaunchTimes times;
    std::size_t budget = tuning_.first_slice;
    for (cl_int resuming = 0;; resuming = 1) {
      if (stop.stop_requested()) throw Cancelled();
      std::array<cl_uint, 1> unfinished{0};
      queue_.write(unfinished_, unfinished);
      const double seconds = times.add(queue_.launch(
          kernel_, tiled_range(kernel_, tuning_, across, down), rows.counts, rows.details,
          grid_->columns, rows.count, grid_->max_iterations, grid_->extra_steps, orbit_->orbit,
          orbit_->bla_table, static_cast<cl_int>(points.orbit.size() - 1), points.corner,
          points.across, points.down, points.exponent, rows.first, saved_, paused_, resuming,
          static_cast<cl_int>(budget), unfinished_, rows.sharp_details, rows.exterior,
          grid_->pixel_axes));
      queue_.read(unfinished_, unfinished);
      if (unfinished[0] == 0) return times;
      budget = next_slice(budget, seconds, 4, bla_block);
    }
  }

 private:
  Queue queue_;
  Kernel kernel_;
  MandelbrotTuning tuning_;
  std::size_t saved_reals_;
  const SampleGrid* grid_ = nullptr;
  const OrbitBuffers* orbit_ = nullptr;
  Buffer<Real> saved_;
  Buffer<cl_uchar> paused_;
  Buffer<cl_uint> unfinished_;
};

}  // namespace

std::unique_ptr<SampleIterator> make_deep_iterator(const Queue& queue, const Program& program,
                                                   const MandelbrotTuning& tuning,
                                                   const KernelVariant& variant) {
  const std::size_t saved = variant.saved_reals();
  if (variant.precision == Precision::deep_float32) {
    return std::make_unique<DeepIterator<float>>(queue, program, tuning, saved);
  }
  return std::make_unique<DeepIterator<double>>(queue, program, tuning, saved);
}

}  // namespace clproof::mandelbrot

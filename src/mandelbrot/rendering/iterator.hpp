#pragma once

#include <clproof/queue.hpp>
#include "mandelbrot/rendering/kernel_source.hpp"
#include "mandelbrot/rendering/sample_grid.hpp"

#include <array>
#include <cstdint>
#include <memory>
#include <stop_token>
#include <utility>

namespace clproof::mandelbrot {

/// Rows of samples, and the device memory for their results (see samples.cl).
struct SampleRows {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  Buffer<cl_uint> counts;
  Buffer<cl_float> details;
  /// These two are empty unless they are wanted.
  Buffer<cl_float> sharp_details;
  Buffer<cl_float4> exterior;
};

/// Adds a launch to a report, once it has ended, and gives its seconds.
double add_launch(RenderReport& report, const Event& launch);

/// Finds counts on one queue, in launches short enough for a desktop GPU's watchdog.
class SampleIterator {
 public:
  SampleIterator(Queue queue, const Program& program, const KernelVariant& variant,
                 const MandelbrotTuning& tuning)
      : queue_(std::move(queue)),
        kernel_(program, "iterate"),
        tuning_(tuning),
        saved_reals_(variant.saved_reals()),
        unfinished_(queue_.context(), 1) {}
  virtual ~SampleIterator() = default;

  /// The grid and the orbit must outlive the calls of `iterate` that follow.
  virtual void begin(const SampleGrid& grid, const OrbitBuffers& orbit) = 0;
  /// Adds its launches to `report`. Throws Cancelled, between launches, if stopped.
  virtual void iterate(const SampleRows& rows, const std::stop_token& stop,
                       RenderReport& report) = 0;

 protected:
  /// Both kernels start and end with the same arguments, and `own` go between those.
  Event launch(const Range& range, const SampleRows& rows, const auto&... own) {
    return queue_.launch(kernel_, range, rows.counts, rows.details, grid_->columns, rows.count,
                         grid_->max_iterations, grid_->extra_steps, own..., unfinished_,
                         rows.sharp_details, rows.exterior, grid_->pixel_axes);
  }

  void clear_unfinished() { queue_.write(unfinished_, std::array<cl_uint, 1>{0}); }
  cl_uint read_unfinished() { return queue_.read(unfinished_).front(); }

  Queue queue_;
  Kernel kernel_;
  MandelbrotTuning tuning_;
  std::size_t saved_reals_;
  const SampleGrid* grid_ = nullptr;
  /// A launch counts here the samples or work-items that it leaves for the next.
  Buffer<cl_uint> unfinished_;
};

std::unique_ptr<SampleIterator> make_iterator(const Queue& queue, const Program& program,
                                              const KernelVariant& variant,
                                              const MandelbrotTuning& tuning);

/// Work-items for `columns` x `rows`, in the tuning's groups or the largest that are legal.
Range tiled_range(const Kernel& kernel, const MandelbrotTuning& tuning, std::size_t columns,
                  std::size_t rows);

/// Work-items, in the same groups, for a direct kernel that resumes this many samples.
Range resume_range(const Kernel& kernel, const MandelbrotTuning& tuning, std::size_t samples);

}  // namespace clproof::mandelbrot

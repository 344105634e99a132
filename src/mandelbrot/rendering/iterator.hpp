#pragma once

#include <clproof/queue.hpp>
#include "mandelbrot/rendering/kernel_source.hpp"
#include "mandelbrot/rendering/sample_grid.hpp"

#include <cstdint>
#include <memory>
#include <stop_token>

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
  virtual ~SampleIterator() = default;

  /// The grid and the orbit must outlive the calls of `iterate` that follow.
  virtual void begin(const SampleGrid& grid, const OrbitBuffers& orbit) = 0;
  /// Adds its launches to `report`. Throws Cancelled, between launches, if stopped.
  virtual void iterate(const SampleRows& rows, const std::stop_token& stop,
                       RenderReport& report) = 0;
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

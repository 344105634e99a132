#pragma once

#include <clproof/queue.hpp>
#include "core/base/integers.hpp"
#include "mandelbrot/rendering/kernel_source.hpp"
#include "mandelbrot/rendering/sample_grid.hpp"

#include <algorithm>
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

struct LaunchTimes {
  double total = 0;
  double longest = 0;

  double add(const Event& launch) {
    const double seconds = launch.seconds();
    total += seconds;
    longest = std::max(longest, seconds);
    return seconds;
  }
};

/// Finds counts on one queue, in launches short enough for a desktop GPU's watchdog.
class SampleIterator {
 public:
  virtual ~SampleIterator() = default;

  /// Both must outlive the calls of `iterate` that follow.
  virtual void begin(const SampleGrid& grid, const OrbitBuffers& orbit) = 0;
  /// Throws Cancelled, between launches, if stopped.
  virtual LaunchTimes iterate(const SampleRows& rows, const std::stop_token& stop) = 0;
};

std::unique_ptr<SampleIterator> make_direct_iterator(const Queue& queue, const Program& program,
                                                     const MandelbrotTuning& tuning,
                                                     const KernelVariant& variant);
std::unique_ptr<SampleIterator> make_deep_iterator(const Queue& queue, const Program& program,
                                                   const MandelbrotTuning& tuning,
                                                   const KernelVariant& variant);

/// The steps for a band's next launch. Samples only ever finish, so a launch takes at most
/// `growth` times as long as the one before.
inline std::size_t next_slice(std::size_t slice, double seconds, double growth, std::size_t unit) {
  constexpr double target_seconds = 0.05;
  constexpr double max_steps = 1U << 30U;
  const double steps = static_cast<double>(slice) * std::min(growth, target_seconds / seconds);
  return std::max<std::size_t>(static_cast<std::size_t>(std::min(steps, max_steps)) / unit, 1) *
         unit;
}

/// Work-items for `columns` x `rows`, in the tuning's groups or the largest that are legal.
inline Range tiled_range(const Kernel& kernel, const MandelbrotTuning& tuning, std::size_t columns,
                         std::size_t rows) {
  const Extent local = kernel
                           .exact_range({tuning.tile_columns, tuning.tile_rows},
                                        tuning.tile_columns * tuning.tile_rows)
                           .local;
  return {{round_up(columns, local[0]), round_up(rows, local[1])}, local};
}

}  // namespace clproof::mandelbrot

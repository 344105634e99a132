#pragma once

#include "harness/measure/tuning.hpp"
#include "mandelbrot/rendering/scene.hpp"

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>

namespace clproof::mandelbrot {

/// The samples that one work-item of the kernel `total` adds up.
inline constexpr std::size_t samples_per_total = 256;
/// A sample that has escaped reaches a large radius in fewer steps, unless rounding holds it at 2.
inline constexpr std::uint32_t max_steps_past_escape = 64;
/// The value that stands for a palette's extra steps when no colours are wanted.
inline constexpr std::uint32_t unsmoothed = 0xffff;

/// What picks one of the Mandelbrot programs.
struct KernelVariant {
  Precision precision = Precision::float32;
  bool fused = true;
  bool shortcuts = true;
  bool distances = false;

  static KernelVariant of(const ResolvedScene& scene, const RenderOutputs& outputs = {});

  /// The reals that a sample keeps between launches: at least those of direct.cl's lists, or of
  /// deep.cl's `lanes`.
  std::size_t saved_reals() const;

  // NOLINTNEXTLINE(modernize-use-nullptr, readability-implicit-bool-conversion): on generated code
  auto operator<=>(const KernelVariant&) const = default;
};

/// How a program is fitted to a device. None of it changes a float or double count.
struct MandelbrotTuning {
  /// Lanes in a vector.
  std::size_t width = 1;
  /// Independent vectors in a work-item, a row each.
  std::size_t chains = 1;
  /// Steps between tests for escape.
  std::size_t batch = 32;
  /// Checkpoints in a batch, from which an escape can be retraced.
  std::size_t marks = 1;
  /// A work-group's columns and rows of work-items.
  std::size_t tile_columns = 1;
  std::size_t tile_rows = 1;
  /// Steps in a band's first launch.
  std::size_t first_slice = 256;
};

std::vector<Knob<MandelbrotTuning>> mandelbrot_knobs();

/// The name under which a tuning is stored, such as "mandelbrot/double/brute-force".
std::string workload_name(const KernelVariant& variant);

/// The device's default, or what is stored in `directory`. Deep zoom always takes the default,
/// because its lanes share decisions, and another width could change an unstable count.
MandelbrotTuning mandelbrot_tuning(const DeviceInfo& device, const KernelVariant& variant,
                                   const std::filesystem::path& directory = {});

/// A deep work-item's lanes are a tile this wide.
std::size_t deep_tile_width(const MandelbrotTuning& tuning);

std::string mandelbrot_source(const KernelVariant& variant, const MandelbrotTuning& tuning);

}  // namespace clproof::mandelbrot

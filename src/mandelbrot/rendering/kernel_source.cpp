#include "mandelbrot/rendering/kernel_source.hpp"

#include "colour.cl.hpp"
#include "core/runtime/specialise.hpp"
#include "deep.cl.hpp"
#include "direct.cl.hpp"
#include "exterior.cl.hpp"
#include "float_exp.cl.hpp"
#include "mandelbrot/rendering/palettes.hpp"
#include "mandelbrot/rendering/sample_grid.hpp"
#include "samples.cl.hpp"
#include "scalar_batches.cl.hpp"
#include "step.cl.hpp"
#include "vector_batches.cl.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof::mandelbrot {

namespace {

// Without shortcuts most time goes to long runs in the interior; with them, to the boundary.
MandelbrotTuning default_tuning(const DeviceInfo& device, const KernelVariant& variant) {
  const bool deep = is_deep(variant.precision);
  const bool wide = uses_fp64(variant.precision);
  if (device.type != DeviceType::cpu) {
    if (deep) return {.tile_columns = 8, .tile_rows = 16, .first_slice = 512};
    if (variant.shortcuts || variant.distances)
      return {.batch = 64, .marks = 4, .tile_columns = 8, .tile_rows = 8};
    return {.chains = 4,
            .batch = 64,
            .marks = 1,
            .tile_columns = 16,
            .tile_rows = 8,
            .first_slice = 1024};
  }
  const std::size_t lanes = register_lanes(device, wide);
  const std::size_t width = paired_lanes(device, wide);
  if (deep) return {.width = width, .tile_columns = 2, .first_slice = 4096};
  // A step is two dependent multiply-adds, so it takes six registers of z to keep the pipes busy.
  MandelbrotTuning tuning{.width = width, .chains = 6 * lanes / width, .tile_columns = 8};
  if (variant.shortcuts || variant.distances) {
    tuning.width = lanes;
    // Fewer lanes wait for the slowest, and a derivative is itself a second chain.
    tuning.chains = variant.distances ? 2 : 4;
    tuning.marks = 4;
    tuning.first_slice = 512;  // Each launch costs a CPU three waits for the driver's threads.
  } else {
    tuning.batch = 64;
    tuning.first_slice = 1024;
  }
  return tuning;
}

}  // namespace

KernelVariant KernelVariant::of(const ResolvedScene& scene, const RenderOutputs& outputs) {
  return {.precision = scene.precision,
          .fused = scene.precision == Precision::deep || scene.fma,
          .shortcuts = !scene.brute_force,
          .distances = outputs.exterior || scene.shading != Shading::none};
}

std::size_t KernelVariant::saved_reals() const {
  if (is_deep(precision)) return distances ? 14 : 8;
  return distances ? 6 : 4;
}

std::vector<Knob<MandelbrotTuning>> mandelbrot_knobs() {
  return {{"width", &MandelbrotTuning::width, {1, 2, 4, 8, 16}},
          {"chains", &MandelbrotTuning::chains, {1, 2, 3, 4, 5, 6, 8}},
          {"batch", &MandelbrotTuning::batch, {8, 16, 32, 64}},
          {"marks", &MandelbrotTuning::marks, {1, 2, 4, 8}},
          {"tile_columns", &MandelbrotTuning::tile_columns, {1, 2, 4, 8, 16, 32}},
          {"tile_rows", &MandelbrotTuning::tile_rows, {1, 2, 4, 8, 16, 32}},
          {"first_slice", &MandelbrotTuning::first_slice, {64, 128, 256, 512, 1024}}};
}

std::string workload_name(const KernelVariant& variant) {
  return fmt::format("mandelbrot/{}{}{}", name_of(variant.precision),
                     variant.shortcuts ? "" : "/brute-force",
                     variant.distances ? "/distances" : "");
}

MandelbrotTuning mandelbrot_tuning(const DeviceInfo& device, const KernelVariant& variant,
                                   const std::filesystem::path& directory) {
  const MandelbrotTuning tuning = default_tuning(device, variant);
  if (is_deep(variant.precision)) return tuning;
  return with_stored(tuning, mandelbrot_knobs(), directory, device, workload_name(variant));
}

std::size_t deep_tile_width(const MandelbrotTuning& tuning) {
  return std::min<std::size_t>(tuning.width, 4);
}

std::string mandelbrot_source(const KernelVariant& variant, const MandelbrotTuning& tuning) {
  const bool deep = is_deep(variant.precision);
  const std::string_view batches = tuning.width == 1 ? scalar_batches_cl : vector_batches_cl;
  return specialise(
      uses_fp64(variant.precision),
      {{"FUSED", variant.fused},
       {"SHORTCUTS", variant.shortcuts},
       {"DISTANCES", variant.distances},
       {"WIDTH", tuning.width},
       {"CHAINS", tuning.chains},
       {"BATCH", tuning.batch},
       {"MARKS", tuning.marks},
       {"UNROLL", tuning.width == 1 ? tuning.batch : 8},
       {"TILE", deep_tile_width(tuning)},
       {"SAVED_REALS", variant.saved_reals()},
       {"BLOCK", bla_block},
       {"LOWEST_EXPONENT", ComplexFloatExp::lowest_exponent},
       {"SMOOTH_NORM", smooth_norm},
       {"MAX_STEPS_PAST_ESCAPE", max_steps_past_escape},
       {"SLOPE_ONSET", slope_onset},
       {"FILAMENT", filament_light},
       {"SHADOW", shadow_depth},
       {"HIGHLIGHT", highlight_strength},
       {"UNSMOOTHED", unsmoothed},
       {"PALETTE_SIZE", palette_size},
       {"SAMPLES_PER_TOTAL", samples_per_total}},
      {samples_cl, variant.distances ? exterior_cl : "", deep ? float_exp_cl : step_cl,
       deep ? "" : batches, deep ? deep_cl : direct_cl, colour_cl});
}

}  // namespace clproof::mandelbrot

#include "mandelbrot/kernel_source.hpp"

#include "colour.cl.hpp"
#include "deep.cl.hpp"
#include "direct.cl.hpp"
#include "mandelbrot/palettes.hpp"
#include "mandelbrot/skips.hpp"
#include "runtime/specialise.hpp"
#include "samples.cl.hpp"
#include "wide.cl.hpp"

#include <algorithm>

namespace clproof {

namespace {

MandelbrotTuning default_tuning(const DeviceInfo& device, Precision precision) {
  if (device.type != DeviceType::cpu) {
    return {.batch = 32, .tile_columns = 8, .tile_rows = 16, .first_slice = 512};
  }
  const std::size_t lanes = register_lanes(device, precision != Precision::float32);
  if (precision == Precision::deep) {
    return {.width = std::min<std::size_t>(2 * lanes, 16), .tile_columns = 2, .first_slice = 4096};
  }
  // A step is two dependent multiply-adds, so it takes six registers of z to keep the pipes busy.
  const std::size_t width = std::min<std::size_t>(2 * lanes, 16);
  return {.width = width,
          .chains = 6 * lanes / width,
          .batch = 32,
          .tile_columns = 8,
          .first_slice = 256};
}

}  // namespace

std::vector<Knob<MandelbrotTuning>> mandelbrot_knobs() {
  return {{"width", &MandelbrotTuning::width, {1, 2, 4, 8, 16}},
          {"chains", &MandelbrotTuning::chains, {1, 2, 3, 4, 5, 6, 8}},
          {"batch", &MandelbrotTuning::batch, {8, 16, 32, 64}},
          {"tile_columns", &MandelbrotTuning::tile_columns, {1, 2, 4, 8, 16, 32}},
          {"tile_rows", &MandelbrotTuning::tile_rows, {1, 2, 4, 8, 16, 32}},
          {"first_slice", &MandelbrotTuning::first_slice, {64, 128, 256, 512, 1024}}};
}

std::string workload_name(Precision precision) {
  return precision == Precision::float32 ? "mandelbrot/float" : "mandelbrot/double";
}

MandelbrotTuning mandelbrot_tuning(const DeviceInfo& device, Precision precision,
                                   const std::filesystem::path& directory) {
  const MandelbrotTuning tuning = default_tuning(device, precision);
  if (precision == Precision::deep) return tuning;
  return with_stored(tuning, mandelbrot_knobs(), directory, device, workload_name(precision));
}

std::size_t deep_tile_width(const MandelbrotTuning& tuning) {
  return std::min<std::size_t>(tuning.width, 4);
}

std::string mandelbrot_source(const Arithmetic& arithmetic, const MandelbrotTuning& tuning) {
  const bool deep = arithmetic.precision == Precision::deep;
  return specialise(arithmetic.precision != Precision::float32,
                    {{"FUSED", arithmetic.fused},
                     {"SHORTCUTS", arithmetic.shortcuts},
                     {"WIDTH", tuning.width},
                     {"CHAINS", tuning.chains},
                     {"BATCH", tuning.batch},
                     {"UNROLL", tuning.chains == 1 ? tuning.batch : 4},
                     {"TILE", deep_tile_width(tuning)},
                     {"BLOCK", skip_block},
                     {"LOWEST_EXPONENT", Wide::lowest_exponent},
                     {"SMOOTH_NORM", smooth_norm},
                     {"PALETTE_SIZE", palette_size},
                     {"TOTAL_RUN", total_run}},
                    {samples_cl, deep ? wide_cl : "", deep ? deep_cl : direct_cl, colour_cl});
}

}  // namespace clproof

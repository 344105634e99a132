#include "mandelbrot/rendering/engine.hpp"

#include <clproof/error.hpp>
#include "core/runtime/features.hpp"
#include "mandelbrot/rendering/limits.hpp"
#include "mandelbrot/rendering/palettes.hpp"
#include "mandelbrot/rendering/self_test.hpp"

#include <algorithm>
#include <deque>
#include <numeric>

namespace clproof::mandelbrot {
namespace {

constexpr std::size_t max_spare_bands = 3;

MandelbrotTuning without_vectors(MandelbrotTuning tuning) {
  tuning.width = tuning.chains = 1;
  return tuning;
}

// A worker with the limits of a band, in rows of pixels. Bands start on whole tiles, so that a deep
// picture does not depend on them. A device that may be slow starts with one row of tiles.
Worker sized_worker(const DeviceShare& share, const ResolvedScene& scene, bool distances) {
  const DeviceInfo& device = share.info;
  const std::uint64_t bytes_per_sample = distances ? 160 : 96;
  const bool cpu = device.type == DeviceType::cpu;
  const std::uint64_t max_samples =
      std::min({std::uint64_t{1} << (cpu ? 20U : 24U), device.max_buffer_bytes / bytes_per_sample,
                device.global_memory_bytes / 4 / bytes_per_sample});
  const std::uint64_t min_samples =
      std::min(max_samples, cpu ? device.compute_units << 15U : device.compute_units << 17U);
  const std::uint64_t row_samples =
      std::uint64_t{scene.view.width} * scene.antialias * scene.antialias;
  const std::uint64_t tile_rows = 4 / std::gcd(4U, scene.antialias);
  const std::uint64_t min_rows =
      share.other_model
          ? tile_rows
          : std::max<std::uint64_t>(min_samples / row_samples / tile_rows, 1) * tile_rows;
  return {min_rows, std::max(min_rows, max_samples / row_samples)};
}

void append(Band& whole, const Band& band) {
  whole.rows += band.rows;
  whole.counts.insert(whole.counts.end(), band.counts.begin(), band.counts.end());
  whole.rgb.insert(whole.rgb.end(), band.rgb.begin(), band.rgb.end());
  whole.exterior.insert(whole.exterior.end(), band.exterior.begin(), band.exterior.end());
  // The details are two halves, one for each kind of palette, and each half grows at its own end.
  const auto middle = band.details.begin() + std::ssize(band.details) / 2;
  whole.details.insert(whole.details.begin() + std::ssize(whole.details) / 2, band.details.begin(),
                       middle);
  whole.details.insert(whole.details.end(), middle, band.details.end());
}

}  // namespace

RenderEngine::RenderEngine(const std::vector<Device>& devices, const BuildOptions& options)
    : devices_(devices),
      pool_({workload_name, mandelbrot_tuning, without_vectors, mandelbrot_source, test_mandelbrot},
            devices, options),
      orbits_(std::make_unique<OrbitSource>(options.cache_directory)) {
  if (devices.empty()) throw InputError("rendering needs at least one device");
}

ResolvedScene RenderEngine::resolve(const Scene& request, const Control& control) {
  validate(request);
  const bool fp64 = all_have_fp64(devices_);
  ResolvedScene scene = with_defaults(request, fp64);
  // Without fp64 more views are deep, and those have a lower limit on iterations.
  if (!fp64) validate(scene.as_scene());
  scene.fma = request.fma.value_or(std::ranges::all_of(
      devices_, [](const Device& device) { return device.info().hardware_fma; }));
  if (!request.max_iterations) {
    scene.max_iterations = choose_max_iterations([&](std::uint32_t max_iterations) {
      scene.max_iterations = max_iterations;
      return preview(scene, control);
    });
  }
  if (!request.colour_scale)
    scene.colour_scale = choose_colour_scale(scene, preview(scene, control));
  return scene;
}

bool RenderEngine::needs_more_iterations(const ResolvedScene& scene, const Control& control) {
  return mandelbrot::needs_more_iterations(preview(scene, control), scene.max_iterations);
}

const Preview& RenderEngine::preview(const ResolvedScene& scene, const Control& control) {
  const ResolvedScene small = preview_scene(scene);
  if (last_preview_ && last_preview_->first == small) return last_preview_->second;
  // The orbit is made at the full picture's precision, so that it serves that picture too.
  prepare_orbit(scene, control);
  // The counts are the same with distance estimates, so no second program is built for this.
  const bool exterior = scene.shading != Shading::none ||
                        (!pool_.is_built(KernelVariant::of(small)) &&
                         pool_.is_built(KernelVariant::of(small, {.exterior = true})));
  Band whole;
  const RenderReport report =
      render(small, [&](const Band& band) { append(whole, band); },
             {.rgb = false, .totals = true, .exterior = exterior}, {control.stop});
  return last_preview_.emplace(small, Preview{std::move(whole.counts), report.undecided}).second;
}

RenderEngine::Pool::DeviceProgram& RenderEngine::build(const KernelVariant& variant) {
  if (uses_fp64(variant.precision)) {
    for (const Device& device : devices_)
      require_fp64(device.info(), "choose another device, or the precision deep-float");
  }
  return pool_.build(variant).front();
}

const ReferenceOrbit* RenderEngine::prepare_orbit(const ResolvedScene& scene,
                                                  const Control& control) {
  std::uint64_t max_bytes = UINT64_MAX;
  for (const Device& device : devices_)
    max_bytes = std::min(max_bytes, device.info().max_buffer_bytes);
  return orbits_->orbit_for(scene, control, max_bytes);
}

Band RenderEngine::take_spare_band() {
  const std::scoped_lock lock(spare_bands_mutex_);
  if (spare_bands_.empty()) return {};
  Band band = std::move(spare_bands_.back());
  spare_bands_.pop_back();
  return band;
}

Program RenderEngine::prepare(const ResolvedScene& scene, const Control& control) {
  Program program = build(KernelVariant::of(scene)).program;
  prepare_orbit(scene, control);
  return program;
}

RenderReport RenderEngine::render(const ResolvedScene& scene, const BandSink& deliver,
                                  const RenderOutputs& outputs, const Control& control) {
  validate(scene.as_scene());
  const std::uint32_t height = scene.view.height;
  if (outputs.first_row > height || outputs.rows > height - outputs.first_row) {
    throw InputError("the rows that were asked for are not all in the picture");
  }
  const KernelVariant variant = KernelVariant::of(scene, outputs);
  build(variant);
  SampleGrid grid = sample_grid(scene, prepare_orbit(scene, {control.stop}), control.stop);
  if (!outputs.rgb) grid.extra_steps = unsmoothed;
  if (outputs.recolourable) grid.extra_steps = smooth_steps;
  std::deque<OrbitBuffers> tables;
  for (const Context& context : pool_.contexts())
    tables.emplace_back(context, grid, tables.empty());

  RenderReport total;
  const auto worker_for = [&](BandWorker& band_worker, const DeviceShare& share) {
    band_worker.begin(scene, grid, tables[share.index], outputs);
    Worker worker = sized_worker(share, scene, variant.distances);
    worker.compute = [&, share](Chunk rows, const std::stop_token& stop) -> Delivery {
      Band band = take_spare_band();
      band.first_row = outputs.first_row + static_cast<std::uint32_t>(rows.first);
      band.rows = static_cast<std::uint32_t>(rows.count);
      const RenderReport report = band_worker.render(band, stop);
      return [&, share, report, band = std::move(band)]() mutable {
        share.time += report.time;
        total.longest_launch = std::max(total.longest_launch, report.longest_launch);
        total.iterations += report.iterations;
        total.undecided += report.undecided;
        deliver(band);
        const std::scoped_lock lock(spare_bands_mutex_);
        if (spare_bands_.size() < max_spare_bands) spare_bands_.push_back(std::move(band));
      };
    };
    return worker;
  };
  total.time =
      pool_.run(variant, outputs.rows.value_or(height - outputs.first_row), control, worker_for);
  return total;
}

Band RenderEngine::render(const ResolvedScene& scene, const RenderOutputs& outputs,
                          const Control& control) {
  Band whole{outputs.first_row};
  render(
      scene, [&](const Band& band) { append(whole, band); }, outputs, control);
  return whole;
}

std::vector<std::uint8_t> RenderEngine::recolour(const ResolvedScene& scene, const Band& band) {
  const std::size_t samples =
      std::size_t{scene.view.width} * band.rows * scene.antialias * scene.antialias;
  const KernelVariant variant = KernelVariant::of(scene, {.exterior = !band.exterior.empty()});
  if (band.counts.size() != samples || band.details.size() != 2 * samples ||
      band.exterior.size() != (variant.distances ? samples : 0)) {
    throw InputError("the band is not a recolourable one of this scene, or lacks its exterior");
  }
  if (samples == 0) return {};
  return build(variant).runners.front().recolour(scene, band);
}

}  // namespace clproof::mandelbrot

#include "mandelbrot/rendering/engine.hpp"

#include "core/base/lists.hpp"
#include "core/runtime/features.hpp"
#include "mandelbrot/rendering/palettes.hpp"
#include "mandelbrot/rendering/verify.hpp"

#include <deque>
#include <numeric>

namespace clproof::mandelbrot {
namespace {

constexpr std::size_t max_spare_bands = 3;
constexpr double preview_side = 96;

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

void append_band(Band& whole, const Band& band) {
  whole.rows += band.rows;
  append(whole.counts, band.counts);
  append(whole.rgb, band.rgb);
  append(whole.exterior, band.exterior);
  // The details are two halves, one for each kind of palette, and each half grows at its own end.
  const auto middle = band.details.begin() + std::ssize(band.details) / 2;
  whole.details.insert(whole.details.begin() + std::ssize(whole.details) / 2, band.details.begin(),
                       middle);
  whole.details.insert(whole.details.end(), middle, band.details.end());
}

// The first scene has interior and boundary, has an odd size, and needs more than one launch. The
// second is antialiased, which colours it by another path; when deep, it is also past the range of
// doubles.
std::array<ResolvedScene, 2> test_scenes(bool deep) {
  View valley{"-0.76", "0.12", "0.11", 37, 19};
  View tiny{"-0.76", "0.12", "0.11", 5, 3};
  if (deep) {
    valley = {"-0.76", "0.12", "0.11", 9, 5};
    tiny = {"0", "1", "1e-320", 3, 2};
  }
  return {ResolvedScene{.view = valley, .max_iterations = deep ? 5000U : 1100U},
          ResolvedScene{.view = tiny, .antialias = 2}};
}

// Draws a few tiny pictures with a program, and checks them against the references.
Verdict test_mandelbrot(const Program& program, const KernelVariant& variant,
                        const MandelbrotTuning& tuning) {
  BandWorker worker(program, variant, tuning, std::make_shared<std::mutex>());
  Verdict verdict;
  for (ResolvedScene& scene : test_scenes(is_deep(variant.precision))) {
    scene.precision = variant.precision;
    scene.fma = variant.fused;
    scene.shading = variant.distances ? Shading::both : Shading::none;
    OrbitSource orbits({});
    const SampleGrid grid = sample_grid(scene, orbits.orbit_for(scene));
    const OrbitBuffers buffers(program.context(), grid, false);
    worker.begin(scene, grid, buffers, {.exterior = variant.distances});
    Band band{.rows = scene.view.height};
    worker.render(band, {});
    verdict += verify_picture(scene, {program.context().device()}, band);
  }
  return verdict;
}

// Whether a higher iteration limit would change at most one sample in `one_in`. Those that escaped
// late tell how many are still to come, but only if more than a few have escaped early.
bool is_enough(const Preview& preview, std::uint32_t late_from, std::size_t one_in) {
  const std::size_t few = preview.counts.size() / one_in;
  if (preview.undecided <= few) return true;
  std::size_t early = 0;
  std::size_t late = 0;
  for (const std::uint32_t count : preview.counts) {
    if (count < preview.scene.max_iterations) ++(count < late_from ? early : late);
  }
  return early > few && late <= few;
}

// The small scene to render for a preview. It is the same whatever the colours.
ResolvedScene preview_scene(const ResolvedScene& scene) {
  View view = scene.view;
  const double scale = std::min(1.0, preview_side / std::max(view.width, view.height));
  for (std::uint32_t* side : {&view.width, &view.height}) {
    *side = static_cast<std::uint32_t>(std::ceil(*side * scale));
  }
  return {view, scene.max_iterations, scene.precision, scene.fma, scene.brute_force};
}

// A colour scale that spreads the scene's palette over the counts of its preview.
ColourScale choose_colour_scale(const ResolvedScene& scene, const Preview& preview) {
  std::vector<std::uint32_t> counts = preview.counts;
  std::erase(counts, scene.max_iterations);
  if (counts.empty()) return {};
  std::sort(counts.begin(), counts.end());
  const double start = counts[counts.size() / 100];
  // The first cycle spans most of the picture; later ones slow down as the detail crowds.
  const double period = std::max(counts[counts.size() * 4 / 5] - start, 24.0);
  return {true, start, period, scene.colours.empty() ? 1 : palette_of(scene).comfortable_cycles()};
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
    // It takes the lowest of a series of limits past which hardly a pixel would change.
    while (scene.max_iterations < max_auto_iterations &&
           !is_enough(preview(scene, control), scene.max_iterations / 4, 500))
      scene.max_iterations *= 4;
  }
  if (!request.colour_scale)
    scene.colour_scale = choose_colour_scale(scene, preview(scene, control));
  return scene;
}

bool RenderEngine::needs_more_iterations(const ResolvedScene& scene, const Control& control) {
  return !is_enough(preview(scene, control), scene.max_iterations / 2, 25);
}

const Preview& RenderEngine::preview(const ResolvedScene& scene, const Control& control) {
  const ResolvedScene small = preview_scene(scene);
  if (last_preview_ && last_preview_->scene == small) return *last_preview_;
  // The orbit is made at the full picture's precision, so that it serves that picture too.
  prepare_orbit(scene, control);
  // The counts are the same with distance estimates, so no second program is built for this.
  const bool exterior = scene.shading != Shading::none ||
                        (!pool_.is_built(KernelVariant::of(small)) &&
                         pool_.is_built(KernelVariant::of(small, {.exterior = true})));
  Band whole;
  const RenderReport report =
      render(small, [&](const Band& band) { append_band(whole, band); },
             {.rgb = false, .totals = true, .exterior = exterior}, {control.stop});
  return last_preview_.emplace(Preview{small, std::move(whole.counts), report.undecided});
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
      scene, [&](const Band& band) { append_band(whole, band); }, outputs, control);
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

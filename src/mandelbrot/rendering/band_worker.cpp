#include "mandelbrot/rendering/band_worker.hpp"

#include "core/base/integers.hpp"
#include "core/runtime/quirks.hpp"
#include "core/runtime/scratch.hpp"
#include "mandelbrot/rendering/palettes.hpp"

namespace clproof::mandelbrot {
namespace {

// Whether the palette takes no steps past the escape, and so needs the "sharp" details.
bool is_sharp(const ResolvedScene& scene) { return palette_of(scene).extra_steps == 0; }

template <class Vector = cl_float4, class Exteriors>
std::span<Vector> as_vectors(Exteriors& exterior) {
  static_assert(sizeof(Exterior) == sizeof(cl_float4));
  return {reinterpret_cast<Vector*>(exterior.data()), exterior.size()};
}

}  // namespace

BandWorker::BandWorker(const Program& program, const KernelVariant& variant,
                       const MandelbrotTuning& tuning, std::shared_ptr<std::mutex> compute_mutex)
    : queue_(program.context()),
      transfer_(queue_),
      compute_mutex_(std::move(compute_mutex)),
      iterator_(make_iterator(queue_, program, variant, tuning)),
      distances_(variant.distances),
      colour_kernel_(program, "colour"),
      total_kernel_(program, "total") {}

void BandWorker::begin(const ResolvedScene& scene, const SampleGrid& grid,
                       const OrbitBuffers& orbit, const RenderOutputs& outputs) {
  scene_ = &scene;
  grid_ = &grid;
  outputs_ = outputs;
  iterator_->begin(grid, orbit);
}

// `rows.details` must be those that the scene's palette takes.
Event BandWorker::colour(const ResolvedScene& scene, const SampleRows& rows,
                         const Buffer<cl_uchar>& rgb) {
  if (palette_.size() == 0 || uploaded_ != std::pair(scene.palette, scene.colours)) {
    const PaletteTables tables(palette_of(scene));
    palette_ = Buffer<cl_uint>(queue_.context(), tables.packed);
    light_ = Buffer<cl_float>(queue_.context(), tables.light);
    encoding_ = Buffer<cl_uchar>(queue_.context(), tables.encoding);
    uploaded_ = {scene.palette, scene.colours};
  }
  const ColourArguments look(scene);
  const Range range =
      quirks::rows_range(colour_kernel_, scene.view.width, rows.count / scene.antialias, 128);
  return queue_.launch(colour_kernel_, range, rgb, rows.counts, rows.details, scene.view.width,
                       scene.antialias, scene.max_iterations, look.logarithmic, look.start,
                       look.period, palette_, light_, encoding_, look.fine_scale, rows.exterior,
                       look.shading);
}

void BandWorker::add_totals(const SampleRows& rows, std::size_t samples, RenderReport& report) {
  std::vector<cl_float> totals(2 * divide_up(samples, samples_per_total));
  queue_
      .launch(total_kernel_, total_kernel_.padded_range({totals.size() / 2}, 64),
              at_least(totals_, queue_.context(), totals.size()), rows.counts, rows.details,
              static_cast<cl_uint>(samples), grid_->max_iterations)
      .wait();
  queue_.read(totals_, totals);
  for (std::size_t run = 0; run < totals.size(); run += 2) {
    report.iterations += totals[run];
    report.undecided += std::llround(totals[run + 1]);
  }
}

// A device that shares the host's memory writes straight into the band.
template <class T>
Buffer<T> BandWorker::memory_for(std::span<T> wanted, Buffer<T>& scratch, std::size_t size) {
  const Context& context = queue_.context();
  if (wanted.empty() || !context.device().info().shares_host_memory)
    return at_least(scratch, context, size);
  return Buffer<T>::writing(context, wanted);
}

RenderReport BandWorker::render(Band& band, const std::stop_token& stop) {
  const std::size_t samples = std::size_t{grid_->columns} * band.rows * scene_->antialias;
  const std::size_t pixels = std::size_t{scene_->view.width} * band.rows;
  const bool keep = outputs_.recolourable;
  band.counts.resize(outputs_.counts || keep ? samples : 0);
  band.rgb.resize(outputs_.rgb ? 3 * pixels : 0);
  band.exterior.resize(outputs_.exterior || (keep && distances_) ? samples : 0);
  band.details.resize(keep ? 2 * samples : 0);
  try {
    return fill(band, stop);
  } catch (...) {
    // A launch may still be writing into the band, which is about to be freed.
    clFinish(queue_.handle());
    throw;
  }
}

RenderReport BandWorker::fill(Band& band, const std::stop_token& stop) {
  SampleRows rows{band.first_row * scene_->antialias, band.rows * scene_->antialias};
  const std::size_t samples = std::size_t{grid_->columns} * rows.count;
  const Buffer<cl_uchar> rgb = memory_for(std::span(band.rgb), rgb_, band.rgb.size());
  rows.counts = memory_for(std::span(band.counts), counts_, samples);
  if (distances_) rows.exterior = memory_for(as_vectors(band.exterior), exterior_, samples);
  rows.details = at_least(details_, queue_.context(), samples);
  if (outputs_.recolourable)
    rows.sharp_details = at_least(sharp_details_, queue_.context(), samples);

  RenderReport report;
  {
    const std::scoped_lock turn(*compute_mutex_);
    iterator_->iterate(rows, stop, report);
    SampleRows coloured = rows;
    if (outputs_.recolourable && is_sharp(*scene_)) coloured.details = rows.sharp_details;
    if (outputs_.rgb) add_launch(report, colour(*scene_, coloured, rgb));
    if (outputs_.totals) add_totals(rows, samples, report);
  }
  const std::span details(band.details);
  const std::array<TransferRegion, 5> results{
      {{rows.counts, std::as_writable_bytes(std::span(band.counts))},
       {rgb, std::as_writable_bytes(std::span(band.rgb))},
       {rows.exterior, std::as_writable_bytes(std::span(band.exterior))},
       {rows.details, std::as_writable_bytes(details.first(details.size() / 2))},
       {rows.sharp_details, std::as_writable_bytes(details.last(details.size() / 2))}}};
  report.time.transfer = transfer_.read(results);
  return report;
}

std::vector<std::uint8_t> BandWorker::recolour(const ResolvedScene& scene, const Band& band) {
  const Context& context = queue_.context();
  const std::size_t samples = band.counts.size();
  const SampleRows rows{
      .count = band.rows * scene.antialias,
      .counts = {context, band.counts},
      .details = {context, std::span(band.details).subspan(is_sharp(scene) ? samples : 0, samples)},
      .exterior = {context, as_vectors<const cl_float4>(band.exterior)}};
  std::vector<std::uint8_t> rgb(std::size_t{3} * scene.view.width * band.rows);
  colour(scene, rows, at_least(rgb_, context, rgb.size())).wait();
  queue_.read(rgb_, rgb);
  return rgb;
}

}  // namespace clproof::mandelbrot

#include "mandelbrot/rendering/band_worker.hpp"

#include "core/base/integers.hpp"
#include "core/runtime/scratch.hpp"
#include "mandelbrot/rendering/palettes.hpp"

#include <array>
#include <cmath>
#include <utility>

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
      colourer_(queue_, program),
      total_kernel_(program, "total") {}

void BandWorker::begin(const ResolvedScene& scene, const SampleGrid& grid,
                       const OrbitBuffers& orbit, const RenderOutputs& outputs) {
  scene_ = &scene;
  grid_ = &grid;
  outputs_ = outputs;
  iterator_->begin(grid, orbit);
}

void BandWorker::add_totals(std::size_t samples, RenderReport& report) {
  std::vector<cl_float> totals(2 * divide_up(samples, samples_per_total));
  queue_
      .launch(total_kernel_, total_kernel_.padded_range({totals.size() / 2}, 64),
              at_least(totals_, queue_.context(), totals.size()), rows_.counts, rows_.details,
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

// A buffer that wraps the band must be gone, and its launches ended, before the band is.
void BandWorker::release_band() {
  rows_.counts = {};
  rows_.exterior = {};
}

RenderReport BandWorker::render(Band& band, const std::stop_token& stop) {
  rows_.first = band.first_row * scene_->antialias;
  rows_.count = band.rows * scene_->antialias;
  const std::size_t samples = std::size_t{grid_->columns} * rows_.count;
  const std::size_t pixels = std::size_t{scene_->view.width} * band.rows;
  const bool keep = outputs_.recolourable;
  band.counts.resize(outputs_.counts || keep ? samples : 0);
  band.rgb.resize(outputs_.rgb ? 3 * pixels : 0);
  band.exterior.resize(outputs_.exterior || (keep && distances_) ? samples : 0);
  band.details.resize(keep ? 2 * samples : 0);
  try {
    const RenderReport report = fill(band, stop);
    release_band();
    return report;
  } catch (...) {
    clFinish(queue_.handle());
    release_band();
    throw;
  }
}

RenderReport BandWorker::fill(Band& band, const std::stop_token& stop) {
  const std::size_t samples = std::size_t{grid_->columns} * rows_.count;
  const Buffer<cl_uchar> rgb = memory_for(std::span(band.rgb), rgb_, band.rgb.size());
  rows_.counts = memory_for(std::span(band.counts), counts_, samples);
  if (distances_) rows_.exterior = memory_for(as_vectors(band.exterior), exterior_, samples);
  at_least(rows_.details, queue_.context(), samples);
  if (outputs_.recolourable) {
    at_least(rows_.sharp_details, queue_.context(), samples);
  } else {
    rows_.sharp_details = {};
  }

  RenderReport report;
  {
    const std::scoped_lock turn(*compute_mutex_);
    iterator_->iterate(rows_, stop, report);
    SampleRows coloured = rows_;
    if (outputs_.recolourable && is_sharp(*scene_)) coloured.details = rows_.sharp_details;
    if (outputs_.rgb) add_launch(report, colourer_.colour(*scene_, coloured, rgb));
    if (outputs_.totals) add_totals(samples, report);
  }
  const std::span details(band.details);
  const std::array<TransferRegion, 5> results{
      {{rows_.counts, std::as_writable_bytes(std::span(band.counts))},
       {rgb, std::as_writable_bytes(std::span(band.rgb))},
       {rows_.exterior, std::as_writable_bytes(std::span(band.exterior))},
       {rows_.details, std::as_writable_bytes(details.first(details.size() / 2))},
       {rows_.sharp_details, std::as_writable_bytes(details.last(details.size() / 2))}}};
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
  colourer_.colour(scene, rows, at_least(rgb_, context, rgb.size())).wait();
  queue_.read(rgb_, rgb);
  return rgb;
}

}  // namespace clproof::mandelbrot

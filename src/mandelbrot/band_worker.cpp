#include "mandelbrot/band_worker.hpp"

#include "mandelbrot/palettes.hpp"
#include "runtime/quirks.hpp"
#include "runtime/scratch.hpp"

#include <cmath>
#include <utility>

namespace clproof {

BandWorker::BandWorker(const Program& program, Precision precision, const MandelbrotTuning& tuning,
                       std::shared_ptr<std::mutex> device_turn)
    : queue_(program.context()),
      transfer_(queue_),
      device_turn_(std::move(device_turn)),
      iterator_(precision == Precision::deep
                    ? make_deep_iterator(queue_, program, tuning)
                    : make_direct_iterator(queue_, program, tuning, precision)),
      colour_kernel_(program, "colour"),
      total_kernel_(program, "total") {}

void BandWorker::begin(const Scene& scene, const SampleGrid& grid, const OrbitBuffers& orbit,
                       const RenderOutputs& outputs) {
  scene_ = &scene;
  grid_ = &grid;
  outputs_ = outputs;
  iterator_->begin(grid, orbit);
  if (outputs.rgb && scene.palette != palette_name_) upload_palette(scene.palette);
}

void BandWorker::upload_palette(const std::string& name) {
  const PaletteTables tables(palette_named(name));
  palette_ = Buffer<cl_uint>(queue_.context(), tables.packed);
  light_ = Buffer<cl_float>(queue_.context(), tables.light);
  encoding_ = Buffer<cl_uchar>(queue_.context(), tables.encoding);
  palette_name_ = name;
}

Event BandWorker::colour(const Buffer<cl_uchar>& rgb, std::size_t rows) {
  const std::size_t width = scene_->view.width;
  const ColourScale& scale = *scene_->colour_scale;
  return queue_.launch(colour_kernel_, quirks::rows_range(colour_kernel_, width, rows, 128), rgb,
                       rows_.counts, rows_.details, scene_->view.width, scene_->antialias,
                       grid_->cap, cl_uint{scale.logarithmic ? 1U : 0U}, scale.start, scale.period,
                       palette_, light_, encoding_);
}

void BandWorker::add_totals(std::size_t samples, RenderReport& report) {
  std::vector<cl_float> totals(2 * divide_up(samples, total_run));
  queue_
      .launch(total_kernel_, total_kernel_.padded_range({totals.size() / 2}, 64),
              at_least(totals_, queue_.context(), totals.size()), rows_.counts, rows_.details,
              static_cast<cl_uint>(samples), grid_->cap)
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
  rows_.first = band.first_row * scene_->antialias;
  rows_.count = band.rows * scene_->antialias;
  const std::size_t samples = std::size_t{grid_->columns} * rows_.count;
  const std::size_t pixels = std::size_t{scene_->view.width} * band.rows;
  band.counts.resize(outputs_.counts ? samples : 0);
  band.rgb.resize(outputs_.rgb ? 3 * pixels : 0);
  // A buffer that wraps the band must be gone, and its launches ended, before the band is.
  try {
    rows_.counts = memory_for(std::span(band.counts), counts_, samples);
    const RenderReport report = fill(band, stop);
    rows_.counts = {};
    return report;
  } catch (...) {
    clFinish(queue_.handle());
    rows_.counts = {};
    throw;
  }
}

RenderReport BandWorker::fill(Band& band, const std::stop_token& stop) {
  const std::size_t samples = std::size_t{grid_->columns} * rows_.count;
  const Buffer<cl_uchar> rgb = memory_for(std::span(band.rgb), rgb_, band.rgb.size());
  at_least(rows_.details, queue_.context(), samples);

  RenderReport report;
  {
    const std::scoped_lock turn(*device_turn_);
    LaunchTimes times = iterator_->iterate(rows_, stop);
    if (outputs_.rgb) times.add(colour(rgb, band.rows));
    if (outputs_.totals) add_totals(samples, report);
    report.time.kernel = times.total;
    report.longest_launch = times.longest;
  }
  const std::array<TransferRegion, 2> results{
      {{rows_.counts, std::as_writable_bytes(std::span(band.counts))},
       {rgb, std::as_writable_bytes(std::span(band.rgb))}}};
  report.time.transfer = transfer_.read(results);
  return report;
}

}  // namespace clproof

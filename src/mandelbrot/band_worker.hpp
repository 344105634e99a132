#pragma once

#include <clproof/mandelbrot.hpp>
#include "mandelbrot/iterator.hpp"
#include "runtime/staged_transfer.hpp"

#include <memory>
#include <mutex>
#include <string>

namespace clproof {

/// Renders bands on one queue: counts, then colours and totals, then the transfers.
class BandWorker {
 public:
  /// Workers of one device share `device_turn`: one computes while another transfers.
  BandWorker(const Program& program, Precision precision, const MandelbrotTuning& tuning,
             std::shared_ptr<std::mutex> device_turn);

  /// The scene must be resolved. It, the grid and the orbit must outlive the calls of `render` that
  /// follow.
  void begin(const Scene& scene, const SampleGrid& grid, const OrbitBuffers& orbit,
             const RenderOutputs& outputs);

  RenderReport render(Band& band, const std::stop_token& stop);

 private:
  void upload_palette(const std::string& name);
  template <class T>
  Buffer<T> memory_for(std::span<T> wanted, Buffer<T>& scratch, std::size_t size);
  RenderReport fill(Band& band, const std::stop_token& stop);
  Event colour(const Buffer<cl_uchar>& rgb, std::size_t rows);
  void add_totals(std::size_t samples, RenderReport& report);

  Queue queue_;
  StagedTransfer transfer_;
  std::shared_ptr<std::mutex> device_turn_;
  std::unique_ptr<Iterator> iterator_;
  Kernel colour_kernel_;
  Kernel total_kernel_;
  const Scene* scene_ = nullptr;
  const SampleGrid* grid_ = nullptr;
  RenderOutputs outputs_;
  SampleRows rows_;
  Buffer<cl_uint> counts_;
  Buffer<cl_uchar> rgb_;
  Buffer<cl_float> totals_;
  std::string palette_name_;
  Buffer<cl_uint> palette_;
  Buffer<cl_float> light_;
  Buffer<cl_uchar> encoding_;
};

}  // namespace clproof

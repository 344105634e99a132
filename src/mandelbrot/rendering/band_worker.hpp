#pragma once

#include "core/runtime/staged_transfer.hpp"
#include "mandelbrot/rendering/iterator.hpp"
#include "mandelbrot/rendering/scene.hpp"

#include <memory>
#include <mutex>

namespace clproof::mandelbrot {

/// Renders bands on one queue: counts, then colours and totals, then the transfers.
class BandWorker {
 public:
  /// Workers of one device share `compute_mutex`: one computes while another transfers.
  BandWorker(const Program& program, const KernelVariant& variant, const MandelbrotTuning& tuning,
             std::shared_ptr<std::mutex> compute_mutex);

  /// The scene, the grid and the orbit must outlive the calls of `render` that follow.
  void begin(const ResolvedScene& scene, const SampleGrid& grid, const OrbitBuffers& orbit,
             const RenderOutputs& outputs);

  RenderReport render(Band& band, const std::stop_token& stop);

  /// Does the work of `Renderer::recolour`.
  std::vector<std::uint8_t> recolour(const ResolvedScene& scene, const Band& band);

 private:
  template <class T>
  Buffer<T> memory_for(std::span<T> wanted, Buffer<T>& scratch, std::size_t size);
  RenderReport fill(Band& band, const std::stop_token& stop);
  Event colour(const ResolvedScene& scene, const SampleRows& rows, const Buffer<cl_uchar>& rgb);
  void add_totals(const SampleRows& rows, std::size_t samples, RenderReport& report);

  Queue queue_;
  StagedTransfer transfer_;
  std::shared_ptr<std::mutex> compute_mutex_;
  std::unique_ptr<SampleIterator> iterator_;
  bool distances_;
  Kernel colour_kernel_;
  Kernel total_kernel_;
  const ResolvedScene* scene_ = nullptr;
  const SampleGrid* grid_ = nullptr;
  RenderOutputs outputs_;
  Buffer<cl_uint> counts_;
  Buffer<cl_float> details_;
  Buffer<cl_float> sharp_details_;
  Buffer<cl_uchar> rgb_;
  Buffer<cl_float> totals_;
  Buffer<cl_float4> exterior_;
  /// The name and the colours of the palette whose tables are on the device.
  std::pair<std::string, std::vector<std::uint32_t>> uploaded_;
  Buffer<cl_uint> palette_;
  Buffer<cl_float> light_;
  Buffer<cl_uchar> encoding_;
};

}  // namespace clproof::mandelbrot

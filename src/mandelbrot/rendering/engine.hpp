#pragma once

#include "harness/measure/workload.hpp"
#include "mandelbrot/rendering/band_worker.hpp"
#include "mandelbrot/rendering/orbit.hpp"

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace clproof::mandelbrot {

/// What a small rendering of a scene shows.
struct Preview {
  ResolvedScene scene;
  std::vector<std::uint32_t> counts;
  std::uint64_t undecided = 0;
};

/// Does the work of the public `Renderer`, which documents these calls. It takes resolved scenes,
/// and serves one thread at a time.
class RenderEngine {
 public:
  RenderEngine(const std::vector<Device>& devices, const BuildOptions& options);

  const std::vector<Device>& devices() const { return devices_; }
  const std::vector<std::string>& workarounds() const { return pool_.workarounds(); }

  /// Takes over a source that began an orbit while the driver was loading.
  void use_orbits(std::unique_ptr<OrbitSource> orbits) { orbits_ = std::move(orbits); }

  ResolvedScene resolve(const Scene& request, const Control& control = {});
  bool needs_more_iterations(const ResolvedScene& scene, const Control& control = {});
  Program prepare(const ResolvedScene& scene, const Control& control = {});
  RenderReport render(const ResolvedScene& scene, const BandSink& deliver,
                      const RenderOutputs& outputs = {}, const Control& control = {});
  Band render(const ResolvedScene& scene, const RenderOutputs& outputs = {},
              const Control& control = {});
  std::vector<std::uint8_t> recolour(const ResolvedScene& scene, const Band& band);

 private:
  using Pool = DevicePool<KernelVariant, MandelbrotTuning, BandWorker>;

  /// Builds a program on every device, and gives the first device's.
  Pool::DeviceProgram& build(const KernelVariant& variant);
  Band take_spare_band();
  const Preview& preview(const ResolvedScene& scene, const Control& control);
  const ReferenceOrbit* prepare_orbit(const ResolvedScene& scene, const Control& control);

  std::vector<Device> devices_;
  Pool pool_;
  std::unique_ptr<OrbitSource> orbits_;
  /// Delivered bands, whose memory is used again. New memory would be cleared and faulted in.
  std::vector<Band> spare_bands_;
  std::mutex spare_bands_mutex_;
  /// The iteration limit, the colour scale and the advice on the limit all need the same preview.
  std::optional<Preview> last_preview_;
};

}  // namespace clproof::mandelbrot

#include "mandelbrot/rendering/self_test.hpp"

#include "mandelbrot/rendering/band_worker.hpp"
#include "mandelbrot/rendering/limits.hpp"
#include "mandelbrot/rendering/orbit_source.hpp"
#include "mandelbrot/rendering/verify.hpp"

namespace clproof::mandelbrot {
namespace {

// The first scene has interior and boundary, has an odd size, and needs more than one launch. The
// second is antialiased, which colours it by another path; when deep, it is also past the range of
// doubles.
std::array<ResolvedScene, 2> test_scenes(Precision precision) {
  const View valley{.x = "-0.76", .y = "0.12", .size = "0.11", .width = 37, .height = 19};
  std::array<ResolvedScene, 2> scenes{ResolvedScene{.view = valley, .max_iterations = 1100},
                                      ResolvedScene{.view = valley, .antialias = 2}};
  scenes[1].view.width = 5;
  scenes[1].view.height = 3;
  if (is_deep(precision)) {
    scenes[0].view.width = 9;
    scenes[0].view.height = 5;
    scenes[0].max_iterations = 5000;
    scenes[1].view = {.x = "0", .y = "1", .size = "1e-320", .width = 3, .height = 2};
  }
  return scenes;
}

}  // namespace

Verdict test_mandelbrot(const Program& program, const KernelVariant& variant,
                        const MandelbrotTuning& tuning) {
  BandWorker worker(program, variant, tuning, std::make_shared<std::mutex>());
  Verdict verdict;
  for (ResolvedScene& scene : test_scenes(variant.precision)) {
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

}  // namespace clproof::mandelbrot

#include "mandelbrot/rendering/self_test.hpp"

#include "mandelbrot/rendering/band_worker.hpp"
#include "mandelbrot/rendering/limits.hpp"
#include "mandelbrot/rendering/verify.hpp"

namespace clproof {
namespace {

// The first has interior and boundary, in no round size, and outlasts a launch. The second takes
// the other way to a colour; when deep, it is also past the range of doubles.
std::array<Scene, 2> test_scenes(Precision precision) {
  const View valley{.x = "-0.76", .y = "0.12", .size = "0.11", .width = 37, .height = 19};
  std::array<Scene, 2> scenes{Scene{.view = valley, .max_iterations = 1100},
                              Scene{.view = valley, .antialias = 2}};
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

Verdict test_mandelbrot(const Program& program, const Arithmetic& arithmetic,
                        const MandelbrotTuning& tuning) {
  BandWorker worker(program, arithmetic, tuning, std::make_shared<std::mutex>());
  Verdict verdict;
  for (Scene& scene : test_scenes(arithmetic.precision)) {
    scene.precision = arithmetic.precision;
    scene.fma = arithmetic.fused;
    scene.shading = arithmetic.distances ? Shading::both : Shading::none;
    std::unique_ptr<ReferenceOrbit> orbit;
    if (is_deep(scene.precision)) {
      const Geometry geometry(scene.view, scene.antialias);
      orbit = std::make_unique<ReferenceOrbit>(geometry);
      orbit->extend(geometry, *scene.max_iterations);
    }
    const SampleGrid grid = sample_grid(scene, orbit.get());
    const OrbitBuffers buffers(program.context(), grid, false);
    worker.begin(scene, grid, buffers, {.exterior = arithmetic.distances});
    Band band{.rows = scene.view.height};
    worker.render(band, {});
    PictureVerifier verifier(scene, {program.context().device()}, arithmetic.distances);
    verifier.check(band);
    verdict += verifier.finish();
  }
  return verdict;
}

}  // namespace clproof

#include "mandelbrot/rendering/limits.hpp"
#include "mandelbrot/rendering/verify.hpp"
#include "mandelbrot/benchmarks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>

namespace clproof {
namespace {

Verdict replay_counts(const Renderer& renderer, const Scene& scene, const Band& band) {
  PictureVerifier verifier(scene, renderer.devices());
  verifier.check(band);
  return verifier.finish();
}

Verdict verify_counts(BenchmarkContext& bench, Renderer& renderer, Place place, const Scene& scene,
                      const Band& band) {
  if (place == Place::inside) {
    // The view lies within the main cardioid.
    const auto at_cap = std::count(band.counts.begin(), band.counts.end(), *scene.max_iterations);
    if (at_cap != std::ssize(band.counts)) return Verdict::of(false, "an interior point escaped");
    // A kernel that did no arithmetic would pass that, so it must draw some of the boundary too.
    Scene boundary = scene;
    boundary.view = {"-0.76", "0.12", "0.11", 64, 48};
    return replay_counts(renderer, boundary, renderer.render(boundary, {.rgb = false}));
  }
  auto& confirmed =
      bench.confirmed_counts[fmt::format("{} {}", scene.view.size, name_of(scene.precision))];
  if (band.counts == confirmed) return {.checked = confirmed.size()};
  Verdict verdict = replay_counts(renderer, scene, band);
  if (verdict.passed()) confirmed = band.counts;
  return verdict;
}

}  // namespace

Scene benchmark_scene(const BenchmarkContext& bench, Place place, Precision precision) {
  Scene scene{.precision = precision, .fma = bench.device().hardware_fma};
  if (place == Place::inside) scene.view = {"-0.1", "0", "0.1"};
  if (place == Place::home) scene.view = {"-0.5", "0", "3"};
  if (place == Place::seahorse) {
    scene.view = {"-0.743643887037151", "0.13182590420533", "3e-5"};
    scene.max_iterations = 4096;
  }

  const std::size_t pixels =
      bench.scaled(1U << (bench.device().type == DeviceType::cpu ? 20U : 24U));
  scene.view.width = scene.view.height = static_cast<std::uint32_t>(std::sqrt(pixels));
  return scene;
}

Trial mandelbrot_trial(BenchmarkContext& bench, Place place, Precision precision,
                       bool brute_force) {
  Scene scene = benchmark_scene(bench, place, precision);
  scene.brute_force = brute_force;
  const auto renderer =
      std::make_shared<Renderer>(std::vector{bench.context.device()}, bench.build);
  const auto picture = std::make_shared<Band>(Band{0, scene.view.height});
  picture->counts.resize(std::size_t{scene.view.width} * scene.view.height);
  const auto render = [=](bool totals) {
    const auto keep = [&](const Band& band) {
      std::copy(band.counts.begin(), band.counts.end(),
                &picture->counts[std::size_t{band.first_row} * scene.view.width]);
    };
    return renderer->render(scene, keep, {.rgb = false, .totals = totals});
  };
  return {scene.brute_force ? render(true).iterations : static_cast<double>(picture->counts.size()),
          [render] { return render(false).time.kernel; },
          [=, &bench] {
            return without_workarounds(renderer->workarounds()) +=
                   verify_counts(bench, *renderer, place, scene, *picture);
          }};
}

std::vector<Benchmark> mandelbrot_benchmarks() {
  const auto of = [](const char* name, Place place, Precision precision) {
    const bool wide = precision == Precision::float64;
    Benchmark benchmark{name, place == Place::inside ? "iterations" : "pixels",
                        Requirements{.fp64 = wide}, [=](BenchmarkContext& bench) {
                          return mandelbrot_trial(bench, place, precision, place == Place::inside);
                        }};
    // An iteration is three multiply-adds and an addition, and 1024 of them leave 8 bytes.
    if (place == Place::inside) {
      benchmark.cost = {0, 8.0 / 1024, 4, wide ? "arithmetic/fp64-mixed" : "arithmetic/fp32-mixed"};
    }
    return benchmark;
  };
  const auto to_host = [](const char* name, Place place) {
    return Benchmark{name, "pixels", Requirements{.fp64 = true}, [=](BenchmarkContext& bench) {
                       Trial trial = mandelbrot_trial(bench, place, Precision::float64, false);
                       trial.run = [render = trial.run] {
                         const Stopwatch stopwatch;
                         render();
                         return stopwatch.seconds();
                       };
                       return trial;
                     }};
  };
  return {of("mandelbrot/inside/float", Place::inside, Precision::float32),
          of("mandelbrot/inside/double", Place::inside, Precision::float64),
          of("mandelbrot/home/double", Place::home, Precision::float64),
          to_host("mandelbrot/home/double/host", Place::home),
          of("mandelbrot/seahorse/double", Place::seahorse, Precision::float64),
          to_host("mandelbrot/seahorse/double/host", Place::seahorse)};
}

}  // namespace clproof

#include "mandelbrot/catalogue.hpp"

#include "mandelbrot/rendering/engine.hpp"
#include "mandelbrot/rendering/kernel_source.hpp"
#include "mandelbrot/rendering/verify.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof::mandelbrot {
namespace {

Verdict verify_counts(BenchmarkContext& bench, RenderEngine& renderer, BenchmarkView view,
                      const ResolvedScene& scene, const Band& band) {
  if (view == BenchmarkView::inside) {
    // The view lies within the main cardioid.
    const auto reached_limit = std::ranges::count(band.counts, scene.max_iterations);
    if (reached_limit != std::ssize(band.counts))
      return Verdict::of(false, "an interior point escaped");
    // A kernel that did no arithmetic would pass that, so it must draw some of the boundary too.
    ResolvedScene boundary = scene;
    boundary.view = {"-0.76", "0.12", "0.11", 64, 48};
    return verify_picture(boundary, renderer.devices(), renderer.render(boundary, {.rgb = false}));
  }
  auto& confirmed =
      bench.confirmed_outputs[fmt::format("{} {}", scene.view.size, name_of(scene.precision))];
  if (band.counts == confirmed) return {.checked = confirmed.size()};
  Verdict verdict = verify_picture(scene, renderer.devices(), band);
  if (verdict.passed()) confirmed = band.counts;
  return verdict;
}

// Kernel time for a scene's counts. The amount is the iterations executed if it is brute force,
// and otherwise the pixels.
Trial mandelbrot_trial(BenchmarkContext& bench, BenchmarkView view, Precision precision,
                       bool brute_force) {
  ResolvedScene scene = benchmark_scene(bench, view, precision);
  scene.brute_force = brute_force;
  const auto renderer =
      std::make_shared<RenderEngine>(std::vector{bench.context.device()}, bench.build);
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
                   verify_counts(bench, *renderer, view, scene, *picture);
          }};
}

Benchmark on_device(const char* name, BenchmarkView view, Precision precision) {
  const bool wide = precision == Precision::float64;
  const bool inside = view == BenchmarkView::inside;
  Benchmark benchmark{
      name, inside ? "iterations" : "pixels", Requirements{.fp64 = wide},
      [=](BenchmarkContext& bench) { return mandelbrot_trial(bench, view, precision, inside); }};
  // An iteration is three multiply-adds and an addition, and 1024 of them leave 8 bytes.
  if (inside)
    benchmark.cost = {0, 8.0 / 1024, 4, wide ? "arithmetic/fp64-mixed" : "arithmetic/fp32-mixed"};
  return benchmark;
}

// It takes the host's time, which includes the transfer of the counts.
Benchmark to_host(const char* name, BenchmarkView view) {
  return {name, "pixels", Requirements{.fp64 = true}, [=](BenchmarkContext& bench) {
            Trial trial = mandelbrot_trial(bench, view, Precision::float64, false);
            trial.run = [render = trial.run] {
              const Stopwatch stopwatch;
              render();
              return stopwatch.seconds();
            };
            return trial;
          }};
}

std::vector<Benchmark> mandelbrot_benchmarks() {
  return {on_device("mandelbrot/inside/float", BenchmarkView::inside, Precision::float32),
          on_device("mandelbrot/inside/double", BenchmarkView::inside, Precision::float64),
          on_device("mandelbrot/home/double", BenchmarkView::home, Precision::float64),
          to_host("mandelbrot/home/double/host", BenchmarkView::home),
          on_device("mandelbrot/seahorse/double", BenchmarkView::seahorse, Precision::float64),
          to_host("mandelbrot/seahorse/double/host", BenchmarkView::seahorse)};
}

std::vector<Tunable> tunables(const DeviceInfo& device) {
  std::vector<Tunable> all;
  for (const Precision precision : {Precision::float32, Precision::float64}) {
    for (const bool shortcuts : {true, false}) {
      const KernelVariant variant{.precision = precision, .shortcuts = shortcuts};
      const auto trials = [=](BenchmarkContext& bench) {
        // One scene of long runs, and one of short ones.
        return std::vector{
            mandelbrot_trial(bench, shortcuts ? BenchmarkView::seahorse : BenchmarkView::inside,
                             precision, !shortcuts),
            mandelbrot_trial(bench, BenchmarkView::home, precision, !shortcuts)};
      };
      all.push_back(tunable_workload(workload_name(variant),
                                     {.fp64 = precision == Precision::float64}, mandelbrot_knobs(),
                                     mandelbrot_tuning(device, variant), trials));
    }
  }
  return all;
}

}  // namespace

ResolvedScene benchmark_scene(const BenchmarkContext& bench, BenchmarkView view,
                              Precision precision) {
  ResolvedScene scene{.precision = precision, .fma = bench.device().hardware_fma};
  if (view == BenchmarkView::inside) scene.view = {"-0.1", "0", "0.1"};
  if (view == BenchmarkView::home) scene.view = {"-0.5", "0", "3"};
  if (view == BenchmarkView::seahorse) {
    scene.view = {"-0.743643887037151", "0.13182590420533", "3e-5"};
    scene.max_iterations = 4096;
  }

  const std::size_t pixels =
      bench.scaled(1U << (bench.device().type == DeviceType::cpu ? 20U : 24U));
  scene.view.width = scene.view.height = static_cast<std::uint32_t>(std::sqrt(pixels));
  return scene;
}

Catalogue catalogue() {
  return {.suites = {{"workload/mandelbrot", make_suite}},
          .benchmarks = mandelbrot_benchmarks(),
          .tunables = {tunables}};
}

}  // namespace clproof::mandelbrot

#include "mandelbrot/catalogue.hpp"

#include "harness/check/table_suite.hpp"
#include "mandelbrot/benchmarks.hpp"
#include "mandelbrot/plans.hpp"
#include "mandelbrot/rendering/kernel_source.hpp"
#include "mandelbrot/rendering/limits.hpp"

#include <fmt/core.h>

namespace clproof::mandelbrot {
namespace {

constexpr double workload_cost = 60;

// A view off the axis, of an odd size, with interior and boundary.
ResolvedScene boundary(Precision precision, bool fused) {
  ResolvedScene scene{.max_iterations = 1001, .precision = precision, .fma = fused};
  scene.view = {.x = "-0.76", .y = "0.12", .size = "0.11", .width = 67, .height = 43};
  return scene;
}

// Doubles could draw this, but its samples rebase and fall into cycles.
ResolvedScene deep_boundary(Precision precision = Precision::deep) {
  ResolvedScene scene = boundary(precision, true);
  scene.max_iterations = 5000;
  return scene;
}

ResolvedScene antialiased() {
  ResolvedScene scene = boundary(Precision::float32, true);
  scene.antialias = 3;
  return scene;
}

// The point i is on the boundary at every scale. This size is past the range of doubles.
ResolvedScene deep_spiral(Precision precision = Precision::deep) {
  ResolvedScene scene{.max_iterations = 2000, .precision = precision, .fma = true};
  scene.view = {.x = "0", .y = "1", .size = "1e-320", .width = 23, .height = 14};
  return scene;
}

// Its colours depend on the distance estimates.
ResolvedScene shaded(ResolvedScene scene) {
  scene.shading = Shading::both;
  return scene;
}

TableSuite::Row mandelbrot_case(const std::string& name, const ResolvedScene& scene, bool quick) {
  const bool deep = is_deep(scene.precision);
  const CaseInfo info{.name = "workload/mandelbrot/" + name,
                      .batch = fmt::format("mandelbrot {} {} {}", name_of(scene.precision),
                                           scene.fma, name_of(scene.shading)),
                      .requirements = {.fp64 = uses_fp64(scene.precision)},
                      .cost = workload_cost,
                      .quick = quick,
                      .family = deep ? "deep zoom" : "direct iteration"};
  return {info, [scene, deep](TestContext& context) {
            PlanResult result = check_picture(scene, context);
            if (deep || scene.antialias > 1 || !result.can_go_on()) return result;
            ResolvedScene spiral = scene;
            spiral.view = {
                .x = "-0.7453", .y = "0.1127", .size = "0.0065", .width = 43, .height = 29};
            return result += check_resuming(spiral, context);
          }};
}

std::unique_ptr<Suite> make_suite() {
  constexpr bool quick = true;
  return std::make_unique<TableSuite>(std::vector{
      mandelbrot_case("antialias", antialiased(), !quick),
      mandelbrot_case("deep", deep_spiral(), quick),
      mandelbrot_case("deep-boundary", deep_boundary(), !quick),
      mandelbrot_case("deep-float", deep_spiral(Precision::deep_float32), !quick),
      mandelbrot_case("deep-float-boundary", deep_boundary(Precision::deep_float32), !quick),
      mandelbrot_case("deep-shaded", shaded(deep_spiral()), !quick),
      mandelbrot_case("double", boundary(Precision::float64, true), quick),
      mandelbrot_case("double-unfused", boundary(Precision::float64, false), !quick),
      mandelbrot_case("float", boundary(Precision::float32, true), !quick),
      mandelbrot_case("float-shaded", shaded(boundary(Precision::float32, true)), !quick),
      mandelbrot_case("float-unfused", boundary(Precision::float32, false), quick),
  });
}

std::vector<TunableWorkload> tunables(const DeviceInfo& device) {
  std::vector<TunableWorkload> all;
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

Catalogue catalogue() {
  return {.suites = {{"workload/mandelbrot", make_suite}},
          .benchmarks = mandelbrot_benchmarks(),
          .tunables = {tunables}};
}

}  // namespace clproof::mandelbrot

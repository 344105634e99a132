#include "mandelbrot/rendering/limits.hpp"
#include "options/pricing/kernel_source.hpp"
#include "driver/suites/suites.hpp"
#include "harness/check/table_suite.hpp"
#include "mandelbrot/plans.hpp"

#include <fmt/core.h>

namespace clproof {
namespace {

constexpr double workload_cost = 60;

// Off the axis, in no round size, with interior and boundary.
Scene boundary(Precision precision, bool fused) {
  Scene scene{.max_iterations = 1001, .precision = precision, .fma = fused};
  scene.view = {.x = "-0.76", .y = "0.12", .size = "0.11", .width = 67, .height = 43};
  return scene;
}

// Doubles could draw this, but its samples rebase and fall into cycles.
Scene deep_boundary(Precision precision = Precision::deep) {
  Scene scene = boundary(precision, true);
  scene.max_iterations = 5000;
  return scene;
}

Scene antialiased() {
  Scene scene = boundary(Precision::float32, true);
  scene.antialias = 3;
  return scene;
}

// The point i is on the boundary at every scale. This size is past the range of doubles.
Scene deep_spiral(Precision precision = Precision::deep) {
  Scene scene{.max_iterations = 2000, .precision = precision, .fma = true};
  scene.view = {.x = "0", .y = "1", .size = "1e-320", .width = 23, .height = 14};
  return scene;
}

// Its colours depend on the distance estimates.
Scene shaded(Scene scene) {
  scene.shading = Shading::both;
  return scene;
}

TableSuite::Row pricing_case(Pricer::Job job) {
  const std::string name = "workload/" + workload_name(job);
  const CaseInfo info{.name = name,
                      .batch = name,
                      .requirements = {.fp64 = true},
                      .cost = workload_cost,
                      .quick = job == Pricer::Job::price || job == Pricer::Job::implied_vol,
                      .family = "pricing"};
  return {info,
          [job](TestContext& context) { return context.execute_all(pricing_plans(job, context)); }};
}

TableSuite::Row mandelbrot_case(const std::string& name, const Scene& scene, bool quick) {
  const bool deep = is_deep(scene.precision);
  const CaseInfo info{.name = "workload/mandelbrot/" + name,
                      .batch = fmt::format("mandelbrot {} {} {}", name_of(scene.precision),
                                           *scene.fma, name_of(scene.shading)),
                      .requirements = {.fp64 = uses_fp64(scene)},
                      .cost = workload_cost,
                      .quick = quick,
                      .family = deep ? "deep zoom" : "direct iteration"};
  return {info, [scene, deep](TestContext& context) {
            PlanResult result = check_picture(scene, context);
            if (deep || scene.antialias > 1 || !result.can_go_on()) return result;
            Scene spiral = scene;
            spiral.view = {
                .x = "-0.7453", .y = "0.1127", .size = "0.0065", .width = 43, .height = 29};
            return result += check_resuming(spiral, context);
          }};
}

}  // namespace

std::unique_ptr<Suite> make_workload_suite() {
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
      pricing_case(Pricer::Job::american_greeks),
      pricing_case(Pricer::Job::american_price),
      pricing_case(Pricer::Job::american_vol),
      pricing_case(Pricer::Job::greeks),
      pricing_case(Pricer::Job::implied_vol),
      pricing_case(Pricer::Job::price),
  });
}

}  // namespace clproof

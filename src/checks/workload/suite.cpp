#include "checks/workload/workloads.hpp"

#include <map>
#include <variant>

namespace clproof {
namespace {

using Workload = std::variant<Pricer::Job, Scene>;

// Off the axis, in no round size, with interior, boundary and more than one launch of iterations.
Scene boundary(Precision precision, bool fused) {
  return {.view = {.x = "-0.76", .y = "0.12", .size = "0.11", .width = 67, .height = 43},
          .max_iterations = 1001,
          .precision = precision,
          .fma = fused};
}

// Doubles could draw this, but its samples rebase, fall into cycles and outlast a launch.
Scene deep_boundary() {
  Scene scene = boundary(Precision::deep, true);
  scene.max_iterations = 5000;
  return scene;
}

Scene antialiased() {
  Scene scene = boundary(Precision::float32, true);
  scene.antialias = 3;
  return scene;
}

// The point i is on the boundary at every scale. This size is past the range of doubles.
Scene deep_spiral() {
  return {.view = {.x = "0", .y = "1", .size = "1e-320", .width = 23, .height = 14},
          .max_iterations = 2000,
          .precision = Precision::deep,
          .fma = true};
}

class WorkloadSuite : public Suite {
 public:
  std::vector<CaseInfo> cases() const override {
    std::vector<CaseInfo> infos;
    for (const auto& [name, workload] : workloads_) {
      infos.push_back({.name = name, .batch = name, .cost = 60});
    }
    return infos;
  }

  BuiltCases build(const std::vector<std::string>& names, const Bench& bench) override {
    const Workload& workload = workloads_.at(names.at(0));
    const auto* scene = std::get_if<Scene>(&workload);
    const bool needs_fp64 = scene == nullptr || scene->precision != Precision::float32;
    if (needs_fp64 && !bench.context.device().info().fp64) {
      return [](const std::string& /*name*/) {
        return CaseResult{.status = CaseStatus::skip, .detail = "the device has no fp64"};
      };
    }
    return [run = scene != nullptr ? build_mandelbrot(*scene, bench)
                                   : build_pricing(std::get<Pricer::Job>(workload), bench)](
               const std::string& /*name*/) -> CaseResult {
      const Verdict verdict = run();
      if (verdict.passed()) return {};
      return {.status = CaseStatus::fail, .detail = verdict.worst, .clue = {0, verdict.worst_item}};
    };
  }

  Experiment reproduce(const std::string& name, const Clue& clue, const Device& device) override {
    const Workload& workload = workloads_.at(name);
    const std::size_t item = clue.element.value_or(0);
    if (const auto* scene = std::get_if<Scene>(&workload)) {
      return reproduce_mandelbrot(*scene, item, device.info());
    }
    return reproduce_pricing(std::get<Pricer::Job>(workload), item, device.info());
  }

 private:
  std::map<std::string, Workload> workloads_{
      {"workload/pricing/price", Pricer::Job::price},
      {"workload/pricing/greeks", Pricer::Job::greeks},
      {"workload/pricing/implied-vol", Pricer::Job::implied_vol},
      {"workload/mandelbrot/float", boundary(Precision::float32, true)},
      {"workload/mandelbrot/float-unfused", boundary(Precision::float32, false)},
      {"workload/mandelbrot/double", boundary(Precision::float64, true)},
      {"workload/mandelbrot/double-unfused", boundary(Precision::float64, false)},
      {"workload/mandelbrot/antialias", antialiased()},
      {"workload/mandelbrot/deep", deep_spiral()},
      {"workload/mandelbrot/deep-boundary", deep_boundary()},
  };
};

}  // namespace

std::unique_ptr<Suite> make_workload_suite() { return std::make_unique<WorkloadSuite>(); }

}  // namespace clproof

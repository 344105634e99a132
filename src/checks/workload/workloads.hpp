#pragma once

#include <clproof/mandelbrot.hpp>
#include <clproof/pricing.hpp>
#include "checks/case.hpp"
#include "measure/verdict.hpp"

#include <functional>

namespace clproof {

// Each `build` compiles a workload, and gives what runs and verifies it. Each `reproduce` runs the
// workload's own kernel on the row or pixel that was worst.

std::function<Verdict()> build_pricing(Pricer::Job job, const Bench& bench);
Experiment reproduce_pricing(Pricer::Job job, std::size_t row, const DeviceInfo& device);

std::function<Verdict()> build_mandelbrot(const Scene& scene, const Bench& bench);
Experiment reproduce_mandelbrot(const Scene& scene, std::size_t pixel, const DeviceInfo& device);

}  // namespace clproof

#include "kernels/catalogue.hpp"

#include "core/base/environment.hpp"
#include "core/formats/json.hpp"
#include "core/runtime/program_file.hpp"
#include "core/runtime/quirks.hpp"
#include "kernels/diagnose/jobs.hpp"
#include "kernels/expressions/evaluator.hpp"
#include "kernels/sanitizer/instrument.hpp"
#include "kernels/worker/jobs.hpp"

#include <memory>

namespace clproof::kernels {
namespace {

Requirements requirements_of(const ChosenKernel& kernel) {
  return {.extensions = fmt::format("{}", fmt::join(kernel.description().extensions, " "))};
}

// The request, tied to the kernel's files as they are now.
KernelRequest pinned_request(const ChosenKernel& kernel) {
  KernelRequest request = kernel.request;
  request.contents_digest = digest_of_contents(request.description, kernel.source);
  return request;
}

// A hash of all that a result depends on, other than the device and the parameters' values. No path
// is part of it, and if the headers cannot be listed, no two are the same. Stored journals hold it.
std::string fingerprint_of(const KernelRequest& request, const KernelSource& source) {
  nlohmann::json all = nlohmann::json::array({request.contents_digest});
  if (!source.headers.is_complete) all.push_back(digest(source.text));
  for (const char* variable : quirks::option_variables)
    all.push_back(digest(environment(variable)));
  if (!request.reference_points.empty()) all.push_back(request.reference_macros(0));
  if (request.reference_device) {
    const DeviceInfo& device = request.reference_device->info();
    all.push_back({DeviceAddress::of(*request.reference_device),
                   digest(device.name + device.driver_version)});
  }
  return digest(json_text(all));
}

}  // namespace

CaseInfo case_of(const ChosenKernel& kernel) {
  constexpr double cost_of_a_build = 50;
  const KernelRequest request = pinned_request(kernel);
  const nlohmann::json macros = request.macros;
  CaseInfo info{.name = kernel.name, .batch = kernel.name, .cost = cost_of_a_build};
  info.requirements = requirements_of(kernel);
  info.definition = request.definition();
  info.fingerprint = digest(fingerprint_of(request, kernel.source) + json_text(macros));
  return info;
}

Benchmark benchmark_of(const ChosenKernel& kernel) {
  return {.name = kernel.name,
          .requirements = requirements_of(kernel),
          .definition = kernel.request.definition()};
}

Tunable tunable_of(const ChosenKernel& kernel) {
  const KernelDescription& description = kernel.description();
  const KernelRequest request = pinned_request(kernel);
  Tunable tunable{kernel.name, requirements_of(kernel)};
  tunable.space = space_of(description, kernel.settings);
  tunable.defaults = tunable.space.points()[0];
  tunable.fingerprint = fingerprint_of(request, kernel.source);
  tunable.has_cold_cache = request.cold_cache;
  tunable.definition = request.definition();
  const auto evaluator = std::make_shared<ExpressionEvaluator>(description);
  tunable.launch = [evaluator, &description](const Macros& macros, const DeviceInfo& device) {
    evaluator->set(macros);
    return evaluator->range(description.call, device);
  };
  if (const std::optional<Formula>& work =
          description.flops ? description.flops : description.bytes) {
    tunable.unit = description.flops ? "FLOP" : "B";
    tunable.amount = [evaluator, &formula = *work](const Macros& macros) {
      evaluator->set(macros);
      return static_cast<double>(evaluator->expression(formula)().rounded());
    };
  }
  return tunable;
}

Catalogue catalogue() {
  return {.services = {serve_outputs, sanitizer::serve_instrumenting, serve_launches},
          .user_kernels = {build_case, measure_kernel, build_candidates}};
}

}  // namespace clproof::kernels

#include "kernels/catalogue.hpp"

#include "core/runtime/program_file.hpp"
#include "kernels/expressions/space.hpp"
#include "kernels/fingerprint.hpp"
#include "kernels/worker/jobs.hpp"

#include <fmt/format.h>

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

}  // namespace

CaseInfo case_of(const ChosenKernel& kernel) {
  constexpr double cost_of_a_build = 50;
  const KernelRequest request = pinned_request(kernel);
  const nlohmann::json macros = request.macros;
  CaseInfo info{.name = kernel.name, .batch = kernel.name, .cost = cost_of_a_build};
  info.requirements = requirements_of(kernel);
  info.definition = request.definition();
  info.fingerprint = digest(fingerprint_of(request, kernel.source) + macros.dump());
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
  return {.services = {serve_outputs},
          .user_kernels = {build_case, measure_kernel, build_candidates}};
}

}  // namespace clproof::kernels

#include "kernels/catalogue.hpp"

#include "core/runtime/program_file.hpp"
#include "kernels/fingerprint.hpp"
#include "kernels/worker/kernel_run.hpp"
#include "kernels/expressions/space.hpp"

namespace clproof {
namespace {

RunCase build_kernel_case(const std::string& definition, TestContext& context) {
  return [request = KernelRequest::of(definition), &context](const std::string& /*name*/) {
    KernelRun run(request, context);
    BuiltKernel built = run.build(run.default_macros());
    return run.verify(built, true);
  };
}

BuildCandidate kernel_candidates(const std::string& definition, TestContext& context,
                                 const CandidateOptions& options) {
  KernelRequest request = KernelRequest::of(definition);
  request.may_move_inputs = options.runs_optional_stages;
  const auto run = std::make_shared<KernelRun>(request, context, options.shared_folder);
  return [run](const Macros& macros) -> BuiltCandidate {
    const auto built = std::make_shared<BuiltKernel>(run->build(macros));
    const auto verify = [run, built](bool thorough) -> Verification {
      const PlanResult result = run->verify(*built, thorough);
      return {result.passed(), result.passed() ? result.remark : result.verdict.worst,
              built->bytes(), !result.passed() && result.location.symptom == Symptom::stray_write};
    };
    return {verify, [run, built] { return run->time(*built); }};
  };
}

}  // namespace

CaseInfo case_of(const ChosenKernel& kernel, const std::string& flags) {
  constexpr double cost_of_a_build = 50;
  KernelRequest request = kernel.request;
  const std::string work = pin_request(request, kernel.file, flags);
  const nlohmann::json macros = default_macros(kernel.file, request.fixed);
  return {.name = kernel.name,
          .batch = kernel.name,
          .requirements = requirements_of(kernel.file),
          .cost = cost_of_a_build,
          .definition = request.definition(),
          .fingerprint = digest(work + macros.dump())};
}

Benchmark benchmark_of(const ChosenKernel& kernel) {
  return {.name = kernel.name,
          .requirements = requirements_of(kernel.file),
          .definition = kernel.request.definition()};
}

Tunable tunable_of(const ChosenKernel& kernel, const std::string& flags) {
  const KernelFile& file = kernel.file;
  KernelRequest request = kernel.request;
  Tunable tunable{kernel.name, requirements_of(file)};
  tunable.space = space_of(file, request.fixed);
  tunable.defaults = tunable.space.points()[0];
  tunable.fingerprint = pin_request(request, file, flags);
  tunable.has_cold_cache = request.cold_cache;
  tunable.definition = request.definition();
  const auto calculator = std::make_shared<Calculator>(file);
  tunable.launch = [calculator, &file](const Macros& macros, const DeviceInfo& device) {
    calculator->set(macros);
    return calculator->range(file.call, device);
  };
  if (const std::optional<Formula>& work = file.flops ? file.flops : file.bytes) {
    tunable.unit = file.flops ? "FLOP" : "B";
    tunable.amount = [calculator, &formula = *work](const Macros& macros) {
      calculator->set(macros);
      return static_cast<double>(calculator->expression(formula)().rounded());
    };
  }
  return tunable;
}

Catalogue kernels::catalogue() {
  return {.user_kernels = {build_kernel_case, measure_kernel, kernel_candidates}};
}

}  // namespace clproof

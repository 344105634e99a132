#include "kernels/cases.hpp"

#include "core/runtime/program_file.hpp"
#include "kernels/fingerprint.hpp"
#include "kernels/kernel_run.hpp"
#include "kernels/space.hpp"

namespace clproof {

CaseInfo case_of(const ChosenKernel& kernel, RunSettings& settings) {
  constexpr double cost_of_a_build = 50;
  KernelRequest request = kernel.request;
  const std::string work = pin_request(request, kernel.file, settings.flags);
  settings.definitions[kernel.name] = request;
  const nlohmann::json macros = default_macros(kernel.file, request.fixed);
  return {.name = kernel.name,
          .batch = kernel.name,
          .requirements = requirements_of(kernel.file),
          .cost = cost_of_a_build,
          .fingerprint = digest(work + macros.dump())};
}

RunCase build_kernel_case(const nlohmann::json& definition, TestContext& context) {
  return [request = definition.get<KernelRequest>(), &context](const std::string& /*name*/) {
    KernelRun run(request, context);
    BuiltKernel built = run.build(run.default_macros());
    return run.verify(built, true);
  };
}

}  // namespace clproof

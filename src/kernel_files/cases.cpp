#include "kernel_files/cases.hpp"

#include "kernel_files/kernel_run.hpp"
#include "kernel_files/space.hpp"
#include "runtime/program_file.hpp"

namespace clproof {

CaseInfo case_of(const ChosenKernel& kernel, RunSettings& settings) {
  constexpr double cost_of_a_build = 50;
  settings.definitions[kernel.name] = kernel.request;
  const nlohmann::json choices{default_macros(kernel.file, kernel.request.fixed),
                               kernel.request.reference_device};
  return {.name = kernel.name,
          .batch = kernel.name,
          .requirements = requirements_of(kernel.file),
          .cost = cost_of_a_build,
          .fingerprint = digest(fingerprint_of(kernel.file) + choices.dump())};
}

RunCase build_kernel_case(const nlohmann::json& definition, TestContext& context) {
  return [request = definition.get<KernelRequest>(), &context](const std::string& /*name*/) {
    KernelRun run(request, context);
    return run.verify(run.build(run.default_macros()), true);
  };
}

}  // namespace clproof

#include "kernels/worker/compile.hpp"

#include "core/base/patterns.hpp"
#include "core/runtime/includes.hpp"
#include "core/runtime/quirks.hpp"

namespace clproof::kernels {
namespace {

bool builds_without_argument_info(TestPlan plan, const TestContext& context) {
  replace_all(plan.options, argument_info_option, "");
  return context.can_build(plan);
}

void require_known_arguments(const KernelDescription& description, const Signature& signature) {
  const std::vector<std::string> names = names_of(signature);
  for (const auto& [name, entry] : description.arguments) {
    if (std::find(names.begin(), names.end(), name) != names.end()) continue;
    entry.location.refuse(fmt::format("the kernel {} has no such argument; it takes {}",
                                      description.call.kernel, fmt::join(names, ", ")));
  }
}

void require_every_argument(const KernelDescription& description, const KernelCall& call,
                            const Signature& signature) {
  for (const DeclaredArgument& declared : signature) {
    if (declared.is_object())
      call.location.refuse(fmt::format("its argument {} is {}, which clproof cannot give a kernel",
                                       declared.name, declared.text()));
    if (description.arguments.contains(declared.name)) continue;
    description.arguments_location.refuse(
        fmt::format("the argument {} ({}) of the kernel {} is missing", declared.name,
                    declared.text(), call.kernel));
  }
}

}  // namespace

CompiledKernel compile(const KernelDescription& description, const KernelSource& source,
                       const Macros& macros, TestContext& context, bool is_reference) {
  const KernelCall& call = is_reference ? description.reference_call() : description.call;
  TestPlan plan{source.text, source.options + std::string(argument_info_option)};
  for (const auto& [name, value] : macros) plan.options += fmt::format(" -D{}={}", name, value);
  std::shared_ptr<PlanProgram> program;
  try {
    program = context.program(plan);
  } catch (const OpenClError& error) {
    if (error.code() == CL_BUILD_PROGRAM_FAILURE && builds_without_argument_info(plan, context)) {
      throw UnavailableError(fmt::format(
          "the driver builds this source, but not with {}, which gives the arguments' names; "
          "NVIDIA's fails so if any kernel in it has no arguments, so give each one",
          argument_info_option));
    }
    if (error.code() != CL_INVALID_BUILD_OPTIONS || description.options.others.empty()) throw;
    description.options_location.refuse("the compiler refuses " +
                                        quote(trim(description.options.others)));
  }
  const NoCurrentHeaders confined(plan.source);  // A typedef costs another build.
  const Signatures all =
      signatures_of(program->program(), plan.source, context.flags() + ' ' + plan.options);
  std::string name = call.kernel;
  if (!all.contains(name)) name.insert(0, quirks::renamed_prefix);
  if (!all.contains(name)) {
    std::string names;
    for (const auto& each : all) names += ' ' + each.first;
    call.location.refuse(fmt::format("the source has no kernel {}; it has{}", quote(call.kernel),
                                     names.empty() ? " none" : names));
  }
  const Signature& signature = all.at(name);
  if (std::any_of(signature.begin(), signature.end(),
                  [](const auto& each) { return each.name.empty(); })) {
    throw UnavailableError("the driver does not give the names of a kernel's arguments");
  }
  if (!is_reference) require_known_arguments(description, signature);
  require_every_argument(description, call, signature);
  return {macros, plan, program, name, signature, is_reference};
}

std::optional<std::size_t> size_of_type(const std::string& type_name, const CompiledKernel& kernel,
                                        TestContext& context) {
  TestPlan probe = kernel.source;
  probe.source += fmt::format(
      "\nkernel void clproof_size(global uint* clproof_bytes) {{ *clproof_bytes = sizeof({}); }}\n",
      type_name);
  const Argument bytes = probe.add(PlanBuffer::scratch("bytes", ScalarType::uint32, 1));
  probe.launches.push_back({"clproof_size", {{1}}, {bytes}});
  context.announce(Phase::build);
  if (!context.can_build(probe)) return std::nullopt;
  std::size_t size = 0;
  context.execute(probe, [&](Execution& execution, PlanResult& /*result*/) {
    size = execution.read(0).bits(0);
  });
  return size;
}

}  // namespace clproof::kernels

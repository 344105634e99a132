#include "kernels/worker/compile.hpp"

#include "core/base/lists.hpp"
#include "core/base/patterns.hpp"
#include "core/runtime/includes.hpp"
#include "core/runtime/quirks.hpp"

namespace clproof::kernels {
namespace {

bool builds_without_argument_info(TestPlan plan, const TestContext& context) {
  replace_all(plan.options, argument_info_option, "");
  return context.can_build(plan);
}

void require_known_arguments(const KernelDescription& description,
                             const std::vector<DeclaredKernel>& kernels) {
  const std::vector<const KernelCall*> calls = description.calls();
  std::set<std::string> used;
  const auto refuse = [&](const KeyLocation& location, std::size_t launch,
                          const std::string& name) {
    location.refuse(fmt::format("the kernel {} has no {}; it takes {}", calls[launch]->kernel, name,
                                fmt::join(names_of(kernels[launch].signature), ", ")));
  };
  for (std::size_t launch = 0; launch < calls.size(); ++launch) {
    const std::vector<std::string> names = names_of(kernels[launch].signature);
    for (const std::string& name : names) used.insert(calls[launch]->entry_for(name));
    for (const auto& [name, entry] : calls[launch]->entries) {
      if (std::ranges::count(names, name) == 0)
        refuse(calls[launch]->location, launch, "argument " + quote(name));
    }
  }
  for (const auto& [name, entry] : description.arguments) used.insert(entry.buffer);
  for (const auto& [name, entry] : description.arguments) {
    if (!used.contains(name)) refuse(entry.location, 0, "such argument");
  }
}

void require_every_argument(const KernelDescription& description, const KernelCall& call,
                            const Signature& signature) {
  for (const DeclaredArgument& declared : signature) {
    if (declared.is_object() && !declared.is_image() && !declared.is_sampler())
      call.location.refuse(fmt::format("its argument {} is {}, which clproof cannot give a kernel",
                                       declared.name, declared.text()));
    if (description.arguments.contains(call.entry_for(declared.name))) continue;
    description.arguments_location.refuse(
        fmt::format("the argument {} ({}) of the kernel {} is missing", declared.name,
                    declared.text(), call.kernel));
  }
}

DeclaredKernel kernel_of(const KernelCall& call, const Signatures& all) {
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
  return {name, signature};
}

}  // namespace

CompiledKernel compile(const KernelDescription& description, const KernelSource& source,
                       const Macros& macros, TestContext& context, bool is_reference) {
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
  const std::vector<const KernelCall*> calls = description.calls(is_reference);
  const std::vector<DeclaredKernel> kernels =
      transformed(calls, [&](const KernelCall* call) { return kernel_of(*call, all); });
  if (!is_reference) require_known_arguments(description, kernels);
  for (std::size_t launch = 0; launch < calls.size(); ++launch)
    require_every_argument(description, *calls[launch], kernels[launch].signature);
  return {macros, plan, program, kernels, is_reference};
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

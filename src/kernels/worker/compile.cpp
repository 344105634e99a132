#include "kernels/worker/compile.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"
#include "core/runtime/no_current_headers.hpp"
#include "core/runtime/quirks.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof::kernels {
namespace {

bool builds_without_argument_info(TestPlan plan, const TestContext& context) {
  replace_all(plan.options, argument_info_option, "");
  return context.can_build(plan);
}

}  // namespace

TestPlan source_plan(const KernelSource& source, const Macros& macros) {
  TestPlan plan{source.text, source.options + std::string(argument_info_option)};
  for (const auto& [name, value] : macros) plan.options += fmt::format(" -D{}={}", name, value);
  return plan;
}

CompiledKernel compile(const KernelDescription& description, const KernelCall& call,
                       const TestPlan& plan, TestContext& context) {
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
  return {program, name, signature};
}

std::optional<std::size_t> size_of_type(const std::string& type_name, const TestPlan& plan,
                                        TestContext& context) {
  TestPlan probe{
      plan.source + fmt::format("\nkernel void clproof_size(global uint* clproof_bytes) {{ "
                                "*clproof_bytes = sizeof({}); }}\n",
                                type_name),
      plan.options};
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

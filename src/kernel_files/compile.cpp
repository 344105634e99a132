#include "kernel_files/compile.hpp"

#include <clproof/error.hpp>
#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof {
namespace {

bool builds_without_argument_info(TestPlan plan, const TestContext& context) {
  replace_all(plan.options, argument_info_option, "");
  return context.can_build(plan);
}

}  // namespace

TestPlan source_plan(const KernelFile& file, const Macros& macros) {
  TestPlan plan{file.source, file.options + std::string(argument_info_option)};
  for (const auto& [name, value] : macros) plan.options += fmt::format(" -D{}={}", name, value);
  return plan;
}

CompiledKernel compile(const KernelFile& file, const KernelCall& call, const TestPlan& plan,
                       TestContext& context) {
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
    if (error.code() != CL_INVALID_BUILD_OPTIONS || file.options.empty()) throw;
    file.options_place.refuse("the compiler refuses " + quote(trim(file.options)));
  }
  const Signatures all =
      signatures_of(program->program(), plan.source, context.flags() + ' ' + plan.options);
  if (!all.contains(call.kernel)) {
    std::string names;
    for (const auto& each : all) names += ' ' + each.first;
    call.place.refuse(fmt::format("the source has no kernel {}; it has{}", quote(call.kernel),
                                  names.empty() ? " none" : names));
  }
  const Signature& signature = all.at(call.kernel);
  if (std::any_of(signature.begin(), signature.end(),
                  [](const auto& each) { return each.name.empty(); })) {
    throw UnavailableError("the driver does not give the names of a kernel's arguments");
  }
  return {program, signature};
}

}  // namespace clproof

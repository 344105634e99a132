#include "kernels/worker/jobs.hpp"

#include "core/formats/npy.hpp"
#include "harness/serve.hpp"
#include "harness/workers/server.hpp"
#include "kernels/worker/kernel_run.hpp"

#include <filesystem>
#include <memory>

namespace clproof::kernels {
namespace {

std::vector<std::string> compute_outputs(const KernelRequest& request, TestContext& context,
                                         const std::filesystem::path& folder) {
  const KernelDescription& description = request.description;
  const TestPlan source = source_plan(KernelSource(description, context.flags()), request.macros);
  const CompiledKernel kernel = compile(description, description.call, source, context);
  require_known_arguments(description, kernel.signature);
  context.announce(Phase::host);
  const auto struct_bytes = [&](const std::string& name) {
    return size_of_type(name, source, context);
  };
  TestPlan plan = source;
  ArgumentBinder(description, context.device(), context.seed(), {.struct_bytes = struct_bytes})
      .bind(plan, description.call, kernel, request.macros);
  plan = with_fill_pattern(plan, test_patterns[0]);

  Execution execution(*kernel.program, plan);
  context.announce(plan);
  execution.run();
  context.announce(Phase::host);
  if (const PlanResult result = execution.verify(); result.verdict.wrong > 0)
    throw Error(describe_stray_change(result));
  std::vector<std::string> names;
  for (std::size_t index = 0; index < plan.buffers.size(); ++index) {
    const std::string& name = plan.buffers[index].name;
    if (plan.buffers[index].use == PlanBuffer::Use::input || description.arguments.at(name).scratch)
      continue;
    const Array values = execution.read_values(index);
    write_npy(folder / (name + ".npy"), values.type(), values.bytes());
    names.push_back(name);
  }
  return names;
}

}  // namespace

RunCase build_case(const std::string& definition, TestContext& context) {
  return [definition, &context](const std::string& /*name*/) {
    KernelRun run(KernelRequest::of(definition), context);
    BuiltKernel built = run.build(run.request().macros);
    return run.verify(built, true);
  };
}

BuildCandidate build_candidates(const std::string& definition, TestContext& context,
                                const CandidateOptions& options) {
  const auto run = std::make_shared<KernelRun>(KernelRequest::of(definition), context, options);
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

void serve_outputs(Server& server) {
  server.handle<ComputeOutputsJob>([&server](const ComputeOutputsJob& job) {
    TestContext context(server.context(job.device), job.flags, job.seed, watcher_for(server));
    return compute_outputs(KernelRequest::of(job.definition), context, job.folder);
  });
}

}  // namespace clproof::kernels

#include "kernels/worker/jobs.hpp"

#include "core/formats/npy.hpp"
#include "harness/workers/server.hpp"
#include "kernels/worker/kernel_run.hpp"

namespace clproof::kernels {
namespace {

std::vector<std::string> compute_outputs(const KernelRequest& request, TestContext& context,
                                         const std::filesystem::path& folder) {
  const KernelDescription& description = request.description;
  BuiltKernel built{
      compile(description, KernelSource(description, context.flags()), request.macros, context)};
  ArgumentBinder(description, context).bind(built, description.call);
  const Outputs outputs =
      outputs_of(*built.kernel.program, with_fill_pattern(built.plan, test_patterns[0]), context,
                 [](const std::string& text) { throw Error(text); });
  std::vector<std::string> names;
  for (const PlanBuffer& buffer : built.plan.buffers) {
    if (!outputs.contains(buffer.name) || description.arguments.at(buffer.name).scratch) continue;
    write_npy(folder / (buffer.name + ".npy"), buffer.type, outputs.at(buffer.name).bytes());
    names.push_back(buffer.name);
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
              buffer_bytes(built->plan),
              !result.passed() && result.location.symptom == Symptom::stray_write};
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

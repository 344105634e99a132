#include "kernels/worker/jobs.hpp"

#include "core/formats/npy.hpp"
#include "harness/workers/server.hpp"
#include "kernels/worker/comparison.hpp"
#include "kernels/worker/kernel_run.hpp"

namespace clproof::kernels {
namespace {

std::vector<std::string> compute_outputs(const KernelRequest& request, TestContext& context,
                                         const std::filesystem::path& folder) {
  const KernelDescription& description = request.description;
  BuiltKernel built{
      compile(description, KernelSource(description, context.flags()), request.macros, context)};
  ArgumentBinder(description, context).bind(built);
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

KernelCase build_case(const std::string& definition, TestContext& context) {
  const auto request = std::make_shared<const KernelRequest>(KernelRequest::of(definition));
  // The sanitizer's job leaves this for the first plain run.
  const auto compiled = std::make_shared<std::optional<CompiledKernel>>();
  const auto sanitize_case = [request, compiled, &context] {
    KernelRun run(*request, context);
    return run.sanitize(compiled->emplace(run.compile(request->macros)));
  };
  const auto run_case = [request, compiled, &context](const std::string& /*name*/) {
    KernelRun run(*request, context);
    const std::optional<CompiledKernel> kept = std::exchange(*compiled, std::nullopt);
    BuiltKernel built = kept ? run.build(*kept) : run.build(request->macros);
    return run.verify(built, true);
  };
  return {sanitize_case, run_case, [request, &context](const OtherBuild& other) {
            return compare_builds(*request, other, context);
          }};
}

BuildCandidate build_candidates(const std::string& definition, TestContext& context,
                                const CandidateOptions& options) {
  const auto run = std::make_shared<KernelRun>(KernelRequest::of(definition), context, options);
  return [run](const Macros& macros) -> BuiltCandidate {
    const auto built = std::make_shared<BuiltKernel>(run->build(macros));
    const auto verify = [run, built](bool thorough) -> Verification {
      const PlanResult result = run->verify(*built, thorough);
      return {result.passed(), result.passed() ? result.remark : result.verdict.worst,
              built->plan.buffer_bytes(),
              !result.passed() && result.location.symptom == Symptom::stray_write};
    };
    return {verify, [run, built] { return run->time(*built); },
            [run, built] { return run->sanitize(built->kernel); }};
  };
}

void serve_outputs(Server& server) {
  server.handle<ComputeOutputsJob>([&server](const ComputeOutputsJob& job) {
    TestContext context(server.context(job.device), job.flags, job.seed, watcher_for(server));
    return compute_outputs(KernelRequest::of(job.definition), context, job.folder);
  });
}

}  // namespace clproof::kernels

#include "kernels/sanitizer/sanitizer.hpp"

#include "core/runtime/includes.hpp"
#include "kernels/sanitizer/findings.hpp"
#include "kernels/sanitizer/instrument.hpp"
#include "kernels/sanitizer/parsing/clang.hpp"

namespace clproof::kernels {
namespace {

// Reads each file that a finding names, once.
class SourceTexts {
 public:
  explicit SourceTexts(const KernelCode& code) : code_(code) {}

  void complete(WorkItemStep& step) {
    for (SourceLine& line : step.stack) {
      const bool is_code =
          line_marker(line.file, 1) == line_marker(code_.path.empty() ? "source" : code_.path, 1);
      const auto [file, is_new] = files_.try_emplace(line.file);
      if (std::error_code absent;
          is_new && (is_code || std::filesystem::is_regular_file(line.file, absent)))
        file->second = numbered_lines(is_code ? code_.text : read_source_file(line.file));
      const std::size_t index = line.line - (is_code ? code_.first_line : 1);
      if (index < file->second.size()) line.text = trim(file->second[index].second);
    }
  }

 private:
  const KernelCode& code_;
  std::map<std::string, std::vector<std::pair<std::size_t, std::string>>> files_;
};

void run_checks(const TestPlan& plan, TestContext& context,
                const std::vector<std::string>& worker_command, Sanitization& result) {
  using namespace sanitizer;
  const Launch& launch = plan.launches.at(0);
  const InstrumentedBuilds builds = instrument(plan, launch.kernel, context, worker_command);
  for (const PointerArgument& argument : builds.fast.arguments) {
    if (!argument.may_be_read) result.unread_arguments.push_back(argument.name);
  }
  const clp_summary summary = [&] {
    Launcher launcher(builds.fast, builds.options, plan, context);
    std::vector<clp_example> none;
    const clp_summary own = launcher.run(clp_search_pass, {}, none);
    result.seconds = launcher.seconds();
    return own;
  }();
  if (summary.saw_fault != 0 || summary.saw_undefined != 0) {
    // If this build crashes or takes too long, the user should still learn that much.
    if (summary.saw_fault != 0)
      context.announce_stage(
          JobStage::optional,
          "in the sanitizer, while it looked for the line of a check that had failed");
    constexpr double brief_seconds = 0.02;
    Launcher launcher(builds.reporting, builds.options, plan, context,
                      result.seconds < brief_seconds);
    result.findings =
        findings_from(Evidence(builds.reporting, launcher), builds.reporting, launch.range);
  }
  if (summary.ran_out_of_epochs != 0) {
    std::erase_if(result.findings,
                  [](const Finding& each) { return each.kind == Finding::Kind::race; });
    throw Obstacle("a work-group passes too many barriers for races to be checked");
  }
  if (summary.saw_fault != 0 && summary.saw_undefined == 0 && result.findings.empty())
    throw Obstacle("a check failed once, but not when the launch was repeated to find the line");
}

}  // namespace

Sanitization sanitize(const TestPlan& plan, const KernelCode& code, TestContext& context,
                      const std::vector<std::string>& worker_command) {
  Sanitization result;
  try {
    run_checks(plan, context, worker_command, result);
  } catch (const sanitizer::Obstacle& obstacle) {
    result.obstacle = obstacle.what();
  } catch (const OpenClError& error) {
    result.obstacle = std::string("the instrumented kernel failed: ") + error.what();
  }
  SourceTexts texts(code);
  for (Finding& finding : result.findings) {
    texts.complete(finding.step);
    if (finding.other) texts.complete(*finding.other);
  }
  return result;
}

}  // namespace clproof::kernels

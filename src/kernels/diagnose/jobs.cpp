#include "kernels/diagnose/jobs.hpp"

#include "harness/catalogue.hpp"
#include "harness/plan/printer.hpp"
#include "harness/workers/server.hpp"
#include "kernels/capture/launch_plan.hpp"
#include "kernels/comparing/comparer.hpp"
#include "kernels/diagnose/captured_file.hpp"
#include "kernels/worker/bounds.hpp"

namespace clproof::kernels {
namespace {

/// One worker only ever has one kernel, on one device.
class LaunchHandler {
 public:
  LaunchHandler(Server& server, const Subject& subject)
      : context_(server.context(subject.device), "", 0, watcher_for(server)),
        comparer_(sanitizer_, subject.reference_device) {}

  Sanitization run(const SanitizeLaunchJob& job) {
    const TestPlan& plan = load(job.subject).plan;
    if (sanitizer_.instrumenter.outline(plan)->has_state)
      throw sanitizer::Obstacle("it has variables that last from one launch to the next");
    context_.announce_stage(JobStage::optional, "in the sanitizer");
    Contents results;
    const Sanitization found = sanitizer_.sanitize(plan, {.text = plan.source}, &results);
    context_.announce_stage(JobStage::none);
    if (found.is_complete() && !found.has_error()) known_[{.is_rewritten = true}] = results;
    return found;
  }

  BuildComparison run(const CompareLaunchJob& job) {
    const capture::LaunchPlan& launch = load(job.subject);
    const Contents& theirs = results_of(job.other);
    if (job.replays)
      return comparer_.compare(launch.plan, job.other, comparer_.run(launch.plan, {}), theirs);
    BuildComparison answer = comparer_.compare(launch.plan, job.other, launch.results, theirs);
    const auto outline = sanitizer_.instrumenter.outline(launch.plan);
    using enum BuildComparison::Outcome;
    if (answer.outcome == agrees || answer.outcome == differs || outline->depends_on_order)
      return answer;
    // No freedom between two builds explains a result that its own build does not give again.
    if (Differences(launch.plan, *outline, launch.results, results_of({})).is_empty())
      return answer;
    return {differs, Differences(launch.plan, *outline, launch.results, theirs).text()};
  }

  bool run(const ReplayJob& job) {
    if (job.subject.launch) {
      comparer_.run(load(job.subject).plan, {});
    } else {
      sanitizer_.programs.program(job.subject.source.text, job.subject.source.options);
    }
    return true;
  }

  sanitizer::Simplifications run(const ListEditsJob& job) {
    return sanitizer_.instrumenter.simplifications(program_of(job.subject));
  }

  TestPlan run(const PlanLaunchJob& job) {
    if (!job.subject.launch) return program_of(job.subject);
    TestPlan plan = load(job.subject).plan;
    if (!job.witness) return plan;
    const Contents& right = results_of(*job.witness);
    const Contents own = comparer_.run(plan, {});
    for (std::size_t index = 0; index < plan.buffers.size(); ++index) {
      PlanBuffer& buffer = plan.buffers[index];
      if (is_changed(buffer, right[index]) || is_changed(buffer, own[index]))
        buffer.expected = expectation_of(index, right[index]);
    }
    return plan;
  }

  bool run(const WriteLaunchJob& job) {
    const Subject& subject = job.plan.subject;
    const std::filesystem::path path = job.path;
    KernelFile file{.plan = run(job.plan), .heading = job.heading, .name = path.filename()};
    if (subject.launch) {
      describe_buffers(load(subject), job.leaves_unset, file);
      if (job.has_passed) allow_differences(file);
      drop_fourth_lanes(file);
    } else {
      file.plan.launches = {{subject.kernel, {{1}}}};
    }
    ReproducerFiles files;
    file.plan = with_header_copies(file.plan, files);
    files["kernel.cl"] = file.plan.source;
    add_kernel_file(file, files);
    write_files(path.parent_path(), files);
    return true;
  }

 private:
  static TestPlan program_of(const Subject& subject) {
    return {subject.source.text, subject.source.options};
  }

  Expected expectation_of(std::size_t index, const Array& right) const {
    const capture::LaunchPlan& launch = loaded_.value();
    const PlanBuffer& buffer = launch.plan.buffers[index];
    return with_padding(allowed_by(right, bounds_between_builds(buffer), buffer.type),
                        launch.paddings[index]);
  }

  void allow_differences(KernelFile& file) {
    const TestPlan& plan = loaded_.value().plan;
    const OtherBuild other{.is_unoptimised = true};
    const Contents own = comparer_.run(plan, {});
    kernels::allow_differences(*sanitizer_.instrumenter.outline(plan),
                               !comparer_.freedom_of(plan, other), own, results_of(other), file);
  }

  const capture::LaunchPlan& load(const Subject& subject) {
    const capture::CapturedLaunch& launch = subject.launch.value();
    if (loaded_ && number_ == launch.record.number && source_ == subject.source) return *loaded_;
    loaded_.reset();
    known_.clear();
    number_ = launch.record.number;
    source_ = subject.source;
    TestPlan program = program_of(subject);
    program.launches = {{subject.kernel}};
    const auto outline = sanitizer_.instrumenter.outline(program);
    context_.announce(Phase::host);
    return loaded_.emplace(program, outline->parameters.at(0), launch, subject.data);
  }

  const Contents& results_of(const OtherBuild& build) {
    if (!known_.contains(build)) known_[build] = comparer_.run(loaded_.value().plan, build);
    return known_.at(build);
  }

  TestContext context_;
  Sanitizer sanitizer_{context_};
  BuildComparer comparer_;
  /// The last launch, and what other builds gave for it.
  std::uint64_t number_ = 0;
  capture::CapturedSource source_;
  std::optional<capture::LaunchPlan> loaded_;
  std::map<OtherBuild, Contents> known_;
};

const Subject& subject_of(const auto& job) { return job.subject; }
const Subject& subject_of(const WriteLaunchJob& job) { return job.plan.subject; }

template <class... Jobs>
void handle_launch_jobs(Server& server) {
  const auto handler = std::make_shared<std::optional<LaunchHandler>>();
  const auto run = [handler, &server](const auto& job) {
    return (*handler ? **handler : handler->emplace(server, subject_of(job))).run(job);
  };
  (server.handle<Jobs>(run), ...);
}

}  // namespace

void serve_launches(Server& server) {
  handle_launch_jobs<SanitizeLaunchJob, CompareLaunchJob, ReplayJob, ListEditsJob, PlanLaunchJob,
                     WriteLaunchJob>(server);
}

}  // namespace clproof::kernels

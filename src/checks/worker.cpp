#include "checks/worker.hpp"

#include "checks/jobs.hpp"
#include "isolation/server.hpp"

#include <filesystem>
#include <map>
#include <optional>

namespace clproof {
namespace {

/// The current folder for as long as it lasts, unless the path is empty.
class WorkingFolder {
 public:
  explicit WorkingFolder(const std::filesystem::path& path) {
    if (path.empty()) return;
    before_ = std::filesystem::current_path(ignored_);
    std::filesystem::current_path(path);
  }
  ~WorkingFolder() {
    if (!before_.empty()) std::filesystem::current_path(before_, ignored_);
  }

 private:
  std::filesystem::path before_;
  /// The first folder may have been removed.
  std::error_code ignored_;
};

class CheckHandler {
 public:
  CheckHandler(Server& server, std::span<const SuiteEntry> suites, BuildDefinedCase build_defined)
      : server_(server), entries_(suites), build_defined_(build_defined) {}

  bool build(const BuildBatchJob& job) {
    TestContext& context = context_for(job.target);
    server_.heartbeat(Phase::host);
    run_ = job.definition.is_null() ? suite_of(job.cases.at(0)).build(job.cases, context)
                                    : build_defined_(job.definition, context);
    return true;
  }

  CaseOutcome run(const RunCaseJob& job) {
    server_.heartbeat(Phase::host);
    TestContext::Timing& timing = context_.value().timing = {.passes = job.passes};
    const WorkingFolder folder(job.folder);
    const PlanResult result = run_(job.case_name);
    if (result.verdict.checked == 0 && !result.skipped)
      throw std::logic_error("the case checked nothing");
    return {result.verdict, result.location, result.accuracy, 1e9 * timing.seconds / timing.values,
            timing.best_ns, result.remark,   result.skipped};
  }

  CaseOutcome run(const RunPlanJob& job) {
    TestContext& context = context_for({.device = job.device});
    const WorkingFolder folder(job.folder);
    const PlanResult result = context.execute(job.plan);
    return {result.verdict, result.location};
  }

 private:
  TestContext& context_for(const CheckTarget& target) {
    run_ = nullptr;
    if (!context_ || target != target_) {
      target_ = target;
      TestContext::Watcher watcher = watcher_for(server_);
      watcher.plan = [this](const TestPlan& plan) {
        if (target_.record) server_.send_event({{"plan", plan}});
      };
      context_.emplace(server_.context(target.device), target.flags, target.seed, watcher);
    }
    context_->timing = {};
    return *context_;
  }

  Suite& suite_of(const std::string& case_name) {
    const std::string name = case_name.substr(0, case_name.find('/'));
    for (const SuiteEntry& entry : entries_) {
      if (entry.name == name && !suites_.contains(name)) suites_[name] = entry.make();
    }
    return *suites_.at(name);
  }

  Server& server_;
  std::span<const SuiteEntry> entries_;
  BuildDefinedCase build_defined_;
  std::map<std::string, std::unique_ptr<Suite>> suites_;
  CheckTarget target_;
  std::optional<TestContext> context_;
  RunCase run_;
};

}  // namespace

TestContext::Watcher watcher_for(Server& server) {
  return {.phase = [&server](Phase phase) { server.heartbeat(phase); },
          .plan = [](const TestPlan& /*plan*/) {},
          .progress =
              [&server](double fraction) {
                server.send_event({{"progress", fraction}});
              },
          .stage = [&server](const std::string& text) { server.announce_stage(text); }};
}

void serve_checks(Server& server, std::span<const SuiteEntry> suites,
                  BuildDefinedCase build_defined) {
  const auto handler = std::make_shared<CheckHandler>(server, suites, build_defined);
  server.handle<BuildBatchJob>([handler](const BuildBatchJob& job) { return handler->build(job); });
  server.handle<RunCaseJob>([handler](const RunCaseJob& job) { return handler->run(job); });
  server.handle<RunPlanJob>([handler](const RunPlanJob& job) { return handler->run(job); });
}

}  // namespace clproof

#include "core/base/text.hpp"
#include "harness/catalogue.hpp"
#include "harness/check/jobs.hpp"
#include "harness/workers/server.hpp"

#include <fmt/core.h>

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

CaseReply reply_for(const PlanResult& result) {
  if (result.skipped) return {CaseResult{.status = ResultStatus::skip, .detail = result.remark}};
  CaseReply reply{CaseResult{.detail = result.remark, .accuracy = result.accuracy}};
  CaseResult& own = reply.result;
  if (result.advisory) own.status = ResultStatus::advisory;
  if (result.passed()) return reply;
  own.status = ResultStatus::fail;
  own.detail = result.verdict.worst;
  own.symptom = names_of(result.location.symptom).group;
  own.profile = result.profile;
  reply.location = result.location;
  if (result.total_wrong > 0) {
    // Three digits are enough for a limit, and for a person to read.
    const double percent =
        100 * static_cast<double>(result.total_wrong) / static_cast<double>(result.total_checked);
    own.profile.aspects[Aspect::share].add(
        parse_number<double>(fmt::format("{:.3g}", percent)).value());
  }
  return reply;
}

class CheckHandler {
 public:
  CheckHandler(Server& server, const Catalogue& catalogue)
      : server_(server), catalogue_(catalogue) {}

  bool build(const BuildBatchJob& job) {
    TestContext& context = context_for(job.target);
    server_.heartbeat(Phase::host);
    built_ = job.definition.empty()
                 ? KernelCase{.run = suite_of(job.cases.at(0)).build(job.cases, context)}
                 : catalogue_.user_kernels.build_case(job.definition, context);
    return true;
  }

  Sanitization sanitize() {
    server_.heartbeat(Phase::host);
    return built_.sanitize();
  }

  BuildComparison compare(const CompareBuildsJob& job) {
    server_.heartbeat(Phase::host);
    return built_.compare(job.other);
  }

  CaseReply run(const RunCaseJob& job) {
    server_.heartbeat(Phase::host);
    TestContext& context = context_.value();
    TestContext::Timing& timing = context.timing = {.passes = job.passes};
    const WorkingFolder folder(job.folder);
    context.first_plan = job.first_plan;
    const PlanResult result = built_.run(job.case_name);
    if (result.verdict.checked == 0 && !result.skipped)
      throw std::logic_error("the case checked nothing");
    if (target_.record && result.failed_plan) server_.send_event({{"plan", *result.failed_plan}});
    CaseReply reply = reply_for(result);
    if (is_pass(reply.result.status)) {
      reply.result.average_ns = 1e9 * timing.seconds / timing.values;
      reply.result.best_ns = timing.best_ns;
    }
    return reply;
  }

  CaseReply run(const RunPlanJob& job) {
    TestContext& context = context_for({.device = job.device});
    const WorkingFolder folder(job.folder);
    return reply_for(context.execute(job.plan));
  }

 private:
  TestContext& context_for(const CheckTarget& target) {
    built_ = {};
    if (!context_ || target != target_) {
      target_ = target;
      TestContext::Watcher watcher = watcher_for(server_);
      watcher.plan = [this](const TestPlan& plan) {
        if (target_.record) server_.send_event({{"plan", plan}});
      };
      watcher.failure = [this](const FailureProfile& profile) {
        server_.send_event({{"failure", profile}});
      };
      watcher.next_plan = [this](std::size_t index) { server_.send_event({{"next_plan", index}}); };
      context_.emplace(server_.context(target.device), target.flags, target.seed, watcher);
    }
    context_->timing = {};
    return *context_;
  }

  Suite& suite_of(const std::string& case_name) {
    for (const SuiteEntry& entry : catalogue_.suites) {
      if (!case_name.starts_with(std::string(entry.name) + '/')) continue;
      std::unique_ptr<Suite>& suite = suites_[entry.name];
      if (!suite) suite = entry.make();
      return *suite;
    }
    throw std::logic_error("no suite has the case " + case_name);
  }

  Server& server_;
  const Catalogue& catalogue_;
  std::map<std::string_view, std::unique_ptr<Suite>> suites_;
  CheckTarget target_;
  std::optional<TestContext> context_;
  /// A suite's batch can only be run.
  KernelCase built_;
};

}  // namespace

TestContext::Watcher watcher_for(Server& server) {
  return {.phase = [&server](Phase phase) { server.heartbeat(phase); },
          .plan = [](const TestPlan& /*plan*/) {},
          .progress =
              [&server](double fraction) {
                server.send_event({{"progress", fraction}});
              },
          .stage = [&server](JobStage stage,
                             const std::string& text) { server.announce_stage(stage, text); }};
}

void serve_checks(Server& server, const Catalogue& catalogue) {
  const auto handler = std::make_shared<CheckHandler>(server, catalogue);
  server.handle<BuildBatchJob>([handler](const BuildBatchJob& job) { return handler->build(job); });
  server.handle<RunCaseJob>([handler](const RunCaseJob& job) { return handler->run(job); });
  server.handle<SanitizeCaseJob>(
      [handler](const SanitizeCaseJob& /*job*/) { return handler->sanitize(); });
  server.handle<CompareBuildsJob>(
      [handler](const CompareBuildsJob& job) { return handler->compare(job); });
  server.handle<RunPlanJob>([handler](const RunPlanJob& job) { return handler->run(job); });
}

}  // namespace clproof

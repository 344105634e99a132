#include "harness/check/case_worker.hpp"

#include <clproof/error.hpp>

#include "harness/check/case.hpp"
#include "harness/check/sanitizing.hpp"

#include <iostream>
#include <utility>

namespace clproof {

CaseWorker::CaseWorker(const DescribedDevice& device, const RunSettings& settings,
                       std::stop_token stop, bool record)
    : settings_(settings),
      target_{DeviceAddress::of(device), settings.flags, settings.seed, record},
      stop_(std::move(stop)),
      worker_(settings.worker_command, output_.outputs()) {}

std::string CaseWorker::folder() {
  if (!confined) return "";
  return (folder_ ? *folder_ : folder_.emplace()).path();
}

void CaseWorker::pass_on_output(Fault& fault) const {
  std::string text = output_.take();
  add_last_words(fault, text);
  if (shows_worker_output && !muted && !confined) std::cerr << text;
}

template <class Job>
Reply<Job> CaseWorker::call(const Job& job, const std::function<void(double)>& on_progress) {
  // A generated kernel builds in under a second, unless it hangs the compiler.
  const double builds =
      short_timeout && confined ? 0.25 : 2 + static_cast<double>(batch_.size()) / 32;
  const Timeouts timeouts{settings_.timeout / (short_timeout ? 20 : 1), settings_.timeout * builds};
  last_location_.reset();
  failures_so_far_ = {};
  next_plan_ = 0;
  Reply<Job> reply = worker_.call(job, timeouts, stop_, [&](const nlohmann::json& event) {
    if (event.contains("plan")) last_plan_ = event["plan"].get<TestPlan>();
    if (event.contains("progress") && on_progress) on_progress(event["progress"]);
    if (event.contains("failure")) failures_so_far_ += event["failure"].get<FailureProfile>();
    if (event.contains("next_plan")) next_plan_ = event["next_plan"];
  });
  if (!reply.result) built_ = false;
  pass_on_output(reply.fault);
  return reply;
}

template <class Job>
Reply<Job> CaseWorker::call_quietly(const Job& job, const Timeouts& timeouts) {
  Reply<Job> reply = worker_.call(job, timeouts, stop_);
  if (!reply.result) built_ = false;
  const bool was_muted = std::exchange(muted, true);
  pass_on_output(reply.fault);
  muted = was_muted;
  return reply;
}

template <class Job>
CaseResult CaseWorker::result_of(const Reply<Job>& reply) {
  if (!reply.result) {
    CaseResult result = clproof::result_of(reply.fault);
    result.profile += failures_so_far_;
    return result;
  }
  const auto& [result, location] = *reply.result;
  last_location_ = location;
  // On a CPU, writes beyond the guards may have damaged the process.
  if (result.profile.has(Symptom::wrong_code) ||
      (result.profile.has(Symptom::stray_write) && !definition_.empty()))
    restart();
  return result;
}

std::optional<CaseResult> CaseWorker::build(const std::vector<std::string>& batch,
                                            const std::string& definition) {
  if (built_ && batch == batch_) return std::nullopt;
  batch_ = batch;
  confined = false;
  definition_ = definition;
  const Reply reply = call(BuildBatchJob{target_, batch_, definition_});
  built_ = reply.result.has_value();
  if (built_) return std::nullopt;
  return clproof::result_of(reply.fault);
}

CaseResult CaseWorker::run(const CaseInfo& info, const std::function<void(double)>& on_progress) {
  CaseResult result = run_from(0, info, on_progress);
  // The plans after a crash or an error may have faults of their own. After a hang they would take
  // too long, and a recording needs only the plan that failed.
  for (ResultStatus last = result.status;
       !target_.record && next_plan_ > 0 &&
       (last == ResultStatus::crash || last == ResultStatus::error);) {
    const CaseResult rest = run_from(next_plan_, info, on_progress);
    result.profile += rest.profile;
    result.seconds += rest.seconds;
    last = rest.status;
  }
  return result;
}

CaseResult CaseWorker::run_from(std::size_t first_plan, const CaseInfo& info,
                                const std::function<void(double)>& on_progress) {
  if (const std::optional<CaseResult> failure = build(batch_, definition_)) return *failure;
  const Stopwatch stopwatch;
  confined = info.upsets_driver;
  CaseResult result = result_of(call(
      RunCaseJob{info.name, info.timed ? settings_.passes : 1, folder(), first_plan}, on_progress));
  result.seconds = stopwatch.seconds();
  if (!info.timed) result.average_ns = result.best_ns = 0;
  return result;
}

CaseResult CaseWorker::run(const TestPlan& plan) {
  built_ = false;
  return result_of(call(RunPlanJob{target_.device, plan, folder()}));
}

SanitizerRun CaseWorker::sanitize(const CaseInfo& info) {
  const Sanitization unbuilt{.obstacle = "it could not be built"};
  if (const std::optional<CaseResult> failure = build(batch_, definition_))
    return {unbuilt, failure};
  const Reply reply = sanitize_on(worker_, [&] {
    build(batch_, definition_);
    return call_quietly(SanitizeCaseJob{info.name}, sanitizer_timeouts(settings_.timeout));
  });
  built_ = built_ && worker_.has_process();
  if (reply.result) return {*reply.result};
  const Fault& fault = reply.fault;
  if (fault.stage == JobStage::none) return {unbuilt, clproof::result_of(fault)};
  return {sanitization_after(fault), std::nullopt,
          fault.kind == Fault::Kind::timeout && fault.phase != Phase::build};
}

BuildComparison CaseWorker::compare(const OtherBuild& other) {
  if (const std::optional<CaseResult> failure = build(batch_, definition_))
    return {BuildComparison::Outcome::inconclusive,
            "it could not be built again: " + failure->detail};
  // Both builds get long enough that a slow compiler is not taken for a hang.
  const Reply reply = call_quietly(CompareBuildsJob{other}, sanitizer_timeouts(settings_.timeout));
  // On a CPU, a stray write may have damaged the process.
  if (other.is_about_writes) restart();
  return reply.result ? *reply.result : comparison_after(reply.fault, other);
}

void CaseWorker::restart() {
  worker_.reset();
  built_ = false;
}

}  // namespace clproof

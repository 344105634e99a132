#include "checks/case_worker.hpp"

#include <clproof/error.hpp>
#include "base/text.hpp"

#include <iostream>

namespace clproof {

CaseWorker::CaseWorker(const Device& device, const RunSettings& settings, std::stop_token stop,
                       bool record)
    : settings_(settings),
      target_{DeviceAddress::of(device), settings.flags, settings.seed, record},
      stop_(std::move(stop)),
      worker_(settings.worker_command, output_.outputs()) {}

std::string CaseWorker::folder() {
  if (!confined) return "";
  return (folder_ ? *folder_ : folder_.emplace()).path();
}

// A driver that aborts has usually just said why.
void CaseWorker::pass_on_output(Fault* crash) const {
  std::string text = output_.take();
  if (crash != nullptr && !trim(text).empty()) {
    constexpr std::size_t longest = 300;
    const std::size_t start = text.rfind('\n', text.find_last_not_of(" \t\r\n")) + 1;
    crash->detail += std::string(last_words) + printable(trim(text.substr(start, longest)));
    text.resize(start);
  }
  if (!muted && !confined) std::cerr << text;
}

template <class Job>
Reply<Job> CaseWorker::call(const Job& job, const std::function<void(double)>& on_progress) {
  // A generated kernel builds in under a second, unless it hangs the compiler.
  const double builds = hurried && confined ? 0.25 : 2 + static_cast<double>(batch_.size()) / 32;
  const Timeouts timeouts{settings_.timeout / (hurried ? 20 : 1), settings_.timeout * builds};
  last_location_.reset();
  Reply<Job> reply = worker_.call(job, timeouts, stop_, [&](const nlohmann::json& event) {
    if (event.contains("plan")) last_plan_ = event["plan"].get<TestPlan>();
    if (event.contains("progress") && on_progress) on_progress(event["progress"]);
  });
  if (!reply.result) built_ = false;
  pass_on_output(!reply.result && reply.fault.kind == Fault::Kind::crash ? &reply.fault : nullptr);
  return reply;
}

CaseResult CaseWorker::result_of(const Fault& fault) {
  CaseResult result{.detail = fault.detail, .symptom = fault.detail};
  switch (fault.kind) {
    case Fault::Kind::crash:
      result.status = CaseStatus::crash;
      // Numbers in its last words, such as addresses, change from one crash to the next.
      if (result.symptom.find(last_words) != std::string::npos)
        std::erase_if(result.symptom, [](char c) { return c >= '0' && c <= '9'; });
      break;
    case Fault::Kind::timeout:
      result.status = CaseStatus::timeout;
      result.symptom = "no answer";
      break;
    case Fault::Kind::api_error:
    case Fault::Kind::unavailable:
      result.status = CaseStatus::error;
      break;
    case Fault::Kind::build_error:
    case Fault::Kind::wrong_result:
      result.status = CaseStatus::fail;
      result.symptom = refused_symptom;
      break;
    case Fault::Kind::bad_input:
      throw InputError(fault.detail);
    case Fault::Kind::internal:
      result.status = CaseStatus::internal;
      return result;
  }
  if (fault.phase == Phase::build) result.detail.insert(0, "while building: ");
  return result;
}

template <class Job>
CaseResult CaseWorker::result_of(const Reply<Job>& reply) {
  if (!reply.result) return result_of(reply.fault);
  const CaseOutcome& outcome = *reply.result;
  if (outcome.skipped) return {.status = CaseStatus::skip, .detail = outcome.remark};
  if (outcome.verdict.passed())
    return {.detail = outcome.remark,
            .average_ns = outcome.average_ns,
            .best_ns = outcome.best_ns,
            .accuracy = outcome.accuracy};
  last_location_ = outcome.location;
  // On a CPU, writes beyond the guards may have damaged the process.
  if (outcome.location.symptom == "stray write" && !settings_.definitions.empty()) restart();
  return {.status = CaseStatus::fail,
          .detail = outcome.verdict.worst,
          .symptom = outcome.location.symptom,
          .accuracy = outcome.accuracy};
}

std::optional<CaseResult> CaseWorker::build(const std::vector<std::string>& batch) {
  if (built_ && batch == batch_) return std::nullopt;
  batch_ = batch;
  confined = false;
  BuildBatchJob job{target_, batch_};
  if (settings_.definitions.contains(batch_.at(0)))
    job.definition = settings_.definitions.at(batch_[0]);
  const Reply reply = call(job);
  built_ = reply.result.has_value();
  if (built_) return std::nullopt;
  return result_of(reply.fault);
}

CaseResult CaseWorker::run(const CaseInfo& info, const std::function<void(double)>& on_progress) {
  if (const std::optional<CaseResult> failure = build(batch_)) return *failure;
  const Stopwatch stopwatch;
  confined = info.upsets_driver;
  CaseResult result = result_of(
      call(RunCaseJob{info.name, info.timed ? settings_.passes : 1, folder()}, on_progress));
  result.seconds = stopwatch.seconds();
  if (!info.timed) result.average_ns = result.best_ns = 0;
  return result;
}

CaseResult CaseWorker::run(const TestPlan& plan) {
  built_ = false;
  return result_of(call(RunPlanJob{target_.device, plan, folder()}));
}

void CaseWorker::restart() {
  worker_.reset();
  built_ = false;
}

}  // namespace clproof

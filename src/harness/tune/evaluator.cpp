#include "harness/tune/evaluator.hpp"

#include "harness/check/sanitizing.hpp"
#include "harness/measure/sampling.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>

namespace clproof {
namespace {

constexpr double first_launch_timeout = 40;
constexpr double build_timeout = 120;

Candidate rejected_by(const Macros& macros, const Fault& fault) {
  const bool timed_out = fault.kind == Fault::Kind::timeout;
  return {macros, status_of(fault), fault.detail + (timed_out ? "; a longer timeout may do" : "")};
}

// Each worker has copies of the buffers on the device, for restoring, and their bounds on the host.
std::size_t workers_that_fit(const DeviceInfo& device, std::uint64_t buffer_bytes) {
  constexpr std::uint64_t context_bytes = 1 << 30;
  const auto host = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  const std::uint64_t on_device = device.global_memory_bytes / (2 * buffer_bytes + context_bytes);
  return std::max<std::uint64_t>(1,
                                 std::min(on_device, host / (10 * buffer_bytes + context_bytes)));
}

}  // namespace

Evaluator::Evaluator(const Tunable& tunable, const TuneRequest& request,
                     const DescribedDevice& device, std::size_t max_kept, std::stop_token stop)
    : definition_(tunable.definition),
      request_(request),
      device_(device.info()),
      stop_(std::move(stop)),
      adapts_timeout_(tunable.is_users() && !request.timeout) {
  // There is no program cache, because the losers would only fill it.
  target_.bench = {
      .device = DeviceAddress::of(device), .flags = request.flags, .scale = request.scale};
  target_.workload = tunable.name;
  target_.options.shared_folder = folder_.path();
  target_.max_kept = max_kept;
  // A workload builds and launches in one step.
  timeouts_.launch =
      request.timeout.value_or(tunable.is_users() ? first_launch_timeout : build_timeout);
  timeouts_.build =
      tunable.is_users() ? std::max(timeouts_.launch, build_timeout) : timeouts_.launch;
}

IsolatedWorker& Evaluator::builder_of(const Macros& macros) {
  // One from a journal has not been built yet.
  if (workers_.empty()) workers_.emplace_back(request_.worker_command);
  return workers_[builders_[macros]];
}

TuneTarget Evaluator::target_for(const IsolatedWorker& worker) const {
  TuneTarget target = target_;
  if (!worker.has_process()) target.definition = definition_;
  return target;
}

Candidate Evaluator::judge_fault(const Macros& macros, const Fault& fault) {
  // Once one candidate has run, a mismatch is the fault of another's values, not of the file.
  const bool has_run = jobs_ > 0;
  if (fault.kind != Fault::Kind::bad_input || !has_run) require_device_fault(fault);
  if (fault.kind == Fault::Kind::unavailable && !has_run) throw UnavailableError(fault.detail);
  if (fault.stage == JobStage::reference) throw ReferenceFailure(fault.detail);
  if (fault.stage == JobStage::none) return rejected_by(macros, fault);
  target_.options.runs_optional_stages = false;
  return {macros, ResultStatus::fail, fault.detail};
}

Candidate Evaluator::judge(const Macros& macros, const Reply<VerifyCandidateJob>& reply,
                           double seconds) {
  if (!reply.result) return judge_fault(macros, reply.fault);
  const auto& [status, verification, refusal, ends_search] = *reply.result;
  if (ends_search) throw InputError(refusal);
  if (first_refusal.empty()) first_refusal = refusal;
  if (jobs_ == 0 && (verification.passed || verification.buffer_bytes > 0)) {
    jobs_ = std::min(request_.jobs, workers_that_fit(device_, verification.buffer_bytes));
    if (adapts_timeout_) timeouts_.launch = std::ceil(10 + 10 * seconds);
  }
  if (!verification.passed) return {macros, status, verification.detail};
  if (remark_.empty()) remark_ = verification.detail;
  return {macros, status};
}

std::vector<Macros> Evaluator::verify(std::vector<Macros> waiting, bool thorough,
                                      const std::function<bool()>& may_start,
                                      const std::function<void(const Candidate&)>& on_rejection) {
  std::vector<Macros> passed;
  const Stopwatch stopwatch;
  while (workers_.size() < std::min(std::max<std::size_t>(jobs_, 1), waiting.size()))
    workers_.emplace_back(request_.worker_command);

  std::function<void(std::size_t)> start_next = [&](std::size_t index) {
    const auto next = std::find_if(waiting.begin(), waiting.end(), [&](const Macros& macros) {
      return !builders_.contains(macros) || builders_.at(macros) == index;
    });
    if (next == waiting.end() || !may_start()) return;
    const VerifyCandidateJob job{target_for(workers_[index]), *next, thorough};
    builders_[job.macros] = index;
    waiting.erase(next);
    const auto task = [&, index, job, timeouts = timeouts_](const std::stop_token& stop) {
      const Reply reply = workers_[index].call(job, timeouts, stop);
      if (reply.result && reply.result->verification.strayed) workers_[index].reset();
      pool_.deliver([&, index, job, reply] {
        const Candidate candidate = judge(job.macros, reply, stopwatch.seconds());
        candidate.passed() ? passed.push_back(job.macros) : on_rejection(candidate);
        start_next(index);
      });
    };
    pool_.add(task, index);
  };
  for (std::size_t index = 0; index < workers_.size(); ++index) start_next(index);
  pool_.run(workers_.size(), stop_);
  return passed;
}

Candidate Evaluator::time(const Macros& macros, std::size_t min_runs, double seconds_to_beat,
                          std::vector<double>& seconds) {
  IsolatedWorker& worker = builder_of(macros);
  const Reply reply = worker.call(
      TimeCandidateJob{target_for(worker), macros, min_runs, seconds_to_beat}, timeouts_, stop_);
  if (!reply.result) {
    // It has been built before, so only a change in its files could make it bad input.
    require_device_fault(reply.fault);
    return rejected_by(macros, reply.fault);
  }
  seconds.insert(seconds.end(), reply.result->begin(), reply.result->end());
  return {macros, ResultStatus::pass, "", summarise_samples(seconds)};
}

Sanitization Evaluator::sanitize(const Macros& macros) {
  IsolatedWorker& worker = builder_of(macros);
  const Reply reply = sanitize_on(worker, [&] {
    return worker.call(SanitizeCandidateJob{target_for(worker), macros},
                       sanitizer_timeouts(timeouts_.launch), stop_);
  });
  if (reply.result) return *reply.result;
  if (reply.fault.stage == JobStage::none) require_device_fault(reply.fault);
  return sanitization_after(reply.fault);
}

}  // namespace clproof

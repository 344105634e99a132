#include "kernels/diagnose/kernel_judge.hpp"

#include "core/runtime/program_file.hpp"
#include "harness/check/sanitizing.hpp"
#include "kernels/capture/sources.hpp"
#include "kernels/sanitizer/parsing/clang.hpp"

#include <fmt/format.h>

namespace clproof::kernels {
namespace {

using capture::CapturedLaunch;
using capture::Omission;

JudgedKernel counts_of(const capture::CapturedKernel& kernel) {
  JudgedKernel judged;
  judged.counts = {.name = kernel.name,
                   .launches = kernel.launches,
                   .left_out = kernel.left_out,
                   .refusal = kernel.refusal};
  if (kernel.timed > 0) {
    judged.counts.seconds =
        kernel.seconds * static_cast<double>(kernel.launches) / static_cast<double>(kernel.timed);
  }
  return judged;
}

// A kernel with no judged launch is never a pass.
void skip_if_unjudged(JudgedKernel& judged, std::string detail) {
  if (judged.counts.judged > 0 || is_failure(judged.result.status)) return;
  for (const auto& [omission, count] : judged.counts.left_out) {
    if (detail.empty()) detail = fmt::format("launches {}", reason_for(omission));
  }
  judged.result = {.status = ResultStatus::skip, .detail = detail};
}

// Equal contents are stored once, so launches that did just the same have the same record.
std::string identity_of(CapturedLaunch launch) {
  capture::LaunchRecord& record = launch.record;
  record.number = record.slot = 0;
  record.novelty = {};
  return digest(cbor_of(launch));
}

// Memory that nothing has written holds whatever the process left there, which evidence must not.
Subject without_leftovers(Subject subject) {
  CapturedLaunch& launch = subject.launch.value();
  for (std::size_t index = 0; index < launch.record.memory.size(); ++index) {
    capture::MemoryRecord& memory = launch.record.memory[index];
    if (memory.is_set) continue;
    const bool is_unchanged = launch.results && launch.results->at(index) == memory.contents;
    std::ranges::fill(memory.contents, 0);
    if (is_unchanged) launch.results.value().at(index) = memory.contents;
  }
  return subject;
}

class KernelJudge {
 public:
  KernelJudge(const capture::CapturedKernel& kernel, Subject common, const DiagnoseRequest& request,
              const std::stop_token& stop)
      : kernel_(kernel),
        subject_(std::move(common)),
        request_(request),
        worker_(request.settings.worker_command, worker_timeouts(request.capture.timeout), stop),
        judged_(counts_of(kernel)) {}

  JudgedKernel judge() {
    const Stopwatch stopwatch;
    if (kernel_.is_unbuilt()) judge_build();
    for (const CapturedLaunch& launch : kernel_.captured) {
      if (const std::optional<Omission> omission = judge_unless_stopped(launch)) {
        ++judged_.counts.left_out[*omission];
      } else {
        ++judged_.counts.judged;
      }
    }
    skip_if_unjudged(judged_, obstacle_);
    judged_.result.seconds = stopwatch.seconds();
    return std::move(judged_);
  }

 private:
  // The program may have ended for another reason, while it happened to be building.
  void judge_build() {
    const Reply parsed = worker_.call(ListEditsJob{subject_});
    const bool has_kernel = parsed.result && !parsed.result->kernels.empty();
    judged_.counts.name = subject_.kernel = has_kernel ? parsed.result->kernels[0] : "unknown";
    obstacle_ = "the program ended while it was being built";
    const std::optional<Fault> fault = worker_.replay(subject_);
    if (!fault || !is_crash_or_hang(*fault)) return;
    judged_.result = result_of(*fault);
    judged_.result.sanitization = {.obstacle = "it could not be built"};
    judged_.result.blame = {Blame::Party::driver,
                            "Clang accepts the source, and no build may crash"};
    if (!parsed.result)
      judged_.result.blame = {Blame::Party::unknown, "first mend this: " + parsed.fault.detail};
    if (parsed.result && fault->kind == Fault::Kind::timeout)
      judged_.result.blame = {Blame::Party::unknown, "a longer --timeout may do"};
    judged_.example = subject_;
  }

  static bool is_crash_or_hang(const Fault& fault) {
    return fault.kind == Fault::Kind::crash || fault.kind == Fault::Kind::timeout;
  }

  // Each process takes a kernel as new.
  static std::size_t place_of(const CapturedLaunch& launch) {
    return static_cast<std::size_t>(std::min(launch.record.novelty, capture::Novelty::shape));
  }

  bool has_time_for(const CapturedLaunch& launch) const {
    // By novelty.
    constexpr std::array limits{10.0, 30.0, 60.0};
    return !launch.results || !request_.capture.settings.launches.empty() ||
           seconds_.at(place_of(launch)) < limits.at(place_of(launch));
  }

  std::optional<Omission> judge_unless_stopped(const CapturedLaunch& launch) {
    try {
      if (!judged_.counts.left_out.contains(Omission::interrupted)) return judge(launch);
    } catch (const Cancelled&) {
      // Those before it still count.
    }
    return Omission::interrupted;
  }

  std::optional<Omission> judge(const CapturedLaunch& launch) {
    if (is_failure(judged_.result.status)) return Omission::after_failure;
    const std::string identity = identity_of(launch);
    if (passed_.contains(identity)) return std::nullopt;
    if (!has_time_for(launch)) return obstacle_.empty() ? Omission::time : Omission::obstacle;
    const Stopwatch stopwatch;
    subject_.launch = launch;
    const std::optional<LaunchVerdict> verdict = launch.results ? of_finished() : of_unfinished();
    seconds_.at(place_of(launch)) += stopwatch.seconds();
    if (!verdict) return Omission::unfinished;
    if (verdict->result.status == ResultStatus::skip) {
      obstacle_ = verdict->result.detail;
      return Omission::obstacle;
    }
    add(*verdict, launch.record.number);
    passed_.insert(identity);
    return std::nullopt;
  }

  CompareBuilds comparison(bool replays) {
    return [this, replays](const OtherBuild& other) {
      // A build that failed or took too long would do so for every launch.
      if (lost_.contains(other)) return lost_.at(other);
      const BuildComparison answer = worker_.compare(subject_, other, replays);
      if (answer.outcome == BuildComparison::Outcome::inconclusive && !worker_.has_process())
        lost_[other] = answer;
      return answer;
    };
  }

  Sanitization sanitize() {
    Sanitization found = worker_.sanitize(subject_);
    const auto rename = [&](WorkItemStep& step) {
      for (SourceLine& line : step.stack)
        line.file = capture::original_name(line.file, subject_.data);
    };
    for (Finding& finding : found.findings) {
      rename(finding.step);
      if (finding.other) rename(*finding.other);
    }
    return found;
  }

  LaunchVerdict of_finished() {
    try {
      return verdict_on(sanitize(), request_.settings.sanitizer.is_strict, comparison(false),
                        comparison(true));
    } catch (const sanitizer::Obstacle& obstacle) {
      return {{.status = ResultStatus::skip, .detail = obstacle.what()}};
    }
  }

  // Nothing if the program just ended during the launch, which is clean and can run to its end.
  std::optional<LaunchVerdict> of_unfinished() {
    std::optional<Fault> fault = subject_.launch.value().fault;
    // Some drivers compile in the first launch, so a hang would get the time of a build.
    if (!fault || fault->kind == Fault::Kind::timeout)
      worker_.timeouts.build = std::max(worker_.timeouts.launch, 10.0);
    if (!fault) fault = worker_.replay(subject_);
    if (fault && !is_crash_or_hang(*fault) && fault->kind != Fault::Kind::api_error) fault.reset();
    Sanitization found;
    try {
      found = sanitize();
    } catch (const sanitizer::Obstacle& obstacle) {
      found.obstacle = obstacle.what();
    }
    if (!fault && !found.has_error()) return std::nullopt;
    const bool is_strict = request_.settings.sanitizer.is_strict;
    LaunchVerdict verdict{
        with_sanitization(fault ? result_of(*fault) : CaseResult(), found, is_strict)};
    verdict.result.blame = blame_for(verdict.result, is_strict, [&](const OtherBuild& other) {
      const BuildComparison answer = comparison(true)(other);
      if (answer.outcome == BuildComparison::Outcome::differs) verdict.witness = other;
      return answer;
    });
    return verdict;
  }

  void add(const LaunchVerdict& verdict, std::uint64_t number) {
    CaseResult& result = judged_.result;
    const Sanitization& later = verdict.result.sanitization.value();
    Sanitization all = later;
    if (const std::optional<Sanitization>& earlier = result.sanitization) {
      add_findings(all.findings, earlier->findings);
      if (all.is_complete()) all.obstacle = earlier->obstacle;
    }
    const bool has_failed = is_failure(verdict.result.status);
    if (has_failed || !judged_.example) {
      judged_.example = without_leftovers(subject_);
      judged_.witness = verdict.witness;
      judged_.passed_unoptimised = verdict.passed_unoptimised;
      judged_.counts.launch = number;
    }
    if (has_failed || result.detail.empty()) {
      result = verdict.result;
      if (!result.detail.empty()) result.detail.insert(0, fmt::format("launch {}: ", number));
    }
    result.sanitization = std::move(all);
  }

  const capture::CapturedKernel& kernel_;
  Subject subject_;
  const DiagnoseRequest& request_;
  LaunchWorker worker_;
  JudgedKernel judged_;
  /// Why the last launch that could not be judged could not be.
  std::string obstacle_;
  std::set<std::string> passed_;
  std::map<OtherBuild, BuildComparison> lost_;
  /// Those spent on the launches of each novelty.
  std::array<double, 3> seconds_{};
};

}  // namespace

JudgedKernel judge_kernel(const capture::CapturedKernel& kernel, const Subject& common,
                          const DiagnoseRequest& request, const std::stop_token& stop) {
  return KernelJudge(kernel, common, request, stop).judge();
}

JudgedKernel unjudged_kernel(const capture::CapturedKernel& kernel, Omission omission,
                             const std::string& detail) {
  JudgedKernel judged = counts_of(kernel);
  if (kernel.is_unbuilt()) judged.counts.name = "unknown";
  if (!kernel.captured.empty()) judged.counts.left_out[omission] += kernel.captured.size();
  skip_if_unjudged(judged, detail);
  return judged;
}

}  // namespace clproof::kernels

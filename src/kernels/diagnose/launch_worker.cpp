#include "kernels/diagnose/launch_worker.hpp"

#include "kernels/sanitizer/parsing/clang.hpp"

namespace clproof::kernels {

Sanitization LaunchWorker::sanitize(const Subject& subject) {
  const Reply reply = sanitize_on(worker_, [&] { return call(SanitizeLaunchJob{subject}); });
  if (reply.result) return *reply.result;
  if (reply.fault.stage == JobStage::none) throw sanitizer::Obstacle(reply.fault.detail);
  return sanitization_after(reply.fault);
}

BuildComparison LaunchWorker::compare(const Subject& subject, const OtherBuild& other,
                                      bool replays) {
  if (other.is_on_reference_device && !subject.reference_device) return {};
  const Reply reply = call(CompareLaunchJob{subject, other, replays});
  if (reply.result) return *reply.result;
  if (replays) return comparison_after(reply.fault, other);
  return {BuildComparison::Outcome::inconclusive, reply.fault.detail};
}

std::optional<Fault> LaunchWorker::replay(const Subject& subject) {
  const Reply reply = call(ReplayJob{subject});
  return reply.result ? std::nullopt : std::optional(reply.fault);
}

}  // namespace clproof::kernels

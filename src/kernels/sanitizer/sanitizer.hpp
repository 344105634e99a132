#pragma once

#include "harness/check/finding.hpp"
#include "kernels/description/description.hpp"
#include "kernels/program_cache.hpp"
#include "kernels/sanitizer/instrument.hpp"

namespace clproof::kernels {

/// What each of a plan's buffers holds, gaps included.
using Contents = std::vector<Array>;

/// Rewrites kernels so that they check themselves. The driver may crash or hang, so this is for a
/// worker process. It starts another, to run Clang in.
class Sanitizer {
 public:
  /// Only a process that is not clproof's own program need set it.
  static inline std::vector<std::string> worker_command{"/proc/self/exe", "worker"};

  explicit Sanitizer(TestContext& context)
      : programs(context), instrumenter(context, worker_command) {}

  /// Makes a plan's launches with the rewritten kernels, up to the first that has an error. Only
  /// the buffers' initial values matter: one that has none is uninitialised until a launch may have
  /// written it, and only `scratch` memory may be left so. `code` gives the lines of a source that
  /// is not a file of its own. What cannot be instrumented, built or launched is an `obstacle`.
  ///
  /// `results` is optional, and is of use only with no error and no obstacle.
  Sanitization sanitize(const TestPlan& plan, const KernelCode& code, Contents* results = nullptr,
                        bool is_unoptimised = false);

  ProgramCache programs;
  sanitizer::Instrumenter instrumenter;

 private:
  void run_launches(TestPlan plan, Contents* results, bool is_unoptimised, Sanitization& found);
};

}  // namespace clproof::kernels

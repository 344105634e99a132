#pragma once

#include "harness/check/test_context.hpp"
#include "harness/workers/isolated_worker.hpp"
#include "kernels/sanitizer/instrumented.hpp"
#include "kernels/sanitizer/parsing/outline.hpp"
#include "kernels/sanitizer/parsing/simplifications.hpp"

namespace clproof {
class Server;
}

namespace clproof::kernels::sanitizer {

struct InstrumentedBuilds {
  /// It only says whether there is anything to report, so most kernels need no other.
  Instrumented fast;
  Instrumented reporting;
  /// The options to build either with.
  std::string options;
};

/// A source, with all that Clang needs to read it as its driver does.
struct ParseRequest {
  std::string source;
  /// The first that the source is valid in is used.
  std::vector<Dialect> dialects;
  std::vector<std::string> preprocessor_options;
  std::string driver_options;
};

/// Reads a plan's source as the context's device would compile it. Drivers have their own LLVM, so
/// Clang's library is loaded in another process: a worker that `worker_command` starts. It
/// remembers its last few answers. Each function throws Obstacle.
class Instrumenter {
 public:
  Instrumenter(TestContext& context, std::vector<std::string> worker_command)
      : context_(context), worker_(std::move(worker_command)) {}

  std::shared_ptr<const InstrumentedBuilds> instrument(const TestPlan& plan, const Launch& launch);
  /// Of the kernels that the plan launches.
  std::shared_ptr<const Outline> outline(const TestPlan& plan);
  Simplifications simplifications(const TestPlan& plan);

 private:
  template <class Result>
  using Answers = std::map<std::string, std::shared_ptr<const Result>>;

  ParseRequest request_for(const TestPlan& plan);
  template <class Job>
  Job::Result call(const Job& job);

  TestContext& context_;
  IsolatedWorker worker_;
  Answers<std::map<std::string, std::string>> macros_;
  Answers<InstrumentedBuilds> builds_;
  Answers<Outline> outlines_;
};

/// That worker's side.
void serve_instrumenting(Server& server);

}  // namespace clproof::kernels::sanitizer

#pragma once

#include <clproof/error.hpp>
#include <clproof/program.hpp>
#include "core/runtime/quirks.hpp"
#include "harness/measure/verdict.hpp"

#include <functional>
#include <string>

namespace clproof {

/// A device computed wrong results in a program's self-test, with every workaround too.
class SelfTestError : public Error {
 public:
  SelfTestError(const std::string& message, Verdict failed)
      : Error(message), verdict(std::move(failed)) {}

  /// The verdict on the program with no workaround.
  Verdict verdict;
};

/// A workload's program, and its test against known answers.
struct SelfTest {
  /// A name such as "pricing/greeks".
  std::string workload;
  std::function<std::string(const quirks::Workaround&)> source;
  /// The test should launch in the job's own shapes: some drivers compile again for each shape.
  std::function<Verdict(const Program&, const quirks::Workaround&)> run;
};

struct TestedProgram {
  Program program;
  quirks::Workaround workaround;
  /// A message for the user, which is empty if no workaround was needed.
  std::string notice;
};

/// Builds a program with the first workaround, or none, under which it passes its self-test. Only
/// programs that passed are cached or dumped, so one from the cache or a file is not tested again.
TestedProgram build_tested(const Context& context, const SelfTest& test,
                           const BuildOptions& options);

}  // namespace clproof

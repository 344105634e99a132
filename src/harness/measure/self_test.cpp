#include "harness/measure/self_test.hpp"

#include "core/base/text.hpp"
#include "core/runtime/program_file.hpp"

#include <fmt/core.h>

#include <exception>
#include <optional>
#include <set>

namespace clproof {
namespace {

// Change it when a self-test grows, so that cached programs are tested again.
constexpr std::string_view tested_tag = "self-test 1";

BuildOptions options_with(const quirks::Workaround& workaround, BuildOptions options) {
  if (!workaround.flags.empty()) options.flags += fmt::format(" {}", workaround.flags);
  return options;
}

class TestedBuild {
 public:
  TestedBuild(const Context& context, const SelfTest& test, const BuildOptions& options)
      : context_(context), test_(test), options_(options) {}

  TestedProgram from_file() const {
    std::exception_ptr first_refusal;
    for (const quirks::Workaround& workaround : quirks::workarounds) {
      try {
        return accept({context_, test_.source(workaround), options_}, workaround);
      } catch (const InputError&) {
        if (!first_refusal) first_refusal = std::current_exception();
      }
    }
    std::rethrow_exception(first_refusal);
  }

  std::optional<TestedProgram> from_cache() const {
    for (const quirks::Workaround& workaround : quirks::workarounds) {
      const std::string source = test_.source(workaround);
      const BuildOptions options = options_with(workaround, options_);
      if (const auto program = CacheEntry(context_, source, options, tag_of(workaround)).load()) {
        return accept(*program, workaround);
      }
    }
    return std::nullopt;
  }

  TestedProgram from_source() const {
    std::set<std::string> tried;
    Verdict first_failure;
    for (const quirks::Workaround& workaround : quirks::workarounds) {
      const std::string source = test_.source(workaround);
      const BuildOptions options = options_with(workaround, options_);
      if (!tried.insert(options.flags + source).second) continue;
      try {
        const Program program(
            context_, source,
            {.flags = options.flags, .cache_directory = {}, .check_arguments = false});
        const Verdict verdict = test_.run(program, workaround);
        if (verdict.passed()) {
          CacheEntry(context_, source, options, tag_of(workaround)).store(program);
          return accept(program, workaround);
        }
        if (first_failure.passed()) first_failure = verdict;
      } catch (const OpenClError&) {
        // A workaround's own trouble must not hide the first cause.
        if (first_failure.passed()) throw;
      }
    }
    const char* hint =
        options_.flags.empty() ? "'clproof check' tests the driver" : "check the compiler's flags";
    throw SelfTestError(
        fmt::format("{}, and no workaround helps: {}; {}", failure(), first_failure.worst, hint),
        first_failure);
  }

 private:
  // A workaround's entry is evidence that one program failed. Another tuning may give the same
  // source with no failure, so the entry also names the program that it stands in for.
  std::string tag_of(const quirks::Workaround& workaround) const {
    if (workaround.name.empty()) return std::string(tested_tag);
    return std::string(tested_tag) + digest(test_.source(quirks::workarounds.front()));
  }

  std::string failure() const {
    return fmt::format("{} fails its self-test on {}", test_.workload,
                       printable(context_.device().info().name));
  }

  TestedProgram accept(const Program& program, const quirks::Workaround& workaround) const {
    if (workaround.name.empty()) return {program, workaround};
    return {
        program, workaround,
        fmt::format("{}, so it runs {}, which is right but slower", failure(), workaround.name)};
  }

  const Context& context_;
  const SelfTest& test_;
  const BuildOptions& options_;
};

}  // namespace

TestedProgram build_tested(const Context& context, const SelfTest& test,
                           const BuildOptions& options) {
  const TestedBuild build(context, test, options);
  if (!options.binary.empty()) return build.from_file();
  if (const std::optional<TestedProgram> cached = build.from_cache()) return *cached;
  return build.from_source();
}

}  // namespace clproof

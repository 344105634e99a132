#pragma once

#include <clproof/error.hpp>
#include "core/base/output_file.hpp"
#include "core/base/temporary_folder.hpp"
#include "core/formats/npy.hpp"
#include "kernels/calls.hpp"
#include "kernels/catalogue.hpp"
#include "kernels/kernel_files.hpp"
#include "kernels/sanitizer/sanitizer.hpp"
#include "kernels/worker/jobs.hpp"

#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

namespace clproof::kernels {

/// Runs a test in an empty folder, and verifies kernel files in this process as a worker would.
class KernelFolder : public testing::Test {
 protected:
  KernelFolder() {
    Sanitizer::worker_command = installed_worker_command();
    std::filesystem::current_path(folder_.path());
  }
  ~KernelFolder() override { std::filesystem::current_path(root_); }

  std::filesystem::path data(const std::string& name) const { return root_ / "tests/data" / name; }
  TestContext& context() { return context_; }

  static void save(const std::string& name, const Array& values) {
    write_npy(name, values.type(), values.bytes());
  }

  static ChosenKernel chosen(const std::filesystem::path& file, const KernelChoices& choices = {}) {
    return choose_kernel("kernel/k", read_kernel_file(file), choices);
  }

  /// Gives "pass: " and the remark, "fail: " and what is wrong, or "refused: " and the mistake.
  std::string verdict_of(const std::filesystem::path& file, const KernelChoices& choices = {}) {
    try {
      const PlanResult result =
          build_case(case_of(chosen(file, choices)).definition, context_).run("");
      return result.passed() ? "pass: " + result.remark : "fail: " + result.verdict.worst;
    } catch (const InputError& error) {
      return std::string("refused: ") + error.what();
    }
  }

 private:
  std::filesystem::path root_ = std::filesystem::current_path();
  TemporaryFolder folder_;
  TestContext context_{Context(default_device()),
                       "",
                       default_check_seed,
                       {.phase = [](Phase /*phase*/) {},
                        .plan = [](const TestPlan& /*plan*/) {},
                        .progress = [](double /*fraction*/) {},
                        .stage = [](JobStage /*stage*/, const std::string& /*text*/) {}}};
};

/// Matches a verdict that starts with the status and has the texts, which bars separate.
inline auto is_verdict(const std::string& status, const std::string& texts = "") {
  std::vector<testing::Matcher<std::string>> parts{testing::StartsWith(status + ": ")};
  for (const std::string& text : split(texts, "|")) parts.emplace_back(testing::HasSubstr(text));
  return testing::AllOfArray(parts);
}

}  // namespace clproof::kernels

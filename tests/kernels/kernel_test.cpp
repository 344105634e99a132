// KernelTest, as a user's program calls it.

#include <clproof/error.hpp>
#include <clproof/kernel_test.hpp>
#include "kernels/kernel_folder.hpp"

#include <cstdint>
#include <stop_token>

namespace clproof::kernels {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::Pair;
using testing::StartsWith;
using testing::ThrowsMessage;

using KernelTests = KernelFolder;

// It crashes if k is 8. All these tests share its few programs.
KernelTest scale_test(int k = 2) {
  const char* source = R"(kernel void scale(int k, global float* x) {
    if (k == 8) *(volatile global float*)(size_t)k = 0;
    x[get_global_id(0)] *= k;
  })";
  KernelTest test(source, "scale", std::vector<std::size_t>{4}, {"GROUP"});
  test.argument("k", k).set("parameters.GROUP", {1});
  test.input("x", std::vector{1.0F, 2.0F, 3.0F, 4.0F}).expect("x", std::vector{2.0, 4.0, 6.0, 8.0});
  return test;
}

// With a device, a call needs no worker to find one. Sanitizing would cost another build.
KernelOptions on_device(KernelOptions options = {}) {
  options.device = default_device();
  options.sanitize = false;
  return options;
}

auto is_candidate(const char* group, const char* status) {
  return testing::AllOf(Field(&KernelResult::status, status),
                        Field(&KernelResult::parameters, ElementsAre(Pair("GROUP", group))));
}

TEST_F(KernelTests, VerifyTimeAndSave) {
  const KernelTest test = scale_test();
  const KernelResult timed = test.bench({.timeout = 100});
  EXPECT_EQ(timed.status, "pass");
  EXPECT_GT(timed.time.median, 0);
  EXPECT_GE(timed.time.count, 5);
  EXPECT_EQ(verdict_of(test.save("saved")), "pass: ");

  const KernelResult wrong = scale_test(3).bench(on_device());
  EXPECT_EQ(wrong.status, "fail");
  EXPECT_THAT(wrong.detail, HasSubstr("4 of 4 values wrong"));
  EXPECT_EQ(wrong.time.count, 0);
}

TEST_F(KernelTests, ACrashIsACrashInCheckBenchAndTune) {
  const KernelTest test = scale_test(8);
  EXPECT_EQ(test.check(on_device()).status, "crash");
  EXPECT_EQ(test.bench(on_device()).status, "crash");
  EXPECT_THAT(test.tune(on_device()), ElementsAre(is_candidate("1", "crash")));
}

TEST_F(KernelTests, CheckSanitizesByDefault) {
  KernelTest test = scale_test();
  test.set("global", {5});
  const KernelResult result = test.check({.device = default_device()});
  EXPECT_EQ(result.status, "fail");
  EXPECT_TRUE(result.sanitized);
  EXPECT_EQ(result.blame, "kernel");
  ASSERT_FALSE(result.findings.empty());
  const KernelFinding& first = result.findings[0];
  EXPECT_EQ(first.kind + ' ' + first.severity, "out-of-bounds error");
  EXPECT_EQ(first.line, 3);
  EXPECT_THAT(first.work_item, ElementsAre(4));
  EXPECT_THAT(first.report, HasSubstr("x[get_global_id(0)] *= k;"));
}

TEST_F(KernelTests, TuneComputedValuesUnderAFunctionWithinLimits) {
  KernelTest test = scale_test();
  test.parameter("GROUP", std::vector<std::uint8_t>{2, 3, 1, 4, 5});
  test.constraint([](const ParameterValues& values) { return values["GROUP"] % 2 == 1; });
  EXPECT_THAT(test.tune(on_device()),
              ElementsAre(is_candidate("1", "pass"), is_candidate("3", "invalid"),
                          is_candidate("5", "invalid")));
  EXPECT_THAT([&] { test.save("saved"); }, ThrowsMessage<InputError>(HasSubstr("a function")));

  // A wrong kernel is not timed, so these searches are quick.
  test.argument("k", 3);
  EXPECT_THAT(test.tune(on_device({.settings = {{"GROUP", "1"}}})),
              ElementsAre(is_candidate("1", "fail")));
  test.parameter("GROUP", {1, 3, 5});
  EXPECT_EQ(test.tune(on_device({.evaluations = 1})).size(), 1);
  EXPECT_EQ(test.tune(on_device({.budget = 1e-6})).size(), 1);
}

TEST_F(KernelTests, AStopGivesTheCandidatesSoFarOrElseThrows) {
  KernelTest test = scale_test();
  test.parameter("GROUP", {1, 2, 4});
  std::stop_source stop;
  std::vector<std::uint64_t> thousandths;
  const Control control{stop.get_token(), [&](std::uint64_t done, std::uint64_t total) {
                          thousandths.push_back(1000 * done / total);
                          stop.request_stop();
                        }};
  EXPECT_THAT(test.tune(on_device(), control), ElementsAre(is_candidate("1", "pass")));
  EXPECT_THAT(thousandths, ElementsAre(333));
  EXPECT_THROW(test.check({}, control), Cancelled);
  EXPECT_THROW(test.check(on_device(), control), Cancelled);
  EXPECT_THROW(test.bench(on_device(), control), Cancelled);
  EXPECT_THROW(test.tune(on_device(), control), Cancelled);
}

TEST_F(KernelTests, MistakesAreNamedAsTheCallerWroteThem) {
  const auto message_of = [](const KernelTest& test, const KernelOptions& options = {}) {
    try {
      return "no mistake: " + test.check(on_device(options)).status;
    } catch (const InputError& error) {
      return std::string(error.what());
    }
  };
  EXPECT_THAT(
      message_of(scale_test().input("x", std::vector(4, 1.0))),
      StartsWith("input(\"x\"): the kernel takes global float*, but the array holds double"));
  EXPECT_THAT(message_of(scale_test().set("arguments.x.size", "4 /")),
              StartsWith("arguments.x.size: in '4 /', there is a mistake"));
  EXPECT_EQ(message_of(scale_test(), {.settings = {{"TILE", "1"}}}),
            "settings: the kernel has no parameter 'TILE'");
  EXPECT_THAT(message_of(scale_test(), {.strict = true}), StartsWith("strict needs the sanitizer"));
  EXPECT_THAT(message_of(scale_test(), {.timeout = 0}), StartsWith("timeout must be"));
  EXPECT_EQ(message_of(scale_test(), {.compiler_flags = "-no-such-option"}),
            "the compiler refuses the options in compiler_flags; check them");
  EXPECT_EQ(
      message_of(scale_test().constraint([](const ParameterValues& /*values*/) { return false; })),
      "constraints: no combination of the parameters meets these");
  EXPECT_EQ(message_of(scale_test().constraint(
                [](const ParameterValues& values) { return values.number("TILE") > 1; })),
            "the kernel has no parameter 'TILE'");
}

}  // namespace
}  // namespace clproof::kernels

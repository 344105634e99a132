// A kernel passes only by a check that could have failed, and fails only for its own faults.

#include <clproof/fill.hpp>
#include "core/base/input_file.hpp"
#include "core/base/text.hpp"
#include "kernels/kernel_folder.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <ranges>

namespace clproof::kernels {
namespace {

using testing::HasSubstr;
using testing::Not;

struct VerdictRow {
  /// The kernel's body, in which `i` is the work-item.
  std::string body;
  /// Lines of [arguments], and any tables after that.
  std::string arguments;
  std::string status;
  std::string text;
  /// Optional: the body of the reference kernel, which is called `plain`.
  std::string reference_body;
};

class Verdicts : public KernelFolder {
 protected:
  static std::string kernel_file(const std::string& kernel, int global,
                                 const std::string& arguments) {
    write_file(
        "k.toml",
        fmt::format("version = 1\nsource = 'k.cl'\nkernel = '{}'\nglobal = {}\n[arguments]\n{}",
                    kernel, global, arguments));
    return "k.toml";
  }

  // Each program takes a second to build, so the rows' bodies are the cases of one switch.
  void expect_verdicts(const std::string& parameters, int global,
                       const std::vector<VerdictRow>& rows,
                       const std::string& reference_parameters = "") {
    const auto kernel = [&](const char* name, const std::string& declared,
                            std::string VerdictRow::*body) {
      std::string text = fmt::format(
          "kernel void {}(int row, {}) {{\nconst int i = get_global_id(0);\nswitch (row) {{\n",
          name, declared);
      for (std::size_t row = 0; row < rows.size(); ++row)
        text += fmt::format("case {}: {{ {} }} break;\n", row, rows[row].*body);
      return text + "}}\n";
    };
    write_file("k.cl",
               kernel("k", parameters, &VerdictRow::body) +
                   kernel("plain", reference_parameters.empty() ? parameters : reference_parameters,
                          &VerdictRow::reference_body));
    for (std::size_t index = 0; index < rows.size(); ++index) {
      const VerdictRow& row = rows[index];
      std::string arguments = fmt::format("row = {}\n{}\n", index, row.arguments);
      if (!row.reference_body.empty())
        arguments += fmt::format("[reference]\nkernel = 'plain'\nglobal = {}\n", global);
      EXPECT_THAT(verdict_of(kernel_file("k", global, arguments)), is_verdict(row.status, row.text))
          << row.body << '\n'
          << row.arguments;
    }
  }

  std::string edited(const std::string& name, const std::string& old,
                     const std::string& replacement) const {
    std::string text = read_file(data(name), 1);
    replace_all(text, old, replacement);
    write_file("k.toml", text);
    return "k.toml";
  }
};

TEST_F(Verdicts, OrdinaryBugsAreNamed) {
  std::vector<float> x(64);
  std::iota(x.begin(), x.end(), 1.0F);
  save("x.npy", x);
  for (float& each : x) each *= 2;
  save("y.npy", x);
  const std::string right = "y[i] = 2 * x[i];";
  const std::string given = "x.file = 'x.npy'\ny.expect = 'y.npy'";
  const std::string unjudged = "x.random.size = 64\ny.size = 64";
  std::vector<VerdictRow> rows{
      {right, given, "pass"},
      {"if (i < 63) " + right, given, "fail", "y[63] was never written; 1 of 64"},
      {"y[i] += 2 * x[i];", given, "fail", "if the kernel reads it"},
      {right + "if (i == 0) y[64] = 0;", given, "fail", "a guard cell, y[64]"},
      {right + "if (i == 0) y[-1] += 1;", given, "fail", "a guard cell, y[-1]"},
      {right + "if (i == 0) y[2000] = x[2000];", given, "fail", "a guard cell, y[2000]"},
      {right + "if (i == 0) ((global float*)x)[64] = 0;", given, "fail", "a guard cell, x[64]"},
      {right + "if (i == 5) ((global float*)x)[5] = 0;", given, "fail",
       "the input x[5] was changed from"},
      {"y[i] = 2 * x[i] + (i == 63) * x[i + 1];", given, "fail", "y[63] is"},
      {"y[i] = i == 7 ? NAN : 2 * x[i];", given, "fail", "y[7] is"},
      {right, unjudged, "pass", "an unoptimised build of the same kernel"},
      {"if (i > 0) " + right, unjudged, "fail", "y[0] was never written"},
      {right + "\n#ifdef __OPTIMIZE__\ny[i] += i == 9;\n#endif\n", unjudged, "fail",
       "1 of 64 values wrong, against an unoptimised build"},
      // A kernel that works in place starts afresh for every run.
      {"y[i] *= 2;", "x = [0]\ny = { fill = 3, size = 64, expect = 6 }", "pass"},
      {"y[i] *= 2;", "x = [0]\ny.random.size = 64", "pass", "unoptimised"},
      {"y[i] = 0;", "x.random = { size = 65, low = 1e6, high = 1000001 }\ny.size = 64", "fail",
       "against the kernel plain", "y[i] = x[i + 1] - x[i];"},
  };
#ifdef __x86_64__
  const std::string noise = " * (1 + (uint)__builtin_ia32_rdtsc() % 97);";
  const std::string varies = "the results vary between runs";
  rows.push_back({right + "y[i] += 1" + noise, given + "\ny.absolute = 0.01", "fail", varies});
  rows.push_back({right + "y[i] += 1e-5f" + noise, given + "\ny.absolute = 0.01", "pass", varies});
#endif
  expect_verdicts("global const float* x, global float* y", 64, rows);

  // The first row doubles its input. Each suggested tolerance passes, and half of it does not.
  std::vector<double> nearly(x.begin(), x.end());
  for (double& each : nearly) each *= 1.0000015;
  save("y.npy", nearly);
  const std::string advice = verdict_of(kernel_file("k", 64, "row = 0\n" + given));
  for (const std::string key : {"ulps = ", "relative = ", "absolute = "}) {
    ASSERT_THAT(advice, HasSubstr(key));
    const double needed = std::stod(advice.substr(advice.find(key) + key.size()));
    for (const double bound : {needed, needed / 2}) {
      EXPECT_THAT(
          verdict_of(kernel_file("k", 64, fmt::format("row = 0\n{}\ny.{}{}", given, key, bound))),
          is_verdict(bound == needed ? "pass" : "fail"));
    }
  }
}

TEST_F(Verdicts, NoOneFillPatternHidesABugAndOnlyChecksThatProveNothingAreRefused) {
  save("nan.npy", std::vector<double>{NAN});
  const std::string one = "a = 0\nx = [1]\n";
  const std::string outside = "depend on memory outside a buffer";
  const std::string scratch = "a = 0\nx.size = 1\ny.expect = [7]";
  expect_verdicts(
      "float a, global float* x, global float* y", 1,
      {
          {"y[0] = x[0] + y[-1];", one + "y.expect = [1]", "fail", outside},
          {"y[0] = x[0] + x[1];", one + "y.expect = [7]", "fail", outside},
          {"y[0] = fmin(x[0], x[1]);", one + "y.expect = [1]", "fail", outside},
          {"y[0] = x[0] += 1;", "a = 0\nx.size = 1\ny.expect = [1]", "fail",
           "or on scratch memory"},
          {"y[0] = 1; y[1] = fmax(y[1], 0);", one + "y.expect = [1]", "fail", "a guard cell, y[1]"},
          {"y[0] = 1; y[1] = fmin(y[1], 6);", one + "y.expect = [1]", "fail", "a guard cell, y[1]"},
          {"y[0] = x[0] + x[1];", one + "y.size = 1", "fail", "the reference gave -"},
          {"x[0] = y[0] = 7;", scratch, "pass",
           "x has no expected values, and was taken as scratch"},
          {"x[0] = x[1] = y[0] = 7;", scratch, "fail", "a guard cell, x[1]"},
          {"y[0] = 1 / a;", "a = -0.0\nx = [1]\ny.expect = [-inf]", "pass"},
          {"y[0] = sqrt(-x[0]);", one + "y.size = 1", "refused", "only NaNs"},
          {"y[0] = sqrt(-x[0]);", one + "y.expect = 'nan.npy'", "refused", "only NaNs"},
          {"y[0] = sqrt(-x[0]);", one + "y.expect = [nan]", "pass"},
          {"y[0] = x[0];", one + "y = { expect = [1], relative = 1 }", "refused",
           "zeros would pass"},
          {"y[0] = x[0] - 1;", one + "y = { expect = [0], absolute = 1e-6 }", "pass"},
          {"y[0] = x[0];", one + "y = { expect = [0], absolute = 1e39 }", "refused",
           "allows every value"},
          {"", one + "y.random.size = 4", "refused", "a kernel that does nothing would pass"},
          {"", one + "y = { values = [2], expect = [2] }", "refused", "a kernel that does nothing"},
          {"y[0] = x[0];", "a = 0\nx = { values = [1], expect = [1] }\ny.expect = [1]", "pass"},
          {"y[0] = x[0];", one + "y.size = 1\n[reference]\nkernel = 'k'\nglobal = 1", "refused",
           "cannot fail, because the reference is the same kernel"},
      });
}

TEST_F(Verdicts, AReferenceKernelJudgesAndItsOwnMistakesAreCalledItsOwn) {
  const std::string right = "y[i] = 3 * x[i];";
  const std::string exact = "y[i] = 3.0 * x[i];";
  const std::string arguments = "x.random.size = 64\ny = { size = 64, ulps = 0.5 }";
  expect_verdicts("global const float* x, global float* y", 64,
                  {{right, arguments, "pass", "", exact},
                   {right, arguments, "fail", "against the kernel plain", "y[i] = x[i];"},
                   {right, arguments, "fail", "so it leaves this unwritten", "if (i > 0) " + exact},
                   {right, arguments, "refused",
                    "reference.kernel: in this reference, a guard cell, y[64]", "y[i + 1] = 0;"}},
                  "global const float* x, global double* y");
}

TEST_F(Verdicts, ASumThatCancelsPassesAndATinyOrMaskedOneThatIsWrongDoesNot) {
  constexpr std::size_t length = 256;
  std::vector<float> x = random_values<float>(64 * length, -1, 1, 1);
  for (std::size_t row = 0; row < 64; ++row) {
    const std::span terms = std::span(x).subspan(row * length, length);
    const double mean = std::accumulate(terms.begin(), terms.end(), 0.0) / length;
    for (float& term : terms)
      term = static_cast<float>((term - (row < 40 ? mean : 0)) * (row == 50 ? 1e-20 : 1));
  }
  save("x.npy", x);
  const auto backward = [](int lost_row) {
    return fmt::format(
        "float sum = 0; for (int k = 255; k >= 0; --k) sum += x[i * 256 + k];"
        "y[i] = use[i] == 1 && i != {} ? sum : 0;",
        lost_row);
  };
  const std::string forward =
      "float sum = 0; for (int k = 0; k < 256; ++k) sum += x[i * 256 + k];"
      "y[i] = use[i] == 1 || i < 60 ? sum : 0;";
  const std::string arguments = "x.file = 'x.npy'\nuse = { fill = 1, size = 64 }\ny.size = 64";
  expect_verdicts(
      "global const float* x, global const float* use, global float* y", 64,
      {{backward(50), arguments, "fail", "fail: y[50] is|1 of 64 values wrong", forward},
       {backward(63), arguments, "fail", "fail: y[63] is|1 of 64 values wrong", forward},
       {backward(-1), arguments, "pass", "", forward}});

  // The last row is still in the file, and `bench` and `tune` must pass it too.
  const std::string definition = benchmark_of(chosen("k.toml")).definition;
  BenchmarkContext bench{context().context()};
  EXPECT_TRUE(measure_kernel(definition, context(), bench).passed());
  EXPECT_TRUE(build_candidates(definition, context(), {})({}).verify(false).passed);
}

TEST_F(Verdicts, TermsMayCancelThatComeFromIntegersOrFromNoInput) {
  const std::string bytes = "x.random.size = 4098\ny.size = 4096";
  expect_verdicts("global const uchar* x, global float* y", 4096,
                  {{"y[i] = (x[i] - x[i + 2]) * 0.1f + (x[i + 1] - x[i + 2]) * 0.2f;", bytes,
                    "pass", "", "y[i] = x[i] * 0.1f + x[i + 1] * 0.2f - x[i + 2] * 0.3f;"},
                   {"y[i] = x[i] > 50 ? 0 : exp(-0.5f * x[i]);", bytes, "fail", "",
                    "y[i] = exp(-0.5f * x[i]);"},
                   {"y[i] = fma(i, 0.1f, -3);", "x = [0]\ny.size = 4096", "pass", "",
                    "y[i] = (i - 30) * 0.1f;"}});
}

TEST_F(Verdicts, SmallValuesDoNotHideBehindLargeOnes) {
  const std::string verdict = verdict_of(data("kernels/wide-range.toml"));
  EXPECT_THAT(verdict, is_verdict("fail", "400 of 1000 values wrong"));
  EXPECT_THAT(verdict, Not(HasSubstr("would pass")));
}

TEST_F(Verdicts, EveryElementTypeIsExactToItsLastBit) {
  std::string parameters = "global const half* x_half, global half* y_half";
  std::string body = "vstore_half(vload_half(i, x_half) - 1, i, y_half);";
  std::string arguments;
  const auto pair_of = [](ScalarType type, int less, std::uint64_t flipped_bit = 0) {
    return make_array(type, 2, [&](std::size_t index) {
      if (index == 0) return nearest_bits(1 - less, type);
      return nearest_bits((is_float(type) ? 2.5 : highest_of(type)) - less, type) ^ flipped_bit;
    });
  };
  for (const ScalarType type : all_scalar_types) {
    const std::string name(name_of(type));
    save("x_" + name, pair_of(type, 0));
    save("y_" + name, pair_of(type, 1));
    arguments += fmt::format("x_{0}.file = 'x_{0}'\ny_{0}.expect = 'y_{0}'\n", name);
    if (type == ScalarType::half) continue;
    parameters += fmt::format(", {0} k_{0}, global const {0}* x_{0}, global {0}* y_{0}", name);
    body += fmt::format("y_{0}[i] = x_{0}[i] - k_{0};", name);
    arguments += fmt::format("k_{} = 1\n", name);
  }
  // OpenCL C has a function called step.
  write_file("k.cl", fmt::format("kernel void step({}) {{ const size_t i = get_global_id(0); {} }}",
                                 parameters, body));
  const std::string file = kernel_file("step", 2, arguments);
  EXPECT_EQ(verdict_of(file), "pass: ");
  for (const ScalarType type : all_scalar_types) {
    const std::string name = fmt::format("y_{}", name_of(type));
    save(name, pair_of(type, 1, 1));
    const std::string verdict = verdict_of(file);
    EXPECT_THAT(verdict, testing::StartsWith("fail: " + name + "[1]"));
    // No tolerance is advised for a wrong integer.
    if (!is_float(type)) {
      EXPECT_THAT(verdict, Not(HasSubstr("would pass")));
    }
    save(name, pair_of(type, 1));
  }
}

TEST_F(Verdicts, WholeNumbersAreExactAndKeysMayComeInAnyOrder) {
  EXPECT_THAT(verdict_of(data("kernels/false-pass.toml")),
              testing::StartsWith("fail: y[384] is 99"));
  const std::string later = "kernels/later-scalar.toml";
  EXPECT_THAT(verdict_of(data(later)), is_verdict("pass"));
  EXPECT_THAT(verdict_of(edited(later, "2^3", "1 / dt")),
              is_verdict("refused", "it depends on itself: dt needs steps needs n needs dt"));
  EXPECT_THAT(verdict_of(edited(later, "2^3", "0")), is_verdict("refused", "has no value"));
}

TEST_F(Verdicts, TwoBuildsDisagreeOnlyBeyondRoundingAndWhereTheSourceLeavesNoFreedom) {
  using enum BuildComparison::Outcome;
  const auto compared = [&](const std::string& body, const std::string& arguments) {
    write_file("k.cl",
               fmt::format(R"(kernel void k(float error, global const float* x, global float* y) {{
      const int i = get_global_id(0);
      y[i] = x[i] * x[i];
      #ifdef __OPTIMIZE__
      y[i] *= 1 + error;
      #endif
      {} }})",
                           body));
    const std::string file =
        kernel_file("k", 8, arguments + "\nx.random.size = 8\ny = { size = 8, expect = 9 }");
    return build_case(case_of(chosen(file)).definition, context())
        .compare({.is_unoptimised = true});
  };
  EXPECT_EQ(compared("", "error = 3e-7").outcome, agrees);
  EXPECT_EQ(compared("", "error = 0.01").outcome, differs);
  EXPECT_THAT(compared("atomic_xchg(y, y[i]);", "error = 0.01").reason, HasSubstr("atomics"));
}

// Only the last fill pattern shows this read past the end of a buffer.
TEST_F(Verdicts, TheTunersFirstTestUsesEveryFillPattern) {
  const std::string definition = benchmark_of(chosen(data("kernels/tune-best.toml"))).definition;
  const BuildCandidate build = build_candidates(definition, context(), {});
  const Verification found = build({{"SAFE", "0"}}).verify(false);
  EXPECT_FALSE(found.passed);
  EXPECT_THAT(found.detail, HasSubstr("depend on memory outside a buffer"));
}

}  // namespace
}  // namespace clproof::kernels

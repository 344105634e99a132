#include "kernels/calls.hpp"
#include "kernels/sanitizer/instrument.hpp"
#include "kernels/sanitizer/parsing/clang.hpp"
#include "kernels/sanitizer/rewriting/shape.hpp"

#include "kernel_folder.hpp"

// What the instrumenter concludes, with no kernel built. test_sanitizer.py runs its checks.

namespace clproof::kernels::sanitizer {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Instrumenting : public KernelFolder {
 protected:
  Instrumented instrumented(const std::string& body, const std::string& before = "",
                            const std::string& options = "") {
    const TestPlan plan{
        before + "\nkernel void k(int n, global int* x, global uchar* y) {\n" + body + "}",
        options};
    return Instrumenter(context(), installed_worker_command()).instrument(plan, {"k"})->fast;
  }

  std::string obstacle_of(const std::string& body, const std::string& before = "") {
    try {
      instrumented(body, before);
    } catch (const Obstacle& obstacle) {
      return obstacle.what();
    }
    return "";
  }
};

TEST_F(Instrumenting, SaysWhatItCannotInstrument) {
  EXPECT_EQ(obstacle_of("__builtin_memset(x, 0, n);"),
            "source:3: a call of __builtin_memset cannot be instrumented");
  EXPECT_THAT(obstacle_of("top: barrier(CLK_LOCAL_MEM_FENCE);\nif (--n) goto top;"),
              HasSubstr("source:4: a goto back over a barrier"));
  EXPECT_THAT(obstacle_of("x[0] = f(n);", "int f(int n) { return n ? f(n - 1) : 0; }"),
              HasSubstr("recursion"));
  EXPECT_THAT(obstacle_of("x[0] = vendor_function(n);"),
              HasSubstr("Clang cannot parse it: source:3: "));
}

TEST_F(Instrumenting, ShadowsOnlyWhatIsWrittenInThePiecesThatAre) {
  const Instrumented kernel =
      instrumented("global uchar* p = y + 1; set(p, x[0]);",
                   "void set(global uchar* p, int v) { *(global WIDE*)p = v; }", "-D WIDE=short");
  ASSERT_EQ(kernel.arguments.size(), 2);
  EXPECT_EQ(kernel.arguments[0].grain, 0);
  EXPECT_TRUE(kernel.arguments[0].may_be_read);
  EXPECT_EQ(kernel.arguments[1].grain, 2);
  EXPECT_FALSE(kernel.arguments[1].may_be_read);
}

TEST_F(Instrumenting, OutlinesWhatComparingNeeds) {
  const TestPlan plan{.source = R"(#define TIMES 4
    int unused() { return 1; }
    kernel void k(global uchar* pixels, global float* restrict x) {
      #pragma unroll TIMES
      for (int i = 0; i < (int)4.5f; ++i) ((global uint*)pixels)[i] = x[(int)x[i]];
      x[0] = convert_char_rte(x[1]);
    })",
                      .launches = {{"k"}}};
  const auto outline = Instrumenter(context(), installed_worker_command()).outline(plan);
  EXPECT_THAT(outline->source, testing::Not(testing::ContainsRegex("unused|TIMES|_sat")));
  for (const char* text : {"(int)4.5f", "convert_uint_sat(x[(int) convert_int_sat(x[i])])",
                           "convert_char_sat_rte(x[1])"})
    EXPECT_THAT(outline->saturating_source, HasSubstr(text));
  EXPECT_EQ(outline->parameters[0][0].runs[0].type, ScalarType::uint32);
  EXPECT_TRUE(outline->parameters[0][1].is_restrict);
}

TEST_F(Instrumenting, CountsAFunctionsAccessesAtEachCall) {
  const Instrumented kernel = instrumented("int own[1] = {x[0]}; swap(x, own[0]); swap(x, n);",
                                           "void swap(global int* p, int i) { p[i] = p[0]; }");
  EXPECT_EQ(kernel.global_accesses, 5);
}

TEST_F(Instrumenting, AFunctionThatIsNamedLikeAKernelKeepsItsDeclaration) {
  EXPECT_THAT(
      instrumented("x[0] = sizeof(blur_kernel());", "int blur_kernel() { return 1; }").source,
      HasSubstr("int blur_kernel() ;"));
}

TEST_F(Instrumenting, VotesOnlyWhereWorkItemsMayDiffer) {
  const std::string source =
      instrumented(R"(
        for (int i = get_group_id(0); i < n; ++i) { if (get_local_id(0) < i) x[0] = 1; barrier(1); }
        if (x[0]) barrier(1);
        int m = n;
        for (int i = 0; i < n; ++i) { barrier(1); if (m) break; m = get_local_id(0); }
        barrier(1);
        if (late(n)) return;
        barrier(1);)",
                   "int late(int n) { if (get_global_id(0)) return 1; return n; }")
          .source;
  std::vector<bool> votes;
  constexpr std::string_view call = "clp_barrier(clp, 0, ";
  for (std::size_t at = 0; (at = source.find(call, at)) != std::string::npos;)
    votes.push_back(source[at += call.size()] == 't');
  EXPECT_THAT(votes, ElementsAre(false, true, true, false, true));
}

TEST(Swizzles, ChooseLanes) {
  const Swizzle eight = Swizzle::run(0, 8);
  EXPECT_THAT(eight.then("hi").then("odd").lanes, ElementsAre(5, 7));
  EXPECT_THAT(eight.then("S702").then("bx").lanes, ElementsAre(2, 7));
  EXPECT_EQ(Swizzle::run(0, 3).then("hi").mask() & 0xf, 4);
}

}  // namespace
}  // namespace clproof::kernels::sanitizer

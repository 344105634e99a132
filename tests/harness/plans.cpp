#include <clproof/fill.hpp>
#include "core/base/lists.hpp"
#include "core/base/output_file.hpp"
#include "core/base/temporary_folder.hpp"
#include "harness/plan/allowed.hpp"
#include "harness/plan/executor.hpp"
#include "harness/plan/plan_json.hpp"
#include "harness/plan/printer.hpp"
#include "harness/plan/reducer.hpp"

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cmath>
#include <cstdlib>
#include <numeric>
#include <tuple>

namespace clproof {
namespace {

using testing::HasSubstr;

TEST(AllowedBits, AgreeWithComparingValuesAndNeverHoldThePoison) {
  std::uint64_t draws = 0;
  for (const ScalarType type :
       {ScalarType::int8, ScalarType::uint8, ScalarType::int16, ScalarType::half}) {
    const std::uint64_t patterns = std::uint64_t{1} << (8 * size_of(type));
    const std::array<std::uint64_t, 5> edges{0, patterns / 2, patterns - 1, 0x7c00 % patterns,
                                             0xfc00 % patterns};
    const auto draw = [&] {
      const std::uint64_t bits = random_bits(5, draws++);
      return bits % 3 == 0 ? edges.at(bits / 3 % edges.size()) : (bits >> 8U) % patterns;
    };
    const auto array = [&](std::uint64_t bits) {
      return Array(std::vector{bits}, type).slice(0, 1);
    };
    for (int round = 0; round < 30; ++round) {
      const std::array bits{draw(), draw(), draw(), draw()};
      const Expected expected{array(bits[0]), array(bits[1]), array(bits[2]), array(bits[3])};
      const AllowedBits allowed(expected, 0);
      std::uint64_t count = 0;
      for (std::uint64_t actual = 0; actual < patterns; ++actual) {
        const long double value = value_of(actual, type);
        const bool is_second = bits[3] != bits[0] && value == value_of(bits[3], type);
        const bool right =
            std::isnan(value)
                ? std::isnan(value_of(bits[0], type)) || std::isnan(value_of(bits[3], type))
                : actual == bits[0] || is_second ||
                      (value_of(bits[1], type) <= value && value <= value_of(bits[2], type));
        ASSERT_EQ(allowed.contains(actual), right)
            << name_of(type) << testing::PrintToString(bits) << actual;
        count += right ? 1 : 0;
      }
      EXPECT_EQ(allowed.contains(poison_for(expected).bits(0)), count == patterns);
    }
  }
}

// Each item doubles a pair of numbers, into an output with a gap after each pair. An argument
// chooses the fault, so that all the tests share one program.
constexpr const char* doubling_source = R"(// A comment.
kernel void twice(global const float* in, global float* out, uint items, local float* room,
                  uint fault) {
  const int i = get_global_id(0);
  if (i >= items) return;
  if (fault == 1 && i == 0) return;
  if (fault == 2 && i == 20) return;
  if (fault == 3 && in[2 * i] == 84) return;
  if (fault == 4 && get_local_size(0) > 1) return;
  if (fault == 5 && i == 5) out[3 * i + 2] = 0;
  if (fault == 6 && i == 0) out[-1] = 0;
  if (fault == 7 && i == 99) out[3 * i + 3] = 0;
  room[get_local_id(0)] = 2 * in[2 * i];
  out[3 * i] = room[get_local_id(0)];
  out[3 * i + 1] = 2 * in[2 * i + 1] + (fault == 8 && i == 7 ? 0.5f : 0);
}
)";
enum class Bug : cl_uint {
  none,
  skips_first,
  skips_item_20,
  skips_a_value,
  skips_in_groups,
  writes_a_gap,
  writes_before,
  writes_after,
  adds_a_half,
};

class Plans : public testing::Test {
 protected:
  static TestPlan with_bug(TestPlan plan, Bug bug) {
    plan.launches.at(0).arguments.back() = Argument::of(static_cast<cl_uint>(bug));
    return plan;
  }

  static TestPlan doubling(Bug bug, float tolerance = 0) {
    std::vector<float> inputs(200);
    std::iota(inputs.begin(), inputs.end(), 0.0F);
    const auto doubled = [&](float offset) {
      return transformed(inputs, [=](float value) { return 2 * value + offset; });
    };
    Expected expected{doubled(0)};
    if (tolerance > 0) expected = {doubled(0), doubled(-tolerance), doubled(tolerance)};
    TestPlan plan{.source = doubling_source, .items = inputs.size() / 2};
    const Argument in = plan.add(PlanBuffer::input("in", inputs, {.length = 2, .stride = 2}));
    const Argument out = plan.add(PlanBuffer::output("out", expected, {.length = 2, .stride = 3}));
    plan.launches.push_back(
        {"twice", {{104}, {8}}, {in, out, Argument::item_count(), Argument::local_memory(32), {}}});
    return with_bug(plan, bug);
  }

  PlanResult execute(const TestPlan& plan) {
    PlanProgram program(context, plan, {});
    Execution execution(program, plan);
    execution.run();
    return execution.verify();
  }

  /// The exit code of the plan's C program, or 99 if that does not compile.
  int run_as_c(const TestPlan& plan) {
    const TemporaryFolder folder;
    for (const auto& [name, contents] : c_program(plan, context.device(), "A heading"))
      write_file(folder.path() / name, contents);
    const std::string command =
        "cd '" + folder.path().string() +
        "' && cc -std=c99 -pedantic -Wall -Wextra -Werror "
        "-Wno-overlength-strings reproduce.c -lOpenCL || exit 99; ./a.out >/dev/null";
    const int status = std::system(command.c_str());  // NOLINT(bugprone-command-processor)
    return WEXITSTATUS(status);
  }

  Context context;
};

TEST_F(Plans, PassWholeInPartsAndAfterTravelling) {
  const TestPlan plan = doubling(Bug::none);
  for (const TestPlan& each :
       {plan, slice_items(plan, 37, 3), nlohmann::json(plan).get<TestPlan>()}) {
    const PlanResult result = execute(each);
    EXPECT_TRUE(result.passed()) << result.verdict.worst;
    EXPECT_EQ(result.verdict.checked, 2 * each.items);
  }
}

TEST_F(Plans, CatchWrongValuesAndMissingAndStrayWritesAlsoAsCPrograms) {
  for (const auto& [bug, symptom, words] : std::to_array<std::tuple<Bug, Symptom, const char*>>(
           {{Bug::skips_first, Symptom::missing_write,
             "in 0x00000000 (0), lane 0: expected 0x00000000 (0)"},
            {Bug::adds_a_half, Symptom::wrong_value, "lane 1: expected 0x41f00000 (30)"},
            {Bug::writes_a_gap, Symptom::stray_write, "out[17]"},
            {Bug::writes_before, Symptom::stray_write, "out[-1]"},
            {Bug::writes_after, Symptom::stray_write, "out[300]"}})) {
    const PlanResult result = execute(doubling(bug));
    EXPECT_EQ(result.location.symptom, symptom);
    EXPECT_TRUE(result.profile.has(symptom));
    EXPECT_THAT(result.verdict.worst, HasSubstr(words));
    EXPECT_EQ(run_as_c(doubling(bug)), 1) << words;
  }
  EXPECT_EQ(run_as_c(doubling(Bug::none)), 0);
}

TEST_F(Plans, HaveTheSameToleranceAsTheirCPrograms) {
  for (const float tolerance : {0.25F, 0.5F}) {
    const TestPlan plan = doubling(Bug::adds_a_half, tolerance);
    EXPECT_EQ(execute(plan).passed(), tolerance == 0.5F);
    EXPECT_EQ(run_as_c(plan), tolerance == 0.5F ? 0 : 1);
  }
}

TEST_F(Plans, ShrinkOnlyWhileTheyStillFail) {
  const auto reduced = [&](Bug bug) {
    const TestPlan plan = doubling(bug);
    TestPlan small = reduce(plan, execute(plan).location,
                            [&](const TestPlan& each) { return !execute(each).passed(); });
    EXPECT_FALSE(execute(small).passed());
    EXPECT_THAT(small.source, testing::StartsWith("kernel"));
    EXPECT_TRUE(execute(with_bug(small, Bug::none)).passed());
    return small;
  };
  const TestPlan by_value = reduced(Bug::skips_a_value);
  EXPECT_EQ(by_value.items, 1);
  EXPECT_EQ(by_value.launches[0].range.global, Extent{1});
  EXPECT_FALSE(by_value.guarded);
  EXPECT_EQ(reduced(Bug::skips_item_20).items, 21);
  EXPECT_EQ(reduced(Bug::skips_in_groups).launches[0].range.local, Extent{8});
  EXPECT_TRUE(reduced(Bug::writes_before).guarded);
}

TEST(ReducingAList, KeepsJustWhatIsNeeded) {
  std::vector<int> all(50);
  std::iota(all.begin(), all.end(), 0);
  const auto has_both = [](const std::vector<int>& some) {
    return std::count(some.begin(), some.end(), 7) + std::count(some.begin(), some.end(), 41) == 2;
  };
  EXPECT_THAT(reduce_list(all, has_both), testing::ElementsAre(7, 41));
}

}  // namespace
}  // namespace clproof

#include <clproof/fill.hpp>
#include "harness/plan/allowed.hpp"
#include "harness/plan/executor.hpp"
#include "harness/plan/plan_json.hpp"
#include "harness/plan/reducer.hpp"

#include <gmock/gmock.h>

#include <cmath>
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

// Each item doubles a pair of numbers, into an output with a gap after each pair.
class Plans : public testing::Test {
 protected:
  static TestPlan doubling(const std::string& fault) {
    std::vector<float> inputs(200);
    std::iota(inputs.begin(), inputs.end(), 0.0F);
    std::vector<float> doubled = inputs;
    for (float& value : doubled) value *= 2;
    TestPlan plan{.items = inputs.size() / 2};
    plan.source =
        "// A comment.\nkernel void twice(global const float* in, global float* out, uint items) "
        "{\n"
        "  const int i = get_global_id(0);\n  if (i >= items) return;\n  " +
        fault + "\n  out[3 * i] = 2 * in[2 * i];\n  out[3 * i + 1] = 2 * in[2 * i + 1];\n}\n";
    const Argument in = plan.add(PlanBuffer::input("in", inputs, {.length = 2, .stride = 2}));
    const Argument out = plan.add(PlanBuffer::output("out", {doubled}, {.length = 2, .stride = 3}));
    plan.launches.push_back({"twice", {{104}, {8}}, {in, out, Argument::item_count()}});
    return plan;
  }

  PlanResult execute(const TestPlan& plan) {
    PlanProgram program(context, plan, {});
    Execution execution(program, plan);
    execution.run();
    return execution.verify();
  }

  Context context;
};

TEST_F(Plans, PassWholeInPartsAndAfterTravelling) {
  const TestPlan plan = doubling("");
  for (const TestPlan& each :
       {plan, slice_items(plan, 37, 3), nlohmann::json(plan).get<TestPlan>()}) {
    const PlanResult result = execute(each);
    EXPECT_TRUE(result.passed()) << result.verdict.worst;
    EXPECT_EQ(result.verdict.checked, 2 * each.items);
  }
}

TEST_F(Plans, CatchMissingAndStrayWrites) {
  for (const auto& [fault, symptom, words] :
       std::to_array<std::tuple<const char*, Symptom, const char*>>(
           {{"if (i == 0) return;", Symptom::missing_write,
             "in 0x00000000 (0), lane 0: expected 0x00000000 (0)"},
            {"if (i == 5) out[3 * i + 2] = 0;", Symptom::stray_write, "out[17]"},
            {"if (i == 0) out[-1] = 0;", Symptom::stray_write, "out[-1]"},
            {"if (i == 99) out[3 * i + 3] = 0;", Symptom::stray_write, "out[300]"}})) {
    const PlanResult result = execute(doubling(fault));
    EXPECT_EQ(result.location.symptom, symptom);
    EXPECT_THAT(result.verdict.worst, HasSubstr(words));
  }
}

TEST_F(Plans, ShrinkOnlyWhileTheyStillFail) {
  const auto reduced = [&](const std::string& fault) {
    const TestPlan plan = doubling(fault);
    TestPlan small = reduce(plan, execute(plan).location,
                            [&](const TestPlan& each) { return !execute(each).passed(); });
    EXPECT_FALSE(execute(small).passed());
    EXPECT_THAT(small.source, testing::StartsWith("kernel"));
    TestPlan mended = small;
    mended.source = doubling("").source;
    EXPECT_TRUE(execute(mended).passed());
    return small;
  };
  const TestPlan by_value = reduced("if (in[2 * i] == 84) return;");
  EXPECT_EQ(by_value.items, 1);
  EXPECT_EQ(by_value.launches[0].range.global, Extent{1});
  EXPECT_FALSE(by_value.guarded);
  EXPECT_EQ(reduced("if (i == 20) return;").items, 21);
  EXPECT_EQ(reduced("if (get_local_size(0) > 1) return;").launches[0].range.local, Extent{8});
  EXPECT_TRUE(reduced("out[-1] = 0;").guarded);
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

#include "core/base/patterns.hpp"
#include "core/base/text.hpp"
#include "core/runtime/program_file.hpp"
#include "driver/generator/operations.hpp"
#include "driver/generator/passes.hpp"
#include "driver/generator/type.hpp"
#include "sanitized.hpp"

#include <gmock/gmock.h>

namespace clproof::driver::generator {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Node item_id(const char* function = "get_local_id") {
  return {Kind::work_item, uint_type(), function};
}
Node out_pointer() {
  return variable("out", Type::pointer(uint_type(), Space::in_global, max_buffer_words));
}
Node out_at(const Node& index) { return element({out_pointer(), index}); }
Node shared_at(const Node& index) {
  return element({variable("s", Type::array(uint_type(), 4)), index});
}
Node barrier_on(Space space = Space::in_local) {
  return {.kind = Kind::barrier, .number = fence_for(space)};
}
Node next_item() {
  return operation("%", {operation("+", {item_id(), uint_constant(1)}), uint_constant(4)});
}
Node give(const Node& value) {
  return assign({out_at(item_id("get_global_id")), converted(value, uint_type())});
}
Node atomic_on_out(const char* function) {
  const Node cell{Kind::address,
                  Type::pointer(uint_type(), Space::in_global, 1),
                  "",
                  0,
                  {out_at(uint_constant(0))}};
  return {Kind::atomic, {}, function, 0, {cell, item_id()}};
}

// In two groups of four, with a local array `s`.
std::vector<std::uint32_t> outcome_of(Nodes statements) {
  statements.insert(statements.begin(),
                    declare("s", Type::array(uint_type(), 4), {}, Space::in_local));
  const Node kernel{
      Kind::function, {}, "test", 0, {declare("out", out_pointer().type), block(statements)}};
  return interpret({.root = block({kernel}), .range = {{8}, {4}}}).at(0);
}

auto is_refused_for(const std::string& reason) {
  return ThrowsMessage<Undefined>(HasSubstr(reason));
}

TEST(Interpreter, PassesValuesAcrossABarrier) {
  EXPECT_THAT(outcome_of({assign({shared_at(item_id()), item_id("get_global_id")}), barrier_on(),
                          give(shared_at(next_item()))}),
              ElementsAre(1, 2, 3, 0, 5, 6, 7, 4));
}

TEST(Interpreter, LetsAtomicFunctionsThatCommuteShareACell) {
  EXPECT_THAT(outcome_of({atomic_on_out("atomic_add"), atomic_on_out("atomic_add"),
                          atomic_on_out("atomic_sub")}),
              ElementsAre(initial_word + 12));
}

TEST(Interpreter, RefusesWhatHasNoOneAnswer) {
  const Node own = assign({shared_at(item_id()), item_id()});
  const Node lowest = constant(int_type(), 1U << 31U);
  const Type half = Type::number(ScalarType::half);
  Node through_sub_group = give(item_id());
  through_sub_group.idiom = sub_group_idioms.data();
  const Node forever{
      Kind::loop, {}, "while", 0, {block({}), uint_constant(1), block({}), block({})}};
  const std::vector<std::pair<std::string, Nodes>> kernels{
      {"race", {own, give(shared_at(next_item()))}},
      {"race", {own, barrier_on(Space::in_global), give(shared_at(next_item()))}},
      {"race", {own, barrier_on(), give(shared_at(next_item())), own}},
      {"race", {assign({out_at(item_id()), uint_constant(1)}), barrier_on(Space::in_global)}},
      {"race", {atomic_on_out("atomic_add"), atomic_on_out("atomic_max")}},
      {"before it is written", {give(shared_at(item_id()))}},
      {"only some work-items reach a barrier", {branch(item_id(), {barrier_on()})}},
      {"only some work-items reach a barrier",
       {branch(item_id(), {{Kind::jump, {}, "return"}}), barrier_on()}},
      {"out of bounds",
       {assign({shared_at(operation("+", {item_id(), uint_constant(1)})), item_id()})}},
      {"overflows", {give(operation("-", {lowest}))}},
      {"overflows", {give(operation("%", {lowest, constant(int_type(), -1)}))}},
      {"by zero", {give(operation("/", {uint_constant(1), item_id()}))}},
      {"too long", {forever}},
      {"not exact", {give(operation("*", {float_constant(half, 2047), float_constant(half, 3)}))}},
      {"not exact", {give(cast(uint_constant(4097), half))}},
      {"not exact",
       {give(operation("*", {float_constant(half, 0x1p-8L), float_constant(half, 0.5L)}))}},
      {"cannot hold it", {give(cast(float_constant(half, -2), uint_type()))}},
      {"only some work-items reach a sub-group function", {branch(item_id(), {through_sub_group})}},
  };
  for (const auto& kernel : kernels)
    EXPECT_THAT([&] { outcome_of(kernel.second); }, is_refused_for(kernel.first));
}

TEST(Generator, MakesTheSameWellFormedAndDefinedKernelsOnEveryMachine) {
  std::string all;
  std::vector<std::string> digests;
  for (const Family& family : families) {
    for (std::uint64_t number = 1; number <= (sanitized ? 1 : 10); ++number) {
      const KernelTree tree = generate(family, 16, number);
      EXPECT_TRUE(is_well_formed(tree)) << source_of(tree);
      EXPECT_NO_THROW(interpret(tree)) << source_of(tree);
      all += source_of(tree);
    }
    if (family.name == "atomics" || family.name == "sub-groups") digests.push_back(digest(all));
  }
  if (sanitized) return;
  // One for the families of each release. If it changes, so does the kernel that a user's note or
  // list of known failures names.
  EXPECT_THAT(digests,
              ElementsAre("ef41ac169c315cf85e67d00b65f05b44", "13735208fce74b9fee74894c38724a0e"));
}

TEST(Shrinking, LeavesLittleButWhatTheFaultNeeds) {
  const Family calls = item_named(families, "calls");
  const auto has_fault = [](const TestPlan& plan) {
    return testing::Value(plan.source, testing::ContainsRegex(" f[0-9]"));
  };
  for (std::uint64_t number = 1; number <= (sanitized ? 1 : 3); ++number) {
    const ShrunkCase shrunk = shrink(generate(calls, 16, number),
                                     {.still_fails = has_fault,
                                      .has_time = [] { return true; },
                                      .is_duplicate = [](const Constructs&) { return false; }});
    EXPECT_TRUE(has_fault(shrunk.plan));
    EXPECT_LE(numbered_lines(shrunk.plan.source).size(), 8) << shrunk.plan.source;
  }
}

// A build that the driver wrongly refuses must not turn into one that it rightly does.
TEST(Shrinking, NeverAssignsToAnInput) {
  const Node input = variable("in", Type::pointer(uint_type(), Space::in_global, 1, true));
  const Node copy = variable("v", uint_type());
  const Nodes body{declare("v", uint_type(), {element({input, uint_constant(0)})}),
                   branch(constant(int_type(), 0), {assign({copy, item_id()}, "^")}),
                   give(uint_constant(1))};
  const Node kernel{Kind::function,
                    {},
                    "test",
                    0,
                    {declare("in", input.type), declare("out", out_pointer().type), block(body)}};
  std::string seen;
  const auto still_fails = [&](const TestPlan& plan) {
    seen += plan.source;
    return plan.source.find("in,") != std::string::npos &&
           plan.source.find("if (0)") != std::string::npos;
  };
  shrink({.root = block({kernel}), .range = {{1}, {1}}, .inputs = {{"in", {5}}}},
         {.still_fails = still_fails,
          .has_time = [] { return true; },
          .is_duplicate = [](const Constructs&) { return false; }});
  EXPECT_THAT(seen, HasSubstr(" v = "));
  EXPECT_THAT(seen, testing::Not(testing::ContainsRegex("[*]in \\^?=")));
}

TEST(Constructs, TellFaultsApartByTheMajorOnesAlone) {
  const Constructs simple{{"a loop"}, {"a call"}};
  EXPECT_TRUE(simple.explain({{"a loop"}, {"a call", "a vector"}}));
  EXPECT_FALSE(simple.explain({{"a loop"}, {}}));
  EXPECT_FALSE(simple.explain({{"a loop", "a struct or union"}, {"a call"}}));
}

}  // namespace
}  // namespace clproof::driver::generator

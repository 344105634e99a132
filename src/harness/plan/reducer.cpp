#include "harness/plan/reducer.hpp"

#include "core/base/integers.hpp"
#include "core/base/text.hpp"
#include "core/runtime/quirks.hpp"

#include <map>

namespace clproof {
namespace {

// It drops the expectations that need a later launch.
TestPlan first_launches(TestPlan plan, std::size_t count) {
  for (PlanBuffer& buffer : plan.buffers) {
    if (buffer.launches_needed.value_or(plan.launches.size()) > count) buffer.expected = {};
  }
  plan.launches.resize(count);
  return plan;
}

TestPlan judging_only(TestPlan plan, std::size_t output) {
  for (std::size_t buffer = 0; buffer < plan.buffers.size(); ++buffer) {
    if (buffer == output) continue;
    plan.buffers[buffer].expected = {};
    plan.buffers[buffer].use = PlanBuffer::Use::result;
  }
  return first_launches(plan,
                        plan.buffers.at(output).launches_needed.value_or(plan.launches.size()));
}

TestPlan without_unused_buffers(TestPlan plan) {
  const std::vector<PlanBuffer> all = std::exchange(plan.buffers, {});
  std::map<std::size_t, std::size_t> kept;
  for (Launch& launch : plan.launches) {
    for (Argument& argument : launch.arguments) {
      if (argument.kind != Argument::Kind::buffer) continue;
      const auto [entry, fresh] = kept.try_emplace(argument.number, kept.size());
      if (fresh) plan.buffers.push_back(all[argument.number]);
      argument.number = entry->second;
    }
  }
  return plan;
}

TestPlan in_groups_of_one(TestPlan plan) {
  for (Launch& launch : plan.launches) launch.range.local.assign(launch.range.local.size(), 1);
  return slice_items(plan, 0, plan.items);
}

TestPlan without_guards(TestPlan plan) {
  plan.guarded = false;
  return plan;
}

TestPlan without_comments(TestPlan plan) {
  // -w is as quiet as the pragma, and takes no lines. But a fault's own flags stay as they were.
  if (plan.options.empty() && plan.source.starts_with(quirks::quiet_warnings)) {
    plan.source.erase(0, quirks::quiet_warnings.size());
    plan.options = "-w";
  }
  for (const auto& [number, line] : numbered_lines(std::exchange(plan.source, {}))) {
    if (!trim(line).empty() && !trim(line).starts_with("//")) plan.source += line + '\n';
  }
  return plan;
}

class Reducer {
 public:
  Reducer(TestPlan plan, const std::function<bool(const TestPlan&)>& still_fails)
      : plan_(std::move(plan)), still_fails_(still_fails) {}

  TestPlan reduce(const std::optional<FailureLocation>& location) {
    std::size_t item = 0;
    if (location) {
      if (plan_.items > 0)
        item = location->index / (plan_.buffers.at(location->buffer).count / plan_.items);
      if (plan_.buffers.size() > 2 || plan_.launches.size() > 1)
        attempt(judging_only(plan_, location->buffer));
    } else {
      while (!plan_.launches.empty() && attempt(first_launches(plan_, plan_.launches.size() - 1))) {
      }
    }
    if (plan_.items > 0 && !plan_.launches.empty()) {
      drop_items(item);
      attempt(in_groups_of_one(plan_));
    }
    attempt(without_unused_buffers(plan_));
    attempt(without_guards(plan_));
    attempt(without_comments(plan_));
    return plan_;
  }

 private:
  bool attempt(TestPlan smaller) {
    if (!still_fails_(smaller)) return false;
    plan_ = std::move(smaller);
    return true;
  }

  void drop_items(std::size_t suspect) {
    if (plan_.items == 1 || attempt(slice_items(plan_, suspect, 1))) return;
    // The fault needs neighbours or a certain position, or it is a crash with no known item.
    if (suspect > 0) attempt(slice_items(plan_, 0, suspect + 1));
    while (plan_.items > 1) {
      const std::size_t half = divide_up(plan_.items, 2);
      if (!attempt(slice_items(plan_, 0, half)) &&
          !attempt(slice_items(plan_, plan_.items - half, half)))
        return;
    }
  }

  TestPlan plan_;
  const std::function<bool(const TestPlan&)>& still_fails_;
};

}  // namespace

TestPlan slice_items(TestPlan plan, std::size_t first, std::size_t count) {
  for (PlanBuffer& buffer : plan.buffers) {
    const std::size_t each = buffer.count / plan.items;
    Expected& expected = buffer.expected;
    for (Array* values : {&buffer.initial, &expected.values, &expected.low, &expected.high,
                          &expected.alternatives}) {
      *values = values->slice(first * each, count * each);
    }
    buffer.count = count * each;
  }
  for (Launch& launch : plan.launches)
    launch.range.global.back() = round_up(count, launch.range.local.back());
  plan.items = count;
  return plan;
}

TestPlan reduce(TestPlan plan, const std::optional<FailureLocation>& location,
                const std::function<bool(const TestPlan&)>& still_fails) {
  // Each call bears on what the later ones must give.
  if (!plan.calls.empty()) return plan;
  return Reducer(std::move(plan), still_fails).reduce(location);
}

}  // namespace clproof

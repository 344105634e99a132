#pragma once

#include "harness/plan/judge.hpp"
#include "harness/plan/plan.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <vector>

namespace clproof {

/// Some of a plan's items, as a plan.
TestPlan slice_items(TestPlan plan, std::size_t first, std::size_t count);

/// Shrinks a plan by steps after which it `still_fails`. No step changes what a sound driver must
/// give, so the result is as valid a test as the plan. A crash has no `location`.
TestPlan reduce(TestPlan plan, const std::optional<FailureLocation>& location,
                const std::function<bool(const TestPlan&)>& still_fails);

/// Drops ever smaller runs of a list while it `still_fails`.
template <class Item, class Test>
std::vector<Item> reduce_list(std::vector<Item> items, const Test& still_fails) {
  for (auto run = std::ssize(items); run > 0; run = std::min(run / 2, std::ssize(items))) {
    for (std::ptrdiff_t first = 0; first < std::ssize(items);) {
      std::vector<Item> rest(items.begin(), items.begin() + first);
      rest.insert(rest.end(), items.begin() + std::min(first + run, std::ssize(items)),
                  items.end());
      if (still_fails(rest)) {
        items = std::move(rest);
      } else {
        first += run;
      }
    }
  }
  return items;
}

}  // namespace clproof

#pragma once

#include <functional>
#include <iterator>
#include <type_traits>
#include <vector>

namespace clproof {

template <class T>
void append(std::vector<T>& list, const std::vector<T>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

/// The result of `function` for each item, in order.
template <class Items, class Function>
auto transformed(const Items& items, const Function& function) {
  std::vector<std::remove_cvref_t<decltype(std::invoke(function, *std::begin(items)))>> results;
  results.reserve(std::size(items));
  for (const auto& item : items) results.push_back(std::invoke(function, item));
  return results;
}

}  // namespace clproof

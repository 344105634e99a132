#pragma once

#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace clproof {

/// Whether a name matches a glob whose * crosses slashes.
bool matches(const std::string& pattern, const std::string& name);

/// The names that match any pattern, or all with none. A pattern that matches nothing throws
/// InputError: "no `noun` matches ...; `hint`".
std::set<std::string> matching(const std::vector<std::string>& patterns,
                               const std::vector<std::string>& names, std::string_view noun,
                               std::string_view hint);

template <class Item>
std::vector<std::string> names_of(const std::vector<Item>& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const Item& item : items) names.push_back(item.name);
  return names;
}

/// The item with that `name`. Throws std::out_of_range if there is none.
template <class Items>
const auto& item_named(const Items& items, std::string_view name) {
  for (const auto& item : items) {
    if (item.name == name) return item;
  }
  throw std::out_of_range("nothing is named " + std::string(name));
}

}  // namespace clproof

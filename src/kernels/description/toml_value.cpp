#include "kernels/description/toml_value.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clproof::kernels {

KeyLocation TomlValue::location() const {
  const auto renamed = origin_->key_names.find(key_);
  return {origin_->file.empty() ? "" : quote(origin_->file.string()), node_->source().begin.line,
          renamed == origin_->key_names.end() ? key_ : renamed->second};
}

std::string TomlValue::text() const {
  if (!node_->is_string()) location().refuse("it must be text, in quotes");
  return node_->as_string()->get();
}

bool TomlValue::flag() const {
  if (!node_->is_boolean()) location().refuse("it must be true or false");
  return node_->as_boolean()->get();
}

std::optional<long double> TomlValue::as_number() const {
  if (node_->is_integer()) return node_->as_integer()->get();
  if (node_->is_floating_point()) return node_->as_floating_point()->get();
  if (node_->is_boolean()) return flag() ? 1 : 0;
  if (node_->is_string()) return parse_number<std::uint64_t>(text());
  return std::nullopt;
}

long double TomlValue::number() const {
  const std::optional<long double> value = as_number();
  if (!value) location().refuse("it must be a number");
  return *value;
}

std::vector<TomlValue> TomlValue::items() const {
  if (!node_->is_array()) return {*this};
  std::vector<TomlValue> all;
  for (const toml::node& each : *node_->as_array()) all.push_back(item(each));
  return all;
}

const toml::table& TomlValue::table() const {
  if (!node_->is_table()) location().refuse("it must be a table, such as { key = value }");
  return *node_->as_table();
}

std::vector<std::pair<std::string, TomlValue>> TomlValue::entries() const {
  std::vector<std::pair<std::string, TomlValue>> all;
  for (const auto& entry : table())
    all.emplace_back(entry.first.str(), member(entry.first.str(), entry.second));
  std::stable_sort(all.begin(), all.end(), [](const auto& a, const auto& b) {
    return a.second.node().source().begin < b.second.node().source().begin;
  });
  return all;
}

void TomlValue::allow_only(std::initializer_list<std::string_view> keys) const {
  for (const auto& [key, value] : entries()) {
    if (std::find(keys.begin(), keys.end(), key) != keys.end()) continue;
    value.location().refuse(
        fmt::format("there is no such key; the keys here are {}", fmt::join(keys, ", ")));
  }
}

std::optional<TomlValue> TomlValue::find(std::string_view key) const {
  const toml::node* found = table().get(key);
  if (found == nullptr) return std::nullopt;
  return member(key, *found);
}

TomlValue TomlValue::member(std::string_view key, const toml::node& node) const {
  return {node, *origin_, fmt::format("{}{}{}", key_, key_.empty() ? "" : ".", key)};
}

TomlValue TomlValue::at(std::string_view key, std::string_view meaning) const {
  const std::optional<TomlValue> found = find(key);
  if (!found) location().refuse(fmt::format("the key '{}' is missing; it gives {}", key, meaning));
  return *found;
}

}  // namespace clproof::kernels

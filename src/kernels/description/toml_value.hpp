#pragma once

#include "kernels/description/keys.hpp"

namespace clproof::kernels {

/// A value in a table of keys. Each accessor throws InputError, with the value's location, if the
/// value has another type.
struct TomlValue {
  bool is_from_file() const { return !keys.file.empty(); }

  KeyLocation location() const {
    const auto renamed = keys.key_names.find(dotted_key);
    return {is_from_file() ? quote(keys.file.string()) : "", node.source().begin.line,
            renamed == keys.key_names.end() ? dotted_key : renamed->second};
  }

  [[noreturn]] void refuse(std::string_view problem) const { location().refuse(problem); }

  std::string text() const {
    if (!node.is_string()) refuse("it must be text, in quotes");
    return node.as_string()->get();
  }

  bool flag() const {
    if (!node.is_boolean()) refuse("it must be true or false");
    return node.as_boolean()->get();
  }

  /// An integer beyond TOML's range is written in quotes.
  std::optional<long double> as_number() const {
    if (node.is_integer()) return node.as_integer()->get();
    if (node.is_floating_point()) return node.as_floating_point()->get();
    if (node.is_boolean()) return flag() ? 1 : 0;
    if (node.is_string()) return parse_number<std::uint64_t>(text());
    return std::nullopt;
  }

  long double number() const {
    const std::optional<long double> value = as_number();
    if (!value) refuse("it must be a number");
    return *value;
  }

  TomlValue item(const toml::node& each) const { return {each, keys, dotted_key}; }

  /// A list's items. Anything else is a list of one.
  std::vector<TomlValue> items() const {
    if (!node.is_array()) return {*this};
    std::vector<TomlValue> all;
    for (const toml::node& each : *node.as_array()) all.push_back(item(each));
    return all;
  }

  const toml::table& table() const {
    if (!node.is_table()) refuse("it must be a table, such as { key = value }");
    return *node.as_table();
  }

  /// A table's keys, in the file's order, or else by name.
  std::vector<std::string> names() const {
    std::vector<std::string> all;
    for (const auto& entry : table()) all.emplace_back(entry.first.str());
    std::stable_sort(all.begin(), all.end(), [this](const auto& first, const auto& second) {
      return table().at(first).source().begin < table().at(second).source().begin;
    });
    return all;
  }

  TomlValue operator[](std::string_view key) const {
    return {table().at(key), keys,
            fmt::format("{}{}{}", dotted_key, dotted_key.empty() ? "" : ".", key)};
  }

  std::optional<TomlValue> find(std::string_view key) const {
    return table().contains(key) ? std::optional((*this)[key]) : std::nullopt;
  }

  /// `meaning` says what the key should hold, if it is missing.
  TomlValue at(std::string_view key, std::string_view meaning) const {
    if (!find(key)) refuse(fmt::format("the key '{}' is missing; it gives {}", key, meaning));
    return (*this)[key];
  }

  /// Refuses a table that has any other key.
  void allow_only(std::initializer_list<std::string_view> allowed) const {
    for (const std::string& key : names()) {
      if (std::find(allowed.begin(), allowed.end(), key) != allowed.end()) continue;
      (*this)[key].refuse(
          fmt::format("there is no such key; the keys here are {}", fmt::join(allowed, ", ")));
    }
  }

  const toml::node& node;
  const KernelKeys& keys;
  std::string dotted_key;
};

}  // namespace clproof::kernels

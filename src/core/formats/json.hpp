#pragma once

#include <nlohmann/json.hpp>

#include <optional>
#include <string_view>

namespace clproof {

/// JSON for people to read, whose keys keep the order in which they were added.
using Json = nlohmann::ordered_json;

/// Gives back `text`, for the parser. Copying, comparing and printing JSON all recurse, so this
/// throws an nlohmann::json::exception, as bad syntax would, if it is nested more than 32 deep.
std::string_view shallow_json(std::string_view text);

}  // namespace clproof

/// An empty optional is null.
template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  template <class Json>
  static void to_json(Json& json, const std::optional<T>& value) {
    json = value ? Json(*value) : Json();
  }

  template <class Json>
  static void from_json(const Json& json, std::optional<T>& value) {
    value = json.is_null() ? std::nullopt : std::optional(json.template get<T>());
  }
};

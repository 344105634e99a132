#pragma once

#include <nlohmann/json.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace clproof {

/// JSON for people to read, whose keys keep the order in which they were added.
using Json = nlohmann::ordered_json;

// Only these functions read and write JSON, so the library's parsers and printers, which are slow
// to compile, are compiled once. `AnyJson` is Json or nlohmann::json.

/// Throws an nlohmann::json::exception for bad syntax. Copying, comparing and printing JSON all
/// recurse, so it does the same if the text is nested more than 32 deep. It leaves out the values
/// of `skipped_key`, unless that is empty.
template <class AnyJson = nlohmann::json>
AnyJson parse_json(std::string_view text, std::string_view skipped_key = {});

/// It is one line unless `indent` is given. Bytes that are not UTF-8 are replaced.
template <class AnyJson>
std::string json_text(const AnyJson& json, int indent = -1);

/// Gives `before`, and then the value as CBOR, whose strings may hold any bytes.
std::string cbor_of(const nlohmann::json& json, std::string before = {});
/// Throws an nlohmann::json::exception if it is malformed.
nlohmann::json parse_cbor(std::string_view bytes);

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

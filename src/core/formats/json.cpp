#include "core/formats/json.hpp"

#include <fmt/core.h>

namespace clproof {
namespace {

constexpr int max_json_depth = 32;

struct JsonTooDeep : nlohmann::json::exception {
  JsonTooDeep() : exception(0, fmt::format("it nests more than {} deep", max_json_depth).c_str()) {}
};

using Step = nlohmann::json::parse_event_t;

// This is a pass of its own that keeps nothing. When a callback keeps the objects of a long list,
// the parser takes quadratic time.
void require_shallow(std::string_view text) {
  const auto limit_depth = [](int depth, Step step, const nlohmann::json& /*value*/) {
    if (depth >= max_json_depth && (step == Step::object_start || step == Step::array_start))
      throw JsonTooDeep();
    return false;
  };
  std::ignore = nlohmann::json::parse(text, limit_depth, /*allow_exceptions=*/false);
}

}  // namespace

template <class AnyJson>
AnyJson parse_json(std::string_view text, std::string_view skipped_key) {
  require_shallow(text);
  if (skipped_key.empty()) return AnyJson::parse(text);
  return AnyJson::parse(text,
                        [key = AnyJson(skipped_key)](int /*depth*/, Step step, AnyJson& value) {
                          return step != Step::key || value != key;
                        });
}
template Json parse_json(std::string_view, std::string_view);
template nlohmann::json parse_json(std::string_view, std::string_view);

template <class AnyJson>
std::string json_text(const AnyJson& json, int indent) {
  return json.dump(indent, ' ', false, AnyJson::error_handler_t::replace);
}
template std::string json_text(const Json&, int);
template std::string json_text(const nlohmann::json&, int);

std::string cbor_of(const nlohmann::json& json, std::string before) {
  nlohmann::json::to_cbor(json, before);
  return before;
}

nlohmann::json parse_cbor(std::string_view bytes) { return nlohmann::json::from_cbor(bytes); }

}  // namespace clproof

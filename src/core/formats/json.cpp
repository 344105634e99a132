#include "core/formats/json.hpp"

#include <fmt/core.h>

namespace clproof {
namespace {

constexpr int max_json_depth = 32;

struct JsonTooDeep : nlohmann::json::exception {
  JsonTooDeep() : exception(0, fmt::format("it nests more than {} deep", max_json_depth).c_str()) {}
};

}  // namespace

// This is a pass of its own that keeps nothing. When a callback keeps the objects of a long list,
// the parser takes quadratic time.
std::string_view shallow_json(std::string_view text) {
  using Step = nlohmann::json::parse_event_t;
  const auto limit_depth = [](int depth, Step step, const nlohmann::json& /*value*/) {
    if (depth >= max_json_depth && (step == Step::object_start || step == Step::array_start))
      throw JsonTooDeep();
    return false;
  };
  std::ignore = nlohmann::json::parse(text, limit_depth, /*allow_exceptions=*/false);
  return text;
}

}  // namespace clproof

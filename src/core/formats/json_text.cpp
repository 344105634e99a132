#include "core/formats/json_text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace clproof {
namespace {

constexpr int deepest_json = 32;

struct JsonTooDeep : nlohmann::json::exception {
  JsonTooDeep() : exception(0, fmt::format("it nests more than {} deep", deepest_json).c_str()) {}
};

}  // namespace

// The parser's own callback could count the depth, but it makes long lists take quadratic time.
std::string_view shallow_json(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      in_string = !in_string;
    } else if (in_string) {
      if (c == '\\') ++at;
    } else if (c == '[' || c == '{') {
      if (++depth > deepest_json) throw JsonTooDeep();
    } else if (c == ']' || c == '}') {
      --depth;
    }
  }
  return text;
}

}  // namespace clproof

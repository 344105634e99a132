#include "core/base/text.hpp"

#include <clproof/error.hpp>

#include <fmt/format.h>

namespace clproof {

std::string_view trim(std::string_view text) {
  const auto blank = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r') || c == '\0'; };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(separators), text.size());
    if (end > 0) pieces.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

bool is_identifier(std::string_view text) {
  constexpr std::string_view characters =
      "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  return !text.empty() && text[0] > '9' &&
         text.find_first_not_of(characters) == std::string_view::npos;
}

std::string indented(std::string_view text) {
  std::string lines;
  for (const std::string& line : split(text, "\n")) lines += "  " + line + '\n';
  return lines;
}

void replace_all(std::string& text, std::string_view old, std::string_view replacement) {
  for (auto at = text.find(old); at != std::string::npos;
       at = text.find(old, at + replacement.size())) {
    text.replace(at, old.size(), replacement);
  }
}

std::vector<std::pair<std::size_t, std::string>> numbered_lines(std::string_view text) {
  std::vector<std::pair<std::size_t, std::string>> lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    lines.emplace_back(lines.size() + 1, text.substr(0, end));
    text.remove_prefix(std::min(end + (text.substr(end, 2) == "\r\n" ? 2 : 1), text.size()));
  }
  return lines;
}

std::string printable(std::string_view text) {
  std::string shown;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < ' ' || byte == 0x7f) {
      shown += fmt::format("\\x{:02x}", byte);
    } else {
      shown += c;
    }
  }
  return shown;
}

std::string quote(std::string_view text) {
  constexpr std::size_t max_length = 200;
  return fmt::format("'{}{}'", printable(text.substr(0, max_length)),
                     text.size() > max_length ? "..." : "");
}

std::string printable_ascii(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    const auto byte = static_cast<unsigned char>(c);
    escaped += byte < 0x80 ? std::string(1, c) : fmt::format("\\x{:02x}", byte);
  }
  return escaped;
}

std::string markup_text(std::string_view text) {
  std::string escaped;
  for (const char c : printable_ascii(text)) {
    if (c == '<' || c == '>' || c == '&' || c == '"') {
      escaped += fmt::format("&#{};", int{c});
    } else {
      escaped += c;
    }
  }
  return escaped;
}

std::string count_of(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::size_t one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  const auto* found = std::find(choices.begin(), choices.end(), lower_case(text));
  if (found == choices.end()) {
    throw InputError(fmt::format("{} is not one of {}", quote(text), fmt::join(choices, ", ")));
  }
  return found - choices.begin();
}

}  // namespace clproof

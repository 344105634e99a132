#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace clproof {

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

/// Whether `text` is an identifier in C.
bool is_identifier(std::string_view text);

/// The pieces of `text` between any of `separators`, without empty ones.
std::vector<std::string> split(std::string_view text, std::string_view separators);

void replace_all(std::string& text, std::string_view old, std::string_view replacement);

/// The lines of `text` that are not empty, each after two spaces and before a newline.
std::string indented(std::string_view text);
/// Each line with its number, from 1. Lines end in LF, CRLF or CR.
std::vector<std::pair<std::size_t, std::string>> numbered_lines(std::string_view text);

/// `text` with control characters escaped, so that it stays one inert line on a terminal.
std::string printable(std::string_view text);

/// As `printable`, with all but ASCII escaped too, because a driver's text may be in any encoding.
std::string printable_ascii(std::string_view text);

/// Makes outside text fit for a message: printable, in quotes, and cut short if long.
std::string quote(std::string_view text);

/// Escapes text for the content or a quoted attribute of XML or HTML.
std::string markup_text(std::string_view text);

/// A count with its noun, such as "1 row" or "2 rows".
std::string count_of(std::uint64_t count, std::string_view noun);

/// The index of `text` among `choices`, in any case. Throws InputError for anything else.
std::size_t one_of(std::string_view text, std::initializer_list<std::string_view> choices);

/// The enumerator with exactly that name, given all their `names` in order.
template <class Enum>
std::optional<Enum> enum_named(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

/// The number that is the whole of `text`, if `T` can hold it.
template <class T>
std::optional<T> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  T value{};
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value);
  if (error != std::errc{} || end != last) return std::nullopt;
  return value;
}

}  // namespace clproof

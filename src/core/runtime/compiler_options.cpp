#include "core/runtime/compiler_options.hpp"

#include "core/base/text.hpp"

#include <fmt/core.h>

#include <cctype>

namespace clproof {
namespace {

bool is_quote(char c) { return c == '"' || c == '\''; }

// Removes the first word from `text`, and gives it with its quotes.
std::string_view take_word(std::string_view& text) {
  const auto is_space = [](char c) { return std::isspace(static_cast<unsigned char>(c)) != 0; };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  std::size_t end = 0;
  for (; end < text.size() && !is_space(text[end]); ++end) {
    const std::size_t closing = is_quote(text[end]) ? text.find(text[end], end + 1) : end;
    if (closing != std::string_view::npos) end = closing;
  }
  const std::string_view word = text.substr(0, end);
  text.remove_prefix(end);
  return word;
}

std::string_view unquoted(std::string_view word) {
  const bool is_quoted = word.size() > 1 && is_quote(word.front()) && word.back() == word.front();
  return is_quoted ? word.substr(1, word.size() - 2) : word;
}

}  // namespace

bool needs_quotes(const std::filesystem::path& folder) {
  return folder.string().find_first_of(" '") != std::string::npos;
}

void CompilerOptions::add(std::string_view text, const std::filesystem::path& base) {
  for (std::string_view word; !(word = take_word(text)).empty();) {
    std::string_view folder;
    if (word == "-I") {
      folder = unquoted(take_word(text));
    } else if (unquoted(word).starts_with("-I")) {
      folder = unquoted(unquoted(word).substr(2));
    }
    if (folder.empty()) {
      others += std::string(word) + ' ';
    } else {
      folders.push_back(absolute(base / folder));
    }
  }
}

void CompilerOptions::add_item(const std::string& item, const std::filesystem::path& base) {
  const bool follows_flag = (' ' + others).ends_with(" -I ");
  if (follows_flag) others.resize(others.size() - 3);
  const std::string option = (follows_flag ? "-I " : "") + item;
  const std::string_view folder =
      option.starts_with("-I") ? trim(std::string_view(option).substr(2)) : "";
  if (std::error_code ignored; !folder.empty() && is_directory(base / folder, ignored)) {
    folders.push_back(absolute(base / folder));
  } else {
    add(option, base);
  }
}

std::vector<std::string> CompilerOptions::words() const {
  std::vector<std::string> all;
  std::string_view rest = others;
  for (std::string_view word; !(word = take_word(rest)).empty();) {
    std::string& added = all.emplace_back(word);
    if (word.find(' ') != std::string_view::npos) std::erase(added, '"');
  }
  return all;
}

std::string CompilerOptions::text() const {
  std::string all = others;
  for (const std::filesystem::path& folder : folders) {
    const char* quote = needs_quotes(folder) ? "\"" : "";
    all += fmt::format("-I {0}{1}{0} ", quote, folder.string());
  }
  return all;
}

}  // namespace clproof

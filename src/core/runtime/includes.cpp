#include "core/runtime/includes.hpp"

#include <clproof/error.hpp>
#include "core/base/environment.hpp"
#include "core/base/input_file.hpp"
#include "core/base/output_file.hpp"
#include "core/base/text.hpp"
#include "core/runtime/program_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <deque>
#include <map>
#include <random>
#include <set>

namespace clproof {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_headers = 4096;
// This is a block comment, because reducing a plan drops // comments.
constexpr std::string_view digest_prefix = "/* Headers: ";

std::string_view without_indent(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

std::string_view leading_word(std::string_view text) {
  const auto* end = std::find_if(text.begin(), text.end(),
                                 [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; });
  return {text.begin(), end};
}

// The "name" or <name> that starts the text, with its delimiters.
std::string_view leading_file_name(std::string_view text) {
  if (!text.starts_with('"') && !text.starts_with('<')) return {};
  const std::size_t end = text.find_first_of(text[0] == '"' ? "\"\n" : ">\n", 1);
  return end == std::string_view::npos || text[end] == '\n' ? "" : text.substr(0, end + 1);
}

// What follows each use of a directive, to the end of the text. A comment may come after the #.
std::vector<std::string_view> after_directives(std::string_view text, std::string_view name) {
  std::vector<std::string_view> found;
  for (std::size_t at = 0; (at = text.find(name, at)) != std::string_view::npos; ++at) {
    const std::string_view before = text.substr(0, text.substr(0, at).find_last_not_of(" \t") + 1);
    std::string_view after = text.substr(at + name.size());
    after = without_indent(after.substr(after.starts_with("_next") ? 5 : 0));
    if (before.ends_with('#') || before.ends_with("%:") || before.ends_with("*/")) {
      found.push_back(after);
    } else if (before.ends_with("__has_") && after.starts_with('(')) {
      found.push_back(without_indent(after.substr(1)));
    }
  }
  return found;
}

std::string with_lines_joined(std::string_view text) {
  std::string joined;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with("\\\n") || text.substr(at).starts_with("\\\r\n")) {
      at = text.find('\n', at);
    } else {
      joined += text[at];
    }
  }
  return joined;
}

class HeaderSearch {
 public:
  explicit HeaderSearch(const CompilerOptions& options) : options_(options) {}

  Headers run(std::string_view source) {
    headers_.is_complete = !options_.has_include_option();
    waiting_.emplace_back(source, "");
    while (!waiting_.empty()) {
      scan(waiting_.front().first, waiting_.front().second);
      waiting_.pop_front();
      // A macro may be defined in any file, so these come last, and may lead to more definitions.
      if (waiting_.empty()) follow_macros();
    }
    headers_.digest = digest(contents_);
    return headers_;
  }

 private:
  void scan(const std::string& written, const fs::path& folder) {
    const std::string text = with_lines_joined(written);
    for (const std::string_view rest : after_directives(text, "define")) {
      const std::string_view macro = leading_word(rest);
      if (macro.empty() && !rest.starts_with("/*")) continue;
      const std::string_view name = leading_file_name(without_indent(rest.substr(macro.size())));
      // Macros are expanded between angle brackets, but not between quotes.
      definitions_[std::string(macro)].emplace(name.starts_with('"') ? name : "");
    }
    for (const std::string_view rest : after_directives(text, "include")) {
      if (const std::string_view name = leading_file_name(rest); !name.empty()) {
        follow(std::string(name), folder);
      } else if (rest.starts_with("/*")) {
        headers_.is_complete = false;
      } else if (!leading_word(rest).empty()) {
        macro_uses_.emplace_back(leading_word(rest), folder);
      }
    }
  }

  void follow_macros() {
    for (const auto& [macro, folder] : macro_uses_) {
      const std::set<std::string>& names = definitions_[macro];
      // A comment after #define hides which macro it defines, and the compiler has its own.
      const bool is_unseen = definitions_.contains("") || macro.starts_with("__") ||
                             options_.others.find(macro) != std::string::npos;
      if (is_unseen || names.contains("")) headers_.is_complete = false;
      for (const std::string& name : names) {
        if (!name.empty()) follow(name, folder);
      }
    }
  }

  // Drivers put their own folders among ours in different orders, so every match counts.
  void follow(const std::string& name, const fs::path& own_folder) {
    if (!followed_.emplace(name, own_folder).second) return;
    std::vector<fs::path> folders = options_.folders;
    const fs::path relative = name.substr(1, name.size() - 2);
    if (relative.is_absolute() || (name.starts_with('"') && !own_folder.empty()))
      folders.insert(folders.begin(), own_folder);
    std::set<fs::path> matches;
    for (const fs::path& folder : folders) {
      if (std::error_code ignored; !is_regular_file(folder / relative, ignored)) continue;
      // A link to a file keeps its own folder, which is where its headers are sought.
      const fs::path path = canonical((folder / relative).parent_path()) / relative.filename();
      if (matches.insert(path).second) add(path);
    }
    headers_.has_missing |= matches.empty();
    headers_.has_ambiguous_name |= matches.size() > 1;
    contents_ += ';';
  }

  void add(const fs::path& path) {
    const auto [entry, is_new] = numbers_.try_emplace(path, numbers_.size());
    contents_ += fmt::format("{} ", entry->second);
    if (!is_new) return;
    std::string text = read_file(path, max_source_mib);
    bytes_ += text.size();
    if (numbers_.size() > max_headers || bytes_ > max_source_mib << 20U) {
      throw InputError(fmt::format("a source may have {} headers, and {} MiB with them",
                                   max_headers, max_source_mib));
    }
    contents_ += digest(text) + ' ';
    headers_.files.push_back(path);
    waiting_.emplace_back(std::move(text), path.parent_path());
  }

  const CompilerOptions& options_;
  Headers headers_;
  /// Texts to scan, each with its folder.
  std::deque<std::pair<std::string, fs::path>> waiting_;
  /// The file names that each macro is defined as. An empty one stands for any other definition.
  std::map<std::string, std::set<std::string>> definitions_;
  /// Macros that directives name, each with the folder of the directive's file.
  std::vector<std::pair<std::string, fs::path>> macro_uses_;
  std::set<std::pair<std::string, fs::path>> followed_;
  std::map<fs::path, std::size_t> numbers_;
  std::string contents_;
  std::size_t bytes_ = 0;
};

}  // namespace

std::string read_source_file(const fs::path& path) { return read_text_file(path, max_source_mib); }

std::string line_marker(const fs::path& path, std::size_t line) {
  std::string name = printable(path.string());
  std::replace_if(
      name.begin(), name.end(), [](char c) { return c == '"' || c == '\\' || c == '?'; }, '_');
  return fmt::format("#line {} \"{}\"\n", line, name);
}

bool may_include_headers(std::string_view text) {
  return !after_directives(with_lines_joined(text), "include").empty();
}

std::string include_directive(const fs::path& path) {
  const std::string name = canonical(absolute(path).parent_path()) / path.filename();
  if (name.find_first_of("\"\n") != std::string::npos)
    throw InputError(quote(name) + " has a quote or a line break, which #include cannot name");
  return fmt::format("#include \"{}\"\n", name);
}

Headers headers_of(std::string_view source, const CompilerOptions& options) {
  return HeaderSearch(options).run(source);
}

std::string digest_comment(const Headers& headers, bool known) {
  if (known) return fmt::format("{}{} */\n", digest_prefix, headers.digest);
  std::random_device random;
  return fmt::format("/* Build {} {} */\n", random(), random());
}

std::optional<std::string> stated_digest(std::string_view source) {
  if (!source.starts_with(digest_prefix)) return std::nullopt;
  const std::string_view rest = source.substr(digest_prefix.size());
  const std::string_view word = leading_word(rest);
  // Anything after the file's directive, such as a probe for a typedef, makes another program.
  const bool is_alone = rest.substr(word.size()).starts_with(" */\n#include \"") &&
                        std::count(rest.begin(), rest.end(), '\n') == 2 && rest.ends_with('\n');
  return is_alone && word.size() == digest("").size() ? std::optional(std::string(word))
                                                      : std::nullopt;
}

NoCurrentHeaders::NoCurrentHeaders(std::string_view source) {
  const auto is_relative = [](const char* variable) {
    return !environment(variable).empty() && !environment(variable).starts_with('/');
  };
  // The driver would lose its cache folder.
  if (is_relative("POCL_CACHE_DIR") || is_relative("XDG_CACHE_HOME")) return;
  if (!may_include_headers(source)) return;
  // The folders above it are empty too, for names such as "../common.h".
  const std::filesystem::path deep = empty_.emplace().path() / "0/1/2/3/4/5/6/7";
  make_folder(deep);
  before_ = std::filesystem::current_path(ignored_);
  std::filesystem::current_path(deep);
}

NoCurrentHeaders::~NoCurrentHeaders() {
  if (empty_) std::filesystem::current_path(before_, ignored_);
}

}  // namespace clproof

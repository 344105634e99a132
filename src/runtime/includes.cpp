#include "runtime/includes.hpp"

#include <clproof/error.hpp>
#include "base/input_file.hpp"
#include "base/text.hpp"
#include "runtime/program_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

namespace clproof {
namespace {

constexpr std::size_t largest_source_mib = 64;
constexpr std::size_t most_inclusions = 4096;

// What follows `#name` on a line, if that is its directive.
std::optional<std::string_view> directive(std::string_view line, std::string_view name) {
  if (!trim(line).starts_with('#')) return std::nullopt;
  const std::string_view rest = trim(trim(line).substr(1));
  return rest.starts_with(name) ? std::optional(trim(rest.substr(name.size()))) : std::nullopt;
}

bool ends_in_comment(std::string_view line, bool in_comment) {
  bool in_string = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const std::string_view pair = line.substr(at, 2);
    if (in_string) {
      in_string = line[at] != '"';
      if (line[at] == '\\') ++at;
    } else if (pair == (in_comment ? "*/" : "/*")) {
      in_comment = !in_comment;
      ++at;
    } else if (!in_comment) {
      if (pair == "//") break;
      in_string = line[at] == '"';
    }
  }
  return in_comment;
}

class Includer {
 public:
  explicit Includer(const std::vector<std::filesystem::path>& folders) : folders_(folders) {}

  void add(const std::string& text, const std::filesystem::path& path, std::size_t first_line) {
    std::error_code ignored;
    open_.push_back(weakly_canonical(path, ignored));
    bool in_comment = false;
    bool once = false;
    for (const auto& [number, line] : numbered_lines(text)) {
      const bool is_code = !std::exchange(in_comment, ends_in_comment(line, in_comment));
      const std::string resumption =
          line_marker(path, first_line + number) + (in_comment ? "/*" : "");
      if (is_code && open_.size() > 1 && !once &&
          directive(line, "pragma").value_or("").starts_with("once")) {
        once = true;
        result += fmt::format("#ifndef CLPROOF_ONCE_{0}\n#define CLPROOF_ONCE_{0}\n{1}",
                              digest(text), resumption);
      } else if (const auto header = is_code ? header_of(line, path) : std::nullopt) {
        add_header(*header);
        result += resumption;
      } else {
        result += line + '\n';
      }
    }
    if (once) result += "#endif\n";
    open_.pop_back();
  }

  std::string result;
  std::size_t inclusions = 0;

 private:
  std::optional<std::filesystem::path> header_of(std::string_view line,
                                                 const std::filesystem::path& from) const {
    const std::string_view rest = directive(line, "include").value_or("");
    const std::size_t end = rest.find(rest.starts_with('<') ? '>' : '"', 1);
    if (rest.find_first_of("\"<") != 0 || end == std::string_view::npos) return std::nullopt;
    std::vector<std::filesystem::path> folders = folders_;
    if (rest.starts_with('"')) folders.insert(folders.begin(), from.parent_path());
    for (const std::filesystem::path& folder : folders) {
      std::error_code ignored;
      if (auto path = folder / rest.substr(1, end - 1); is_regular_file(path, ignored)) return path;
    }
    return std::nullopt;
  }

  void add_header(const std::filesystem::path& path) {
    std::error_code ignored;
    // A header that includes itself, however indirectly, relies on its guard to skip that.
    if (std::find(open_.begin(), open_.end(), weakly_canonical(path, ignored)) != open_.end())
      return;
    if (++inclusions > most_inclusions || result.size() > largest_source_mib << 20U) {
      throw InputError(
          fmt::format("a source may include headers {} times, and have {} MiB with them",
                      most_inclusions, largest_source_mib));
    }
    result += line_marker(path, 1);
    add(read_source_file(path), path, 1);
  }

  const std::vector<std::filesystem::path>& folders_;
  std::vector<std::filesystem::path> open_;
};

}  // namespace

std::string read_source_file(const std::filesystem::path& path) {
  return read_text_file(path, largest_source_mib);
}

std::string line_marker(const std::filesystem::path& path, std::size_t line) {
  std::string name = printable(path.string());
  std::replace_if(
      name.begin(), name.end(), [](char c) { return c == '"' || c == '\\' || c == '?'; }, '_');
  return fmt::format("#line {} \"{}\"\n", line, name);
}

std::string with_headers(const std::string& text, const std::filesystem::path& path,
                         std::size_t first_line,
                         const std::vector<std::filesystem::path>& folders) {
  if (text.find("include") == std::string::npos) return text;
  Includer includer(folders);
  includer.add(text, path, first_line);
  return includer.inclusions == 0 ? text : includer.result;
}

}  // namespace clproof

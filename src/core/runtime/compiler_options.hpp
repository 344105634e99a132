#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace clproof {

bool needs_quotes(const std::filesystem::path& folder);

/// Options for an OpenCL compiler, with the folders of -I set apart.
struct CompilerOptions {
  /// Adds the options in `text`, where quotes keep spaces in a word. Relative folders start from
  /// `base`.
  void add(std::string_view text, const std::filesystem::path& base = {});
  /// Adds one item of a list of options, in which a folder with spaces needs no quotes.
  void add_item(const std::string& item, const std::filesystem::path& base);

  /// All the options, in the form that the OpenCL specification gives, with a space after each
  /// option.
  std::string text() const;

  /// The other options one by one, without the quotes that only keep spaces in a word.
  std::vector<std::string> words() const;

  /// Whether one of the other options may read a file, as -include, -isystem and -imacros do.
  bool has_include_option() const { return (' ' + others).find(" -i") != std::string::npos; }

  /// The absolute paths of the -I folders, in the order of the search.
  std::vector<std::filesystem::path> folders;
  /// The other options, each followed by a space.
  std::string others;
};

}  // namespace clproof

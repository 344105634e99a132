#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace clproof {

/// How to tell that an existing file is an earlier output of the same kind. In `--junit *.toml`,
/// the shell gives the flag a file that is never named as an input.
struct OutputFormat {
  /// The name for messages, such as "a JUnit report".
  std::string_view name;
  /// A glob that the file's start matches, or several with a bar between them.
  std::string_view start;
  /// Extensions that identify the format, whatever the file holds. If this lists any, a file with
  /// no extension may be replaced too.
  std::string_view extensions;
};

inline constexpr OutputFormat junit_format{"a JUnit report", "<?xml*<testsuites*", ".xml"};
/// A journal is read before it is written, and its reader refuses any other file.
inline constexpr OutputFormat journal_format{"a journal", "*", ""};

/// The files of one command. No output may replace an input, another output or a file of another
/// format, by any of their names. Whatever would break that rule throws InputError.
class CommandFiles {
 public:
  /// `role` is such as "the book". "-" is standard input.
  void add_input(const std::string& role, const std::filesystem::path& path);
  /// The output may be the input whose role is `updates`, which it then replaces at the end.
  void add_output(const std::string& flag, const std::filesystem::path& path,
                  const OutputFormat& format, const std::string& updates = {});
  /// Checks the files that were added. Call it again after adding more.
  void check() const;

  /// Checks a file whose name the command derives from `flag`, such as a film's frame.
  void require_not_input(const std::string& flag, const std::filesystem::path& path) const;

 private:
  struct Input {
    std::string role;
    std::filesystem::path path;
  };
  struct Output {
    std::string flag;
    std::filesystem::path path;
    OutputFormat format;
    std::string updates;
  };

  /// The input at that path, or null.
  const Input* input_at(const std::filesystem::path& path, std::string_view except_role = {}) const;
  void check_against_inputs(const Output& output) const;

  std::vector<Input> inputs_;
  std::vector<Output> outputs_;
};

}  // namespace clproof

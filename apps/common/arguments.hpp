#pragma once

#include "common/command_files.hpp"

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace CLI {
class App;
}

namespace clproof {

/// A program's or command's flags. It keeps CLI11, which is slow to compile and lenient with
/// numbers, in one file. A handler may throw InputError; the flag's name is put before its message.
class Arguments {
 public:
  using Handler = std::function<void(const std::string&)>;

  Arguments(const std::string& name, const std::string& summary);

  /// Adds a command. One with no summary is hidden.
  Arguments command(const std::string& name, const std::string& summary);
  /// The heading under which the flags that follow are listed.
  void section(const std::string& title) { section_ = title; }

  void flag(const std::string& names, const std::string& help, const std::function<void()>& handle);
  void flag(const std::string& names, const std::string& help, bool& value);
  /// `names` without dashes is a positional argument.
  void option(const std::string& names, const std::string& placeholder, const std::string& help,
              const Handler& handle);
  void repeated(const std::string& names, const std::string& placeholder, const std::string& help,
                const Handler& handle);
  /// Adds an input file. Its role is "the book" for BOOK, and "the --expect file" for --expect.
  void input(const std::string& names, const std::string& help, const Handler& handle);
  /// Adds an output file. `updates` is the name of an input that it may replace.
  void output(const std::string& names, const std::string& help, const OutputFormat& format,
              const Handler& handle, const std::string& updates = {});
  /// Takes the words after "--", as they are.
  void command_line(const std::string& name, const std::string& help,
                    std::vector<std::string>& words);
  void exclusive(const std::string& first, const std::string& second);
  /// Refuses the first flag without the second.
  void needs(const std::string& first, const std::string& second);

  /// Gives false if it printed the help or the version. Throws InputError for bad arguments,
  /// such as an output that would replace an input.
  bool parse(std::vector<std::string> words);
  bool was_chosen() const;
  /// The command's files, for adding those that no flag names, such as a kernel's source.
  const std::shared_ptr<CommandFiles>& files() const { return files_; }

 private:
  Arguments(std::shared_ptr<CLI::App> app, std::shared_ptr<CommandFiles> files);

  std::shared_ptr<CLI::App> app_;
  std::shared_ptr<CommandFiles> files_;
  std::string section_ = "Options";
  /// Where each command that takes a command line keeps it.
  using CommandLines = std::map<std::string, std::vector<std::string>*>;
  std::shared_ptr<CommandLines> command_lines_ = std::make_shared<CommandLines>();
};

// These throw InputError for anything else. A whole number may be written as 1e6.
std::uint64_t whole_number(std::string_view text, std::uint64_t min, std::uint64_t max);
std::uint32_t whole_number32(std::string_view text, std::uint32_t min,
                             std::uint32_t max = UINT32_MAX);
double real_number(std::string_view text);
double positive_number(std::string_view text);
/// Such as "512M" or "1.5 GiB". The message begins with any `other_forms` that the flag takes.
std::uint64_t size_in_bytes(const std::string& text, std::string_view other_forms = "");

}  // namespace clproof

#include "common/command_files.hpp"

#include <clproof/error.hpp>
#include "core/base/file_identity.hpp"
#include "core/base/input_file.hpp"
#include "core/base/patterns.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof {
namespace {

namespace fs = std::filesystem;

bool is_redirection(const fs::path& path) { return is_stdout(path) || descriptor_named(path); }

bool has_word(std::string_view words, const std::string& word) {
  const std::vector<std::string> all = split(words, " ");
  return std::find(all.begin(), all.end(), word) != all.end();
}

bool holds_other_format(const fs::path& path, const OutputFormat& format) {
  std::error_code ignored;
  if (is_redirection(path) || !fs::is_regular_file(path, ignored) || fs::is_empty(path, ignored))
    return false;
  const std::string extension = extension_of(link_target(path));
  if (!format.extensions.empty() && (extension.empty() || has_word(format.extensions, extension)))
    return false;
  constexpr std::size_t start_bytes = 1U << 16U;
  const std::string start = InputFile(path).read(start_bytes);
  const std::vector<std::string> globs = split(format.start, "|");
  return std::none_of(globs.begin(), globs.end(),
                      [&](const std::string& glob) { return matches(glob, start); });
}

}  // namespace

void CommandFiles::add_input(const std::string& role, const fs::path& path) {
  const fs::path named = path == "-" ? "/dev/stdin" : path;
  // A terminal or a socket can be read and written at once.
  if (std::error_code ignored; fs::is_regular_file(named, ignored))
    inputs_.push_back({role, named});
}

void CommandFiles::add_output(const std::string& flag, const fs::path& path,
                              const OutputFormat& format, const std::string& updates) {
  // Whatever read such a file would try to unpack it.
  const std::string extension = extension_of(path);
  if (has_word(".gz .bz2 .xz .zst .zip .parquet .xlsx", extension) &&
      !has_word(format.extensions, extension)) {
    throw InputError(
        fmt::format("{} cannot be written as {}; name another file", format.name, extension));
  }
  outputs_.push_back({flag, require_inherited(path), format, updates});
}

void CommandFiles::check() const {
  require_not_input("", "-");
  for (auto output = outputs_.begin(); output != outputs_.end(); ++output) {
    check_against_inputs(*output);
    for (auto earlier = outputs_.begin(); earlier != output; ++earlier) {
      if (!is_same_file(earlier->path, output->path)) continue;
      throw InputError(fmt::format("two outputs, {} and {}, are one file; give each its own",
                                   quote(earlier->path.string()), quote(output->path.string())));
    }
    if (input_at(output->path) == nullptr && holds_other_format(output->path, output->format)) {
      throw InputError(fmt::format("{} would replace {}, which is not {}; name another file",
                                   output->flag, quote(output->path.string()),
                                   output->format.name));
    }
  }
}

void CommandFiles::require_not_input(const std::string& flag, const fs::path& path) const {
  check_against_inputs({flag, path});
}

const CommandFiles::Input* CommandFiles::input_at(const fs::path& path,
                                                  std::string_view except_role) const {
  const auto found = std::find_if(inputs_.begin(), inputs_.end(), [&](const Input& input) {
    return input.role != except_role && is_same_file(input.path, path);
  });
  return found == inputs_.end() ? nullptr : &*found;
}

void CommandFiles::check_against_inputs(const Output& output) const {
  // A redirection is written while the input is still being read, so it can update nothing.
  const bool redirected = is_redirection(output.path);
  const Input* input = input_at(output.path, redirected ? "" : output.updates);
  if (input == nullptr) return;
  if (redirected) {
    throw InputError(fmt::format("the output is redirected into {} itself; send it to another file",
                                 input->role));
  }
  throw InputError(fmt::format("the output would replace {}, {}; name one with {} that is no input",
                               input->role, quote(input->path.string()), output.flag));
}

}  // namespace clproof

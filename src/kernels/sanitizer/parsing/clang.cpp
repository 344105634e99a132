#include "kernels/sanitizer/parsing/clang.hpp"

#include "core/base/child.hpp"
#include "core/base/environment.hpp"
#include "core/base/input_file.hpp"
#include "core/base/lists.hpp"
#include "core/base/output_file.hpp"
#include "core/base/patterns.hpp"
#include "core/base/temporary_folder.hpp"
#include "core/base/text.hpp"
#include "core/runtime/includes.hpp"
#include "harness/workers/device_worker.hpp"

#include <fmt/core.h>
#include <glob.h>

#include <algorithm>
#include <optional>

namespace clproof::kernels::sanitizer {
namespace {

namespace fs = std::filesystem;

constexpr int oldest_clang = 14;

std::vector<fs::path> paths_matching(const fs::path& pattern) {
  glob_t found{};
  glob(pattern.c_str(), 0, nullptr, &found);
  const std::vector<fs::path> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

// The installation that a program belongs to, with its major version, if it is whole.
std::optional<std::pair<int, Clang>> installation_of(const fs::path& program) {
  std::error_code absent;
  const fs::path prefix = canonical(program, absent).parent_path().parent_path();
  if (absent) return std::nullopt;
  auto libraries = paths_matching(prefix / "lib*/libclang.so*");
  append(libraries, paths_matching(prefix / "lib*/libclang-[0-9]*.so*"));
  const auto headers = paths_matching(prefix / "lib*/clang/*/include/opencl-c-base.h");
  if (libraries.empty() || headers.empty()) return std::nullopt;
  const fs::path resources = headers.back().parent_path().parent_path();
  const int version = parse_number<int>(split(resources.filename().string(), ".")[0]).value_or(0);
  if (version < oldest_clang) return std::nullopt;
  return {{version, {program, libraries[0], resources}}};
}

// Clang writes a file's name as a C string, with octal escapes.
std::string unescaped(std::string_view name) {
  std::string text;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (name[at] == '\\' && at + 3 < name.size() && std::isdigit(name[at + 1]) != 0) {
      text += static_cast<char>(std::stoi(std::string(name.substr(at + 1, 3)), nullptr, 8));
      at += 3;
    } else {
      text += name[name[at] == '\\' ? ++at : at];
    }
  }
  return text;
}

std::string run_preprocessor(const Clang& clang, const std::string& source,
                             const std::vector<std::string>& options) {
  const TemporaryFolder folder;
  const fs::path input = folder.path() / "source.cl";
  const Child::Outputs outputs{folder.path() / "output", folder.path() / "errors"};
  OutputFile file(input);
  file.write(source);
  file.commit();
  std::vector<std::string> command{clang.program, "-E", "-undef", "-cl-no-stdinc", input};
  append(command, options);
  Child child(command, outputs);
  poll_until([&] { return child.has_ended(); }, {});
  if (child.end().code == 0) return read_file(outputs.output, 4 * max_source_mib);
  for (const std::string& line : split(read_file(outputs.errors, max_source_mib), "\n")) {
    if (matches("*error: *", line)) throw Obstacle("Clang cannot preprocess it: " + line);
  }
  throw Obstacle(quote(clang.program.string()) + " failed");
}

// Clang leaves the macros in a pragma unexpanded, and drops their definitions.
bool needs_no_macros(std::string_view directive) {
  const std::vector<std::string> words = split(directive, "#() \t");
  if (words.size() < 2 || words[0] != "pragma") return false;
  if (words[1].ends_with("unroll"))
    return std::none_of(words.begin() + 2, words.end(), is_identifier);
  return words[1] == "OPENCL" || words[1] == "STDC";
}

}  // namespace

Clang Clang::find() {
  const std::string chosen = environment("CLPROOF_CLANG");
  std::vector<fs::path> programs{chosen};
  if (chosen.empty()) {
    programs = paths_matching("/usr/lib/llvm-*/bin/clang");
    for (const fs::path folder : split(environment("PATH"), ":"))
      programs.push_back(folder / "clang");
  }
  std::pair<int, Clang> newest;
  for (const fs::path& program : programs) {
    if (const auto found = installation_of(program); found && found->first > newest.first)
      newest = *found;
  }
  if (newest.first != 0) return newest.second;
  throw Obstacle(
      fmt::format("Clang {} or later is not {} with its library; install the package clang",
                  oldest_clang, chosen.empty() ? "installed" : "at " + quote(chosen)));
}

Preprocessed::Preprocessed(const Clang& clang, const std::string& source,
                           const std::vector<std::string>& options, bool keeps_pragmas) {
  Origin next;
  for (const auto& [number, line] : numbered_lines(run_preprocessor(clang, source, options))) {
    starts_.push_back(text_.size());
    origins_.push_back(next);
    ++next.line;
    if (trim(line).starts_with('#') && !(keeps_pragmas && needs_no_macros(trim(line)))) {
      add_directive(std::string(trim(line)), next);
    } else {
      text_ += line;
    }
    text_ += '\n';
  }
}

void Preprocessed::add_directive(const std::string& line, Origin& next) {
  if (matches("# [0-9]* \"*\"*", line)) {
    const std::size_t name = line.find('"') + 1;
    next = {unescaped(line.substr(name, line.rfind('"') - name)), std::stoul(line.substr(2))};
  } else if (matches("#pragma OPENCL EXTENSION*enable*", line) ||
             matches("#pragma OPENCL FP_CONTRACT OFF*", line)) {
    pragmas_ += line + '\n';
  } else if (matches("#pragma pack*", line)) {
    text_ += line;
  }
}

std::set<std::string> Preprocessed::files() const {
  std::set<std::string> names;
  for (const Origin& origin : origins_) names.insert(origin.file);
  return names;
}

const Preprocessed::Origin& Preprocessed::origin_of(std::size_t offset) const {
  return origins_.at(std::upper_bound(starts_.begin(), starts_.end(), offset) - starts_.begin() -
                     1);
}

std::string Preprocessed::prefix_for(std::size_t offset) const {
  const Origin& origin = origin_of(offset);
  return fmt::format("{}:{}: ", origin.file, origin.line);
}

void Preprocessed::insert(std::size_t offset, const std::string& words) {
  text_.insert(offset, words);
  for (std::size_t& start : starts_) start += start > offset ? words.size() : 0;
}

}  // namespace clproof::kernels::sanitizer

#include "kernels/capture/sources.hpp"

#include <clproof/error.hpp>

#include "core/base/input_file.hpp"
#include "core/base/text.hpp"
#include "core/runtime/includes.hpp"
#include "core/runtime/program_file.hpp"
#include "harness/plan/printer.hpp"

#include <fmt/core.h>

namespace clproof::kernels::capture {
namespace {

namespace fs = std::filesystem;

CompilerOptions options_in(const std::string& text, const fs::path& base = {}) {
  CompilerOptions options;
  options.add(text, base);
  return options;
}

// Equal sets of files share a folder, so that equal builds have equal options.
fs::path write_headers(const std::map<std::string, std::string>& headers, const fs::path& parent) {
  const fs::path folder = parent / digest(cbor_of(headers));
  for (const auto& [name, text] : headers) {
    const fs::path relative = fs::path(name).lexically_normal();
    if (relative.is_absolute() || !relative.has_filename() || *relative.begin() == "..") continue;
    write_files(folder, {{relative, text}});
  }
  return folder;
}

CompilerOptions options_of(const Unit& unit, const fs::path& folder) {
  CompilerOptions options = options_in(unit.options, unit.folder);
  for (const auto& [name, value] : unit.variables) options.add(value, unit.folder);
  if (!unit.headers.empty())
    options.folders.insert(options.folders.begin(), write_headers(unit.headers, folder));
  // Drivers also look in the current folder.
  if (const Headers found = headers_of(unit.source, options);
      found.has_missing || !found.is_complete)
    options.folders.emplace_back(unit.folder);
  return options;
}

// A unit's own macros last only for its own text.
void add_linked_unit(const std::string& text, const CompilerOptions& own, std::size_t number,
                     std::string& source, CompilerOptions& options) {
  std::string ending = "\n";
  const std::vector<std::string> words = own.words();
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (!words[index].starts_with("-D")) {
      options.others += words[index] + ' ';
      continue;
    }
    const bool is_apart = words[index] == "-D" && index + 1 < words.size();
    const std::string macro = is_apart ? words[++index] : words[index].substr(2);
    const std::size_t equals = macro.find('=');
    source += fmt::format("#define {} {}\n", macro.substr(0, equals),
                          equals == std::string::npos ? "1" : macro.substr(equals + 1));
    ending += fmt::format("#undef {}\n", macro.substr(0, macro.find_first_of("=(")));
  }
  for (const std::string& line : split(text, "\n")) {
    const std::vector<std::string> parts = split(line, "#( \t\r");
    if (trim(line).starts_with('#') && parts.size() > 1 && parts[0] == "define" &&
        is_identifier(parts[1]))
      ending += fmt::format("#undef {}\n", parts[1]);
  }
  options.folders.insert(options.folders.end(), own.folders.begin(), own.folders.end());
  source += line_marker(fmt::format("source-{}", number), 1) + text + ending;
}

CapturedSource as_one_source(const BuildRecord& build, const fs::path& folder) {
  CapturedSource whole;
  CompilerOptions options;
  for (std::size_t index = 0; index < build.units.size(); ++index) {
    Unit unit = build.units[index];
    require_text(unit.source, "the source");
    if (build.units.size() > 1) {
      add_linked_unit(unit.source, options_of(unit, folder), index + 1, whole.text, options);
      continue;
    }
    whole.text = unit.source;
    options = options_of(unit, folder);
  }
  for (const std::string& word : split(build.link_options, " ")) {
    if (word.starts_with("-cl-")) options.add(word);
  }
  whole.options = options.text();
  return whole;
}

std::string digest_of_headers(const CapturedSource& source) {
  return headers_of(source.text, options_in(source.options)).digest;
}

}  // namespace

KeptSource::KeptSource(const BuildRecord& build, const fs::path& folder) {
  try {
    original_ = as_one_source(build, folder);
    ReproducerFiles files;
    // With the root among its folders, each copy keeps its header's whole path.
    const TestPlan copied =
        with_header_copies({original_.text, original_.options + " -I /"}, files);
    if (files.empty()) return;
    headers_digest_ = digest_of_headers(original_);
    copy_ = {copied.source, options_in(copied.options, write_headers(files, folder)).text()};
  } catch (const std::exception& error) {
    // The program must run on. Only this source's kernels go unjudged.
    original_ = {fmt::format("#error its headers could not be kept: {}", printable(error.what()))};
  }
}

const CapturedSource& KeptSource::source() const {
  try {
    return !copy_ || digest_of_headers(original_) == headers_digest_ ? original_ : *copy_;
  } catch (const InputError&) {
    return copy_.value();
  }
}

std::string original_name(const std::string& header, const fs::path& data) {
  const std::string folder = data.parent_path() / "";
  if (!header.starts_with(folder)) return header;
  const std::string name = header.substr(header.find('/', folder.size()) + 1);
  constexpr std::string_view copies = "headers/";
  return name.starts_with(copies) ? name.substr(copies.size() - 1) : name;
}

}  // namespace clproof::kernels::capture

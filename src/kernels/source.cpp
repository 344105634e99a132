#include "kernels/source.hpp"

#include "core/base/environment.hpp"
#include "core/base/input_file.hpp"
#include "core/runtime/program_file.hpp"
#include "core/runtime/quirks.hpp"

namespace clproof::kernels {
namespace {

namespace fs = std::filesystem;

fs::file_time_type time_of(const fs::path& path) {
  std::error_code ignored;
  return last_write_time(path, ignored);
}

[[noreturn]] void refuse_change(const std::string& what) {
  throw UnusableKernel(what + " changed during the run; run it again");
}

}  // namespace

KernelSource::KernelSource(const KernelDescription& description, const std::string& flags)
    : text(line_marker(description.code.path.empty() ? "source" : description.code.path,
                       description.code.first_line) +
           description.code.text),
      options(description.options.others) {
  CompilerOptions searched;
  searched.add(flags);
  searched.others += description.options.others;
  if (!may_include_headers(description.code.text) && !searched.has_include_option()) return;

  std::vector<std::filesystem::path>& folders = searched.folders;
  folders.insert(folders.end(), description.options.folders.begin(),
                 description.options.folders.end());
  // A compiler cannot look beside inline code, so the kernel file's folder is the first -I.
  if (const KernelCode& code = description.code; !code.path.empty()) {
    folders.insert(code.is_inline ? folders.begin() : folders.end(),
                   canonical(absolute(code.path).parent_path()));
  }
  options = CompilerOptions{folders, description.options.others}.text();

  for (const char* variable : quirks::option_variables) searched.add(environment(variable));
  for (const Parameter& parameter : description.parameters) searched.add("-D" + parameter.name);
  std::string from_file = text;
  try {
    if (!description.code.is_inline) from_file = include_directive(description.code.path);
    headers = headers_of(from_file, searched);
  } catch (const InputError& error) {
    description.location.refuse(error.what());
  }
  // Text has no folder, so only a compiler that opens the file can keep the exact order of search.
  if (headers.has_ambiguous_name || !headers.is_complete) text = from_file;
  text.insert(0, digest_comment(headers, headers.is_complete));
}

std::string digest_of_contents(const KernelDescription& description, const KernelSource& source) {
  std::string all = description.digest + digest(description.code.text) + source.headers.digest;
  for (const fs::path& path : description.data_files()) {
    InputFile data(path);
    for (std::string block; !(block = data.read(1U << 20U)).empty();) all += digest(block);
  }
  return digest(all);
}

PinnedFiles::PinnedFiles(const KernelDescription& description, const KernelSource& source,
                         const std::string& contents_digest) {
  if (contents_digest.empty()) return;
  for (const std::vector<fs::path>& paths : {description.data_files(), source.headers.files}) {
    for (const fs::path& path : paths) times_[path] = time_of(path);
  }
  if (digest_of_contents(description, source) != contents_digest)
    refuse_change(description.location.prefix() + "the kernel's source, a header or a data file");
}

void PinnedFiles::require_unchanged() const {
  for (const auto& [path, time] : times_) {
    if (time_of(path) != time) refuse_change(quote(path.string()));
  }
}

}  // namespace clproof::kernels

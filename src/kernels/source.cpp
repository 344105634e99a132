#include "kernels/source.hpp"

#include "core/base/environment.hpp"
#include "core/runtime/quirks.hpp"

namespace clproof {

KernelSource::KernelSource(const KernelFile& file, const std::string& flags)
    : text(line_marker(file.code.path, file.code.first_line) + file.code.text),
      options(file.options.others) {
  CompilerOptions searched;
  searched.add(flags);
  searched.others += file.options.others;
  if (!may_include_headers(file.code.text) && !searched.has_include_option()) return;

  // Inline code has no folder of its own, so the first -I stands in for that.
  std::vector<std::filesystem::path>& folders = searched.folders;
  folders.insert(folders.end(), file.options.folders.begin(), file.options.folders.end());
  folders.insert(file.code.is_inline ? folders.begin() : folders.end(),
                 canonical(absolute(file.code.path).parent_path()));
  options = CompilerOptions{folders, file.options.others}.text();

  for (const char* variable : quirks::option_variables) searched.add(environment(variable));
  for (const Parameter& parameter : file.parameters) searched.add("-D" + parameter.name);
  std::string from_file = text;
  try {
    if (!file.code.is_inline) from_file = include_directive(file.code.path);
    headers = headers_of(from_file, searched);
  } catch (const InputError& error) {
    Place{file.call.place.file}.refuse(error.what());
  }
  // Text has no folder, so only a compiler that opens the file can keep the exact order of search.
  if (headers.has_namesakes || !headers.is_complete) text = from_file;
  text.insert(0, digest_comment(headers, headers.is_complete));
}

}  // namespace clproof

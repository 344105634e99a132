#include "kernels/kernel_files.hpp"

#include <clproof/error.hpp>
#include "core/base/file_identity.hpp"
#include "core/base/option_error.hpp"
#include "core/base/text.hpp"
#include "kernels/description/kernel_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace clproof::kernels {
namespace {

bool is_toml(const std::filesystem::path& path) { return extension_of(path) == ".toml"; }

std::set<std::filesystem::path> kernel_files_in(const std::filesystem::path& folder) {
  std::set<std::filesystem::path> found;
  // Links may lead in a circle, so each folder is listed once. Those that are reached through a
  // link wait until last, so that a file keeps its own name if it has one.
  std::set<std::pair<bool, std::filesystem::path>> waiting{{false, folder}};
  std::set<std::filesystem::path> listed;
  try {
    while (!waiting.empty()) {
      const auto [is_linked, next] = waiting.extract(waiting.begin()).value();
      if (!listed.insert(canonical(next)).second) continue;
      for (const auto& entry : std::filesystem::directory_iterator(next)) {
        // Editors and macOS leave hidden files beside the real ones.
        if (entry.path().filename().string().starts_with('.')) continue;
        if (std::error_code ignored; entry.is_directory(ignored)) {
          waiting.emplace(is_linked || entry.is_symlink(), entry);
        } else if (is_toml(entry) && is_meant_as_kernel_file(entry)) {
          found.insert(entry);
        }
      }
    }
  } catch (const std::filesystem::filesystem_error& error) {
    throw InputError(
        fmt::format("cannot list {}: {}", quote(folder.string()), error.code().message()));
  }
  if (found.empty())
    throw InputError(quote(folder.string()) +
                     " holds no kernel file, whose name would end in .toml");
  return found;
}

// A name is one word of an expectations file, where it is also a glob.
std::string case_name_of(std::filesystem::path path) {
  std::string name =
      printable(path.replace_extension().lexically_normal().relative_path().string());
  std::replace_if(
      name.begin(), name.end(),
      [](char c) { return std::string_view(" ,#*?[]\\").find(c) != std::string_view::npos; }, '_');
  return "kernel/" + name;
}

struct FoundFile {
  std::filesystem::path path;
  std::string case_name;
};

// A file is named by its path within the folder that the user gave, or else by its whole path.
void make_names_distinct(std::vector<FoundFile>& files) {
  std::map<std::string, std::size_t> uses;
  for (const FoundFile& file : files) ++uses[file.case_name];
  std::set<std::string> names;
  for (FoundFile& file : files) {
    if (uses[file.case_name] > 1) file.case_name = case_name_of(file.path);
    if (!names.insert(file.case_name).second)
      throw InputError(
          fmt::format("two kernel files would both be called {}; rename one", file.case_name));
  }
}

std::vector<FoundFile> take_paths(std::vector<std::string>& patterns) {
  std::vector<FoundFile> files;
  std::set<std::filesystem::path> seen;
  const auto add = [&](const std::filesystem::path& path, const std::filesystem::path& name) {
    if (seen.insert(absolute(path).lexically_normal()).second)
      files.push_back({path, case_name_of(name)});
  };
  for (const std::string& word : std::exchange(patterns, {})) {
    const std::filesystem::path path = word;
    std::error_code ignored;
    if (is_directory(path, ignored)) {
      for (const auto& file : kernel_files_in(path)) add(file, file.lexically_relative(path));
    } else if (is_toml(path)) {
      add(path, path.filename());
    } else if (path.extension() == ".cl") {
      throw InputError(quote(word) +
                       " is a kernel's source; name the .toml file that describes its launch");
    } else {
      patterns.push_back(word);
    }
  }
  make_names_distinct(files);
  return files;
}

}  // namespace

std::vector<ChosenKernel> take_kernel_files(std::vector<std::string>& patterns,
                                            const KernelOptions& options) {
  std::vector<ChosenKernel> chosen;
  Macros unused = options.settings;
  for (const auto& [path, name] : take_paths(patterns)) {
    chosen.push_back(choose_kernel(name, read_kernel_file(path), options));
    chosen.back().file = path;
    for (const auto& [parameter, value] : chosen.back().settings) unused.erase(parameter);
  }
  if (!unused.empty()) {
    throw OptionError("", "settings",
                      ": no chosen kernel file has a parameter " + quote(unused.begin()->first));
  }
  return chosen;
}

std::vector<std::filesystem::path> inputs_of(const ChosenKernel& kernel) {
  std::vector<std::filesystem::path> paths = kernel.description().data_files();
  paths.push_back(kernel.description().code.path);
  paths.insert(paths.end(), kernel.source.headers.files.begin(), kernel.source.headers.files.end());
  return paths;
}

}  // namespace clproof::kernels

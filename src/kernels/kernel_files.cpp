#include "kernels/kernel_files.hpp"

#include "core/base/file_identity.hpp"
#include "core/base/input_file.hpp"
#include "core/base/option_error.hpp"
#include "core/base/output_file.hpp"
#include "core/formats/toml_file.hpp"

#include <set>
#include <sstream>
#include <utility>

namespace clproof::kernels {
namespace {

namespace fs = std::filesystem;

toml::table parse_kernel_file(const fs::path& path) {
  constexpr std::size_t max_file_mib = 16;
  const std::string text = read_text_file(path, max_file_mib);
  try {
    return parse_toml(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}, {}", quote(path.string()), error.what()));
  }
}

// A folder may hold other TOML files, such as a pyproject.toml.
bool is_meant_as_kernel_file(const fs::path& path) {
  const toml::table table = parse_kernel_file(path);
  return table.contains("kernel") || table.contains("code") || table.contains("arguments");
}

bool is_toml(const fs::path& path) { return extension_of(path) == ".toml"; }

std::set<fs::path> kernel_files_in(const fs::path& folder) {
  std::set<fs::path> found;
  // Links may lead in a circle, so each folder is listed once. Those that are reached through a
  // link wait until last, so that a file keeps its own name if it has one.
  std::set<std::pair<bool, fs::path>> waiting{{false, folder}};
  std::set<fs::path> listed;
  try {
    while (!waiting.empty()) {
      const auto [is_linked, next] = waiting.extract(waiting.begin()).value();
      if (!listed.insert(canonical(next)).second) continue;
      for (const auto& entry : fs::directory_iterator(next)) {
        // Editors and macOS leave hidden files beside the real ones.
        if (entry.path().filename().string().starts_with('.')) continue;
        if (std::error_code ignored; entry.is_directory(ignored)) {
          waiting.emplace(is_linked || entry.is_symlink(), entry);
        } else if (is_toml(entry) && is_meant_as_kernel_file(entry)) {
          found.insert(entry);
        }
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError(
        fmt::format("cannot list {}: {}", quote(folder.string()), error.code().message()));
  }
  if (found.empty())
    throw InputError(quote(folder.string()) +
                     " holds no kernel file, whose name would end in .toml");
  return found;
}

// A name is one word of an expectations file, where it is also a glob.
std::string case_name_of(fs::path path) {
  std::string name =
      printable(path.replace_extension().lexically_normal().relative_path().string());
  std::replace_if(
      name.begin(), name.end(),
      [](char c) { return std::string_view(" ,#*?[]\\").find(c) != std::string_view::npos; }, '_');
  return "kernel/" + name;
}

struct FoundFile {
  fs::path path;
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
  std::set<fs::path> seen;
  const auto add = [&](const fs::path& path, const fs::path& name) {
    if (seen.insert(absolute(path).lexically_normal()).second)
      files.push_back({path, case_name_of(name)});
  };
  for (const std::string& word : std::exchange(patterns, {})) {
    const fs::path path = word;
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

// A caller's array is copied into the folder. The user's own files are named where they are.
std::string saved_path(const ValueSource& source, const fs::path& folder) {
  if (!source.is_temporary) return absolute(source.file);
  const fs::path copy = folder / source.file.filename();
  if (std::error_code error;
      !equivalent(source.file, copy, error) &&
      !copy_file(source.file, copy, fs::copy_options::overwrite_existing, error))
    throw OutputError(fmt::format("cannot write {}: {}", quote(copy.string()), error.message()));
  return copy.filename();
}

}  // namespace

KernelDescription read_kernel_file(const fs::path& path) {
  return describe_kernel({parse_kernel_file(path), path.parent_path(), path});
}

fs::path write_kernel_file(const KernelKeys& keys, const fs::path& folder) {
  const KernelDescription description = describe_kernel(keys);
  const std::string& name = description.call.kernel;
  if (!keys.constraint_functions.empty())
    throw InputError(
        "a kernel file cannot hold a function; write each constraint as an expression");
  if (!is_identifier(name))
    description.call.location.refuse(quote(name) + " is not a kernel's name");
  make_folder(folder);

  toml::table top = keys.table;
  for (const char* key : {"code", "options", "parameters"}) top.erase(key);
  const KernelCode& code = description.code;
  if (code.is_inline) write_file(folder / (name + ".cl"), code.text);
  top.insert_or_assign("source", code.is_inline ? name + ".cl" : absolute(code.path).string());
  CompilerOptions options = description.options;
  // Folders that nothing needs would tie the file to this machine.
  if (!may_include_headers(code.text) && !options.has_include_option()) options.folders.clear();
  if (!options.text().empty()) top.insert("options", trim(options.text()));
  replace_data_paths(top, description,
                     [&](const ValueSource& source) { return saved_path(source, folder); });

  std::ostringstream text;
  text << top << (description.parameters.empty() ? "\n" : "\n\n[parameters]\n");
  // A table would sort the parameters, and their order decides which combination is the default.
  for (const Parameter& parameter : description.parameters)
    text << parameter.name << " = " << keys.table["parameters"][parameter.name] << '\n';
  fs::path path = folder / (name + ".toml");
  write_file(path, text.str());
  return path;
}

std::vector<ChosenKernel> take_kernel_files(std::vector<std::string>& patterns,
                                            const KernelChoices& choices) {
  std::vector<ChosenKernel> chosen;
  Macros unused = choices.settings;
  for (const auto& [path, name] : take_paths(patterns)) {
    chosen.push_back(choose_kernel(name, read_kernel_file(path), choices));
    chosen.back().file = path;
    for (const auto& [parameter, value] : chosen.back().settings) unused.erase(parameter);
  }
  if (!unused.empty()) {
    throw OptionError("", "settings",
                      ": no chosen kernel file has a parameter " + quote(unused.begin()->first));
  }
  return chosen;
}

std::vector<fs::path> inputs_of(const ChosenKernel& kernel) {
  std::vector<fs::path> paths = kernel.description().data_files();
  paths.push_back(kernel.description().code.path);
  paths.insert(paths.end(), kernel.source.headers.files.begin(), kernel.source.headers.files.end());
  return paths;
}

}  // namespace clproof::kernels

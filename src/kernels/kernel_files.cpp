#include "kernels/request.hpp"

#include <clproof/error.hpp>
#include "core/base/file_identity.hpp"
#include "core/base/text.hpp"
#include "kernels/expressions/space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace clproof {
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
  return std::string(kernel_prefix) + name;
}

// Reads every formula, so that a mistake in one is found before anything runs.
void require_sound_formulas(const KernelFile& file, const Macros& fixed) {
  Calculator calculator(file);
  for (const auto& [name, value] : fixed) {
    if (calculator.variable(name) != nullptr && !parse_number<double>(value)) {
      throw InputError(
          fmt::format("--set: {} must be a number, as it is in {}", name, file.call.place.file));
    }
  }
  calculator.set(default_macros(file, fixed));
  const auto read = [&](const std::vector<Formula>& formulas) {
    for (const Formula& formula : formulas) calculator.expression(formula);
  };
  for (const KernelCall* call : {&file.call, file.reference ? &*file.reference : &file.call}) {
    read(call->global);
    read(call->local);
  }
  for (const auto& [name, entry] : file.arguments) {
    read(entry.lanes);
    if (entry.size) calculator.expression(*entry.size);
  }
  for (const auto* work : {&file.bytes, &file.flops}) {
    if (!*work) continue;
    const long double amount = calculator.value(**work).rounded();
    if (!std::isfinite(amount) || amount <= 0) (*work)->place.refuse("it must be more than 0");
  }
}

}  // namespace

// CBOR, because a path need not be UTF-8.
std::string KernelRequest::definition() const {
  std::string bytes;
  nlohmann::json::to_cbor(*this, bytes);
  return bytes;
}

KernelRequest KernelRequest::of(const std::string& definition) {
  return nlohmann::json::from_cbor(definition);
}

std::vector<ChosenKernel> take_kernel_files(std::vector<std::string>& patterns,
                                            const KernelRequest& common) {
  std::vector<ChosenKernel> chosen;
  std::set<std::filesystem::path> seen;
  std::map<std::string, std::size_t> uses;
  std::set<std::string> used_parameters;
  const auto add = [&](const std::filesystem::path& path, const std::filesystem::path& name) {
    if (!seen.insert(absolute(path).lexically_normal()).second) return;
    const KernelRequest request{path, {}, common.reference_device, common.cold_cache};
    ChosenKernel kernel{case_name_of(name), request, read_kernel_file(path)};
    for (const Parameter& parameter : kernel.file.parameters) {
      if (const auto found = common.fixed.find(parameter.name); found != common.fixed.end())
        kernel.request.fixed.insert(*found);
      used_parameters.insert(parameter.name);
    }
    require_sound_formulas(kernel.file, kernel.request.fixed);
    ++uses[kernel.name];
    chosen.push_back(std::move(kernel));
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
  std::set<std::string> names;
  for (ChosenKernel& kernel : chosen) {
    if (uses[kernel.name] > 1) kernel.name = case_name_of(kernel.request.path);
    if (!names.insert(kernel.name).second)
      throw InputError(
          fmt::format("two kernel files would both be called {}; rename one", kernel.name));
  }
  for (const auto& [name, value] : common.fixed) {
    if (!used_parameters.contains(name))
      throw InputError(fmt::format("--set: no chosen kernel file has a parameter {}", quote(name)));
  }
  return chosen;
}

Requirements requirements_of(const KernelFile& file) {
  return {.extensions = fmt::format("{}", fmt::join(file.extensions, " "))};
}

}  // namespace clproof

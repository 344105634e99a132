#include "core/runtime/folder_aliases.hpp"

#include "core/base/text.hpp"
#include "core/runtime/compiler_options.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

namespace clproof {
namespace {

std::string alias_of(int descriptor) { return fmt::format("/proc/self/fd/{}", descriptor); }

}  // namespace

FolderAliases::FolderAliases(const std::string& flags) : flags_(flags) {
  CompilerOptions options;
  options.add(flags);
  for (std::filesystem::path& folder : options.folders) {
    if (!needs_quotes(folder)) continue;
    const int descriptor = open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC);
    folders_.emplace_back(descriptor, folder);
    folder = alias_of(descriptor);
  }
  if (!folders_.empty()) flags_ = options.text();
}

FolderAliases::~FolderAliases() {
  for (const auto& [descriptor, folder] : folders_) {
    if (descriptor >= 0) close(descriptor);
  }
}

std::string FolderAliases::restore(std::string log) const {
  for (const auto& [descriptor, folder] : folders_)
    replace_all(log, alias_of(descriptor) + '/', folder + '/');
  return log;
}

}  // namespace clproof

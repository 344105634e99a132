#include "core/base/file_identity.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <utility>

namespace clproof {

namespace fs = std::filesystem;

namespace {

// Linux's own limit.
constexpr int max_links = 40;

// std::filesystem::equivalent refuses pipes and devices.
std::optional<std::pair<dev_t, ino_t>> inode_of(const fs::path& path) {
  struct stat status {};
  if ((path == "-" ? fstat(STDOUT_FILENO, &status) : stat(path.c_str(), &status)) != 0)
    return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

}  // namespace

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

fs::path link_target(const fs::path& path) {
  std::error_code ignored;
  const fs::path descriptors = fs::canonical("/proc/self/fd", ignored);
  fs::path target = fs::absolute(path, ignored);
  for (int links = 0; links < max_links; ++links) {
    const fs::path folder = fs::canonical(target.parent_path(), ignored);
    if (folder.empty()) break;
    target = folder / target.filename();
    if (folder == descriptors || !fs::is_symlink(target, ignored)) break;
    target = folder / fs::read_symlink(target, ignored);
  }
  return target;
}

std::optional<int> descriptor_named(const fs::path& path) {
  if (path == "-") return STDOUT_FILENO;
  const fs::path target = link_target(path);
  if (std::error_code ignored; target.parent_path() != fs::canonical("/proc/self/fd", ignored))
    return std::nullopt;
  return parse_number<int>(target.filename().string());
}

bool is_same_file(const fs::path& first, const fs::path& second) {
  if (first.empty() || second.empty()) return false;
  const auto inode = inode_of(first);
  if (!inode) return link_target(first) == link_target(second);
  return inode == inode_of(second) && inode != inode_of("/dev/null");
}

bool is_stdout(const fs::path& path) {
  return !path.empty() && (descriptor_named(path) == STDOUT_FILENO || is_same_file("-", path));
}

fs::path require_inherited(const fs::path& path) {
  const std::optional<int> descriptor = descriptor_named(path);
  // A closed descriptor gives -1, and clproof opens all of its own with FD_CLOEXEC.
  if (descriptor && fcntl(*descriptor, F_GETFD) != 0)
    throw InputError(quote(path.string()) + " is not open; redirect it, or name a file");
  return path;
}

}  // namespace clproof

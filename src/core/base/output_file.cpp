#include "core/base/output_file.hpp"

#include <clproof/error.hpp>
#include "core/base/file_identity.hpp"
#include "core/base/text.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <random>
#include <system_error>
#include <utility>

namespace clproof {

namespace fs = std::filesystem;

namespace {

constexpr mode_t new_file_mode = 0666;

bool is_mount_point(const fs::path& path) {
  struct statx status {};
  return statx(AT_FDCWD, path.c_str(), 0, 0, &status) == 0 &&
         (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
}

}  // namespace

OutputFile::OutputFile(const fs::path& path) : name_(quote(path.string())) {
  if (is_stdout(path)) {
    name_ = "standard output";
    file_ = stdout;
    return;
  }
  std::error_code error;
  const fs::file_status existing = fs::status(path, error);
  if (const std::optional<int> descriptor = descriptor_named(path)) {
    file_ = fdopen(fcntl(*descriptor, F_DUPFD_CLOEXEC, 0), "wb");
  } else if (!path.has_filename() || (fs::exists(existing) && !fs::is_regular_file(existing))) {
    file_ = std::fopen(path.c_str(), "abe");
  } else {
    open_unfinished(path);
  }
  if (file_ == nullptr) fail(errno);
  if (!is_direct()) take_owner_and_mode();
}

void OutputFile::open_unfinished(const fs::path& path) {
  target_ = link_target(path);
  // Renaming would replace a file that its owner has protected.
  if (access(target_.c_str(), W_OK) != 0 && errno != ENOENT) fail(errno);
  const fs::path folder = target_.parent_path();
  std::random_device random;
  unfinished_ = folder / fmt::format(".clproof-{:08x}{:08x}", random(), random());
  // An unnamed file leaves nothing behind, however the process dies. NFS does not support them.
  const int unnamed = access("/proc/self/fd", F_OK) != 0
                          ? -1
                          : open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, new_file_mode);
  is_unnamed_ = unnamed >= 0;
  file_ = is_unnamed_ ? fdopen(unnamed, "wb") : std::fopen(unfinished_.c_str(), "w+bxe");
}

void OutputFile::take_owner_and_mode() {
  struct stat old {};
  if (stat(target_.c_str(), &old) != 0) return;
  must_copy_ = old.st_nlink > 1 || is_mount_point(target_) ||
               fchown(fileno(file_), old.st_uid, old.st_gid) != 0;
  fchmod(fileno(file_), old.st_mode & ALLPERMS);
}

OutputFile::~OutputFile() {
  if (file_ != nullptr && file_ != stdout) static_cast<void>(std::fclose(file_));
  if (!is_direct()) unlink(unfinished_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail(errno);
}

void OutputFile::seek(std::uint64_t offset) {
  if (is_direct()) fail(ESPIPE);
  if (fseeko(file_, static_cast<off_t>(offset), SEEK_SET) != 0) fail(errno);
}

void OutputFile::flush() {
  if (std::fflush(file_) != 0) fail(errno);
}

void OutputFile::commit() {
  flush();
  if (must_copy_) {
    copy_into_target();
  } else if (is_unnamed_ && linkat(AT_FDCWD, path_of_descriptor(fileno(file_)).c_str(), AT_FDCWD,
                                   unfinished_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
    fail(errno);
  }
  if (file_ != stdout && std::fclose(std::exchange(file_, nullptr)) != 0) fail(errno);
  if (is_direct() || must_copy_) return;
  if (std::rename(unfinished_.c_str(), target_.c_str()) != 0) fail(errno);
}

void OutputFile::copy_into_target() const {
  const int to = open(target_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, new_file_mode);
  if (to < 0) fail(errno);
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> target(fdopen(to, "wb"), std::fclose);
  if (!target) fail(errno);
  const int from = fileno(file_);
  const off_t size = lseek(from, 0, SEEK_END);
  // Space is reserved first, so that a full disk leaves the old bytes as they were.
  if (fallocate(to, FALLOC_FL_KEEP_SIZE, 0, size) != 0 && (errno == ENOSPC || errno == EDQUOT))
    fail(errno);
  for (off_t done = 0; done < size;) {
    if (sendfile(to, from, &done, size - done) <= 0) fail(errno);
  }
  if (ftruncate(to, size) != 0 || std::fclose(target.release()) != 0) fail(errno);
}

void OutputFile::fail(int error) const {
  const bool full = error == ENOSPC || error == EDQUOT || error == EFBIG;
  throw OutputError(fmt::format(
      "cannot write {}: {}; {}", name_, std::generic_category().message(error),
      full ? "free some space or write elsewhere" : "name a file in a folder that you can write"));
}

void write_file(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (!error) return;
  throw OutputError(fmt::format("cannot make the folder {}: {}; name one that you can write",
                                quote(path.string()), error.message()));
}

}  // namespace clproof

#include "base/output_file.hpp"

#include <clproof/error.hpp>
#include "base/text.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <set>
#include <system_error>
#include <utility>

namespace clproof {

namespace fs = std::filesystem;

OutputFile::OutputFile(const fs::path& path) : name_(quote(path.string())) {
  std::error_code ignored;
  const fs::file_status existing = fs::status(path, ignored);
  if (is_stdout(path)) {
    name_ = "standard output";
    file_ = stdout;
  } else if (!path.has_filename() || (fs::exists(existing) && !fs::is_regular_file(existing)) ||
             path == "/dev/stderr" || path.parent_path() == "/dev/fd") {
    file_ = std::fopen(path.c_str(), "abe");  // The shell has opened or emptied it already.
  } else {
    open_unfinished(path);
  }
  if (file_ == nullptr) fail(errno);
  if (!unfinished_.empty() && fs::exists(existing)) {
    fs::permissions(unfinished_, existing.permissions(), ignored);
  }
}

void OutputFile::open_unfinished(const fs::path& path) {
  std::error_code error;
  target_ = fs::weakly_canonical(path, error);  // Write through a link, not over it.
  if (error) fail(error.value());
  if (fs::is_symlink(target_, error)) target_ = target_.parent_path() / fs::read_symlink(target_);
  // Renaming would replace a file that its owner has protected.
  if (access(target_.c_str(), W_OK) != 0 && errno != ENOENT) fail(errno);
  std::random_device random;
  unfinished_ = target_.parent_path() / fmt::format(".clproof-{:08x}{:08x}", random(), random());
  file_ = std::fopen(unfinished_.c_str(), "wbxe");
}

OutputFile::~OutputFile() {
  if (file_ != nullptr && file_ != stdout) static_cast<void>(std::fclose(file_));
  if (!unfinished_.empty()) unlink(unfinished_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail(errno);
}

void OutputFile::seek(std::uint64_t offset) {
  if (unfinished_.empty()) fail(ESPIPE);
  if (fseeko(file_, static_cast<off_t>(offset), SEEK_SET) != 0) fail(errno);
}

void OutputFile::flush() {
  if (std::fflush(file_) != 0) fail(errno);
}

void OutputFile::commit() {
  flush();
  if (file_ != stdout && std::fclose(std::exchange(file_, nullptr)) != 0) fail(errno);
  if (unfinished_.empty()) return;
  if (std::rename(unfinished_.c_str(), target_.c_str()) != 0) fail(errno);
  unfinished_.clear();
}

void OutputFile::fail(int error) const {
  const bool full = error == ENOSPC || error == EDQUOT || error == EFBIG;
  throw OutputError(fmt::format(
      "cannot write {}: {}; {}", name_, std::generic_category().message(error),
      full ? "free some space or write elsewhere" : "name a file in a folder that you can write"));
}

bool is_stdout(const fs::path& path) { return path == "-" || path == "/dev/stdout"; }

void require_different_files(std::initializer_list<fs::path> paths) {
  std::set<fs::path> taken;
  for (const fs::path& path : paths) {
    if (path.empty() || path == "/dev/null") continue;
    std::error_code ignored;
    if (!taken.insert(fs::weakly_canonical(fs::absolute(path), ignored)).second) {
      throw InputError("two outputs are named " + quote(path.string()) +
                       "; give each its own file");
    }
  }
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

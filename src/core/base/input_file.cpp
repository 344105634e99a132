#include "core/base/input_file.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <cerrno>
#include <system_error>

namespace clproof {
namespace {

int leave_open(std::FILE* /*file*/) { return 0; }

}  // namespace

InputFile::InputFile(const std::filesystem::path& path)
    : name_("standard input"), file_(stdin, leave_open) {
  if (path == "-") return;
  name_ = quote(path.string());
  file_ = {std::fopen(path.c_str(), "rbe"), std::fclose};
  if (!file_) fail();
}

void InputFile::fail() const {
  throw InputError(fmt::format("cannot read {}: {}; check the path and its permissions", name_,
                               std::generic_category().message(errno)));
}

std::string InputFile::read(std::size_t bytes) {
  std::string data(bytes, '\0');
  data.resize(read(std::span(data)));
  return data;
}

std::size_t InputFile::read(std::span<char> bytes) {
  const std::size_t count = std::fread(bytes.data(), 1, bytes.size(), file_.get());
  if (std::ferror(file_.get()) != 0) fail();
  return count;
}

std::optional<std::uint64_t> InputFile::size() const {
  struct stat status {};
  if (fstat(fileno(file_.get()), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return status.st_size;
}

std::string read_file(const std::filesystem::path& path, std::size_t limit_mib) {
  InputFile file(path);
  std::string data;
  for (std::string block; !(block = file.read(1U << 16U)).empty();) {
    data += block;
    if (std::max<std::uint64_t>(data.size(), file.size().value_or(0)) > limit_mib << 20U) {
      throw InputError(
          fmt::format("{} is over the limit of {} MiB; check that it is the right file",
                      file.name(), limit_mib));
    }
  }
  return data;
}

std::string read_text_file(const std::filesystem::path& path, std::size_t limit_mib) {
  std::string text = read_file(path, limit_mib);
  require_text(text, quote(path.string()));
  return text;
}

void require_text(std::string& start, const std::string& name) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (start.starts_with(byte_order_mark)) start.erase(0, byte_order_mark.size());
  if (start.starts_with("PK\3\4")) {
    throw InputError(fmt::format(
        "{} is a ZIP archive or a workbook; unpack it, or save it as UTF-8 text", name));
  }
  if (std::string_view(start).substr(0, 256).find('\0') != std::string::npos) {
    throw InputError(fmt::format("{} is UTF-16 or binary; save it as UTF-8 text", name));
  }
}

}  // namespace clproof

#include "harness/workers/held_output.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace clproof {

HeldOutput::HeldOutput() : descriptor_(memfd_create("output", MFD_CLOEXEC)) {
  if (descriptor_ < 0)
    throw std::system_error(errno, std::generic_category(), "cannot keep a child's output");
}

HeldOutput::~HeldOutput() { close(descriptor_); }

Child::Outputs HeldOutput::outputs() const {
  const std::string path = "/proc/self/fd/" + std::to_string(descriptor_);
  return {path, path};
}

std::string HeldOutput::take() const {
  std::string text(std::max<off_t>(lseek(descriptor_, 0, SEEK_END), 0), '\0');
  if (text.empty()) return text;
  text.resize(std::max<ssize_t>(pread(descriptor_, text.data(), text.size(), 0), 0));
  if (ftruncate(descriptor_, 0) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot keep a child's output");
  return text;
}

}  // namespace clproof

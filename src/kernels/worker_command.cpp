#include "kernels/worker_command.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"

#include <dlfcn.h>

#include <filesystem>

namespace clproof::kernels {
namespace {

std::filesystem::path find_library() noexcept {
  static constexpr char address_in_library = 0;
  Dl_info library{};
  dladdr(&address_in_library, &library);
  std::error_code ignored;
  return std::filesystem::absolute(library.dli_fname, ignored);
}

// The loader's path may be relative, so it is resolved before the program can change folder.
const std::filesystem::path library_path = find_library();

}  // namespace

std::vector<std::string> installed_worker_command() {
  const std::filesystem::path folder = weakly_canonical(library_path).parent_path();
  // These are the layouts of the Python package, of a build, and of an installation.
  for (const char* programs : {".", "bin", CLPROOF_PROGRAMS_FROM_LIBRARY}) {
    const std::filesystem::path path = folder / programs / "clproof";
    if (is_regular_file(path)) return {path, "worker"};
  }
  throw UnavailableError(
      "kernels run in worker processes of the clproof program, which is not installed with " +
      quote(library_path.string()));
}

}  // namespace clproof::kernels

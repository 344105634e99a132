#include "kernels/worker_command.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"

#include <dlfcn.h>

#include <filesystem>

namespace clproof::kernels {

std::vector<std::string> installed_worker_command() {
  static constexpr char address_in_library = 0;
  Dl_info library{};
  dladdr(&address_in_library, &library);
  const auto folder = std::filesystem::weakly_canonical(library.dli_fname).parent_path();
  // These are the layouts of the Python package, of a build, and of an installation.
  for (const char* programs : {".", "bin", CLPROOF_PROGRAMS_FROM_LIBRARY}) {
    const std::filesystem::path path = folder / programs / "clproof";
    if (is_regular_file(path)) return {path, "worker"};
  }
  throw UnavailableError(
      "kernels run in worker processes of the clproof program, which is not installed with " +
      quote(library.dli_fname));
}

}  // namespace clproof::kernels

#include "commands.hpp"

#include <unistd.h>

#include <filesystem>

namespace clproof {

// A program of its own, so that this one runs where there is no display library.
void try_viewer(char** arguments) {
  std::error_code ignored;
  const auto folder = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
  if (!folder.empty()) execv((folder / "clproof-view").c_str(), arguments);
}

}  // namespace clproof

#include "commands.hpp"

#include <unistd.h>

#include <filesystem>
#include <utility>

namespace clproof {

// A program of its own, so that this one runs where there is no display library.
void try_viewer(char** arguments) {
  std::error_code ignored;
  const auto folder = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
  if (folder.empty()) return;
  std::string program = folder / "clproof-view";
  char* const command = std::exchange(arguments[0], program.data());
  execv(program.c_str(), arguments);
  arguments[0] = command;
}

}  // namespace clproof

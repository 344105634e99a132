#include "core/base/temporary_folder.hpp"

#include <clproof/error.hpp>
#include "core/base/environment.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <cstdlib>
#include <random>
#include <string>

namespace clproof {
namespace {

// An absolute path, because a worker changes its current folder.
std::filesystem::path system_temporary_folder() {
  const std::string chosen = environment("TMPDIR");
  std::error_code ignored;
  return std::filesystem::absolute(chosen.empty() ? "/tmp" : chosen, ignored);
}

}  // namespace

TemporaryFolder::TemporaryFolder() {
  const std::filesystem::path root = environment(temporary_root_variable);
  if (!root.empty()) mkdir(root.c_str(), S_IRWXU);
  std::string name = (root.empty() ? system_temporary_folder() : root) / "clproof-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw OutputError("cannot make a temporary folder; set TMPDIR to one that you can write");
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path new_temporary_root() {
  // Nobody else can guess this name, so nobody else can have made the folder.
  std::random_device random;
  return system_temporary_folder() / fmt::format("clproof-{:08x}{:08x}", random(), random());
}

}  // namespace clproof

#include "base/temporary_folder.hpp"

#include <clproof/error.hpp>

#include <cstdlib>
#include <string>

namespace clproof {

TemporaryFolder::TemporaryFolder() {
  std::error_code error;
  std::string name = std::filesystem::temp_directory_path(error) / "clproof-XXXXXX";
  if (error || mkdtemp(name.data()) == nullptr) {
    throw OutputError("cannot make a temporary folder; set TMPDIR to one that you can write");
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace clproof

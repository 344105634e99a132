#include "kernels/sanitizer/parsing/libclang.hpp"

#include "kernels/sanitizer/parsing/clang.hpp"

#include <dlfcn.h>

namespace clproof::kernels::sanitizer {
namespace {

void* loaded(void* address) {
  if (address == nullptr)
    throw Obstacle(std::string("Clang's library does not load: ") + dlerror());
  return address;
}

}  // namespace

LibClang::LibClang(const std::filesystem::path& path)
    : library_(loaded(dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL))) {}

LibClang::Symbol LibClang::find(const std::string& name) const {
  return {loaded(dlsym(library_, ("clang_" + name).c_str()))};
}

std::string LibClang::text_of(ClangString string) const {
  const char* characters = getCString(string);
  std::string text = characters == nullptr ? "" : characters;
  disposeString(string);
  return text;
}

}  // namespace clproof::kernels::sanitizer

#include <clproof/error.hpp>
#include "commands.hpp"

#include <unistd.h>

namespace clproof {

// A program of its own, so that this one runs where there is no display library.
void start_viewer(std::vector<std::string> words) {
  words[0] = sibling_program("clproof-view");
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  execv(arguments[0], arguments.data());
  throw UnavailableError(
      "the viewer is not installed; build it with 'scripts/run view', or use 'clproof mandelbrot'");
}

}  // namespace clproof

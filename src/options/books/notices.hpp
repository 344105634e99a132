#pragma once

#include <string>
#include <vector>

namespace clproof::options {

/// What a user should hear about a book, a line each.
struct Notices {
  /// Signs that results may be wrong. Each names its likely cause, and the flag that settles it.
  std::vector<std::string> warnings;
  /// Choices that are probably right, but that the user might not expect.
  std::vector<std::string> notes;
};

}  // namespace clproof::options

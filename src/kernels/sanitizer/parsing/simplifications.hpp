#pragma once

#include "kernels/sanitizer/parsing/syntax.hpp"

namespace clproof::kernels::sanitizer {

/// The edits that might make a source shorter. They may overlap, and need not leave it valid.
struct Simplifications {
  struct Edit {
    /// In the order in which they are worth trying.
    enum class Kind { removal, unwrapping, constant, operand };

    Kind kind = Kind::removal;
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string replacement;
  };

  std::string source;
  /// Each comes before those that lie inside it, and those that follow it.
  std::vector<Edit> edits;
  /// The names of its kernels.
  std::vector<std::string> kernels;
};

Simplifications simplifications_of(const Preprocessed& source, const Syntax& syntax);

}  // namespace clproof::kernels::sanitizer

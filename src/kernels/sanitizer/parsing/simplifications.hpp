#pragma once

#include "core/formats/json.hpp"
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
  /// Those of its options that any driver takes.
  std::string options;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Simplifications::Edit, kind, begin, end, replacement)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Simplifications, source, edits, kernels, options)

/// It has no options yet.
Simplifications simplifications_of(const Preprocessed& source, const Syntax& syntax);

}  // namespace clproof::kernels::sanitizer

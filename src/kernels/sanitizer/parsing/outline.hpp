#pragma once

#include "core/base/scalar_type.hpp"
#include "kernels/sanitizer/parsing/syntax.hpp"

#include <set>

namespace clproof::kernels::sanitizer {

/// What it takes to run some kernels on any driver, and to compare what two builds of them give.
struct Outline {
  /// Numbers of one type that follow one another in an element.
  struct Run {
    std::size_t offset = 0;
    std::size_t count = 1;
    ScalarType type = ScalarType::uint8;
  };

  struct Parameter {
    enum class Kind { value, buffer, local_memory, image, sampler, other };

    std::string name;
    Kind kind = Kind::other;
    /// The size of the value, or of the element that is pointed to.
    std::size_t bytes = 1;
    /// The rest of it is padding. Bytes that may be written have the type that is stored in them.
    std::vector<Run> runs;
    /// The declared type of its numbers, unless it is a struct or void.
    std::optional<ScalarType> scalar;
    bool is_restrict = false;
  };

  /// Whether they call a built-in function that one of the globs matches. Spaces separate those.
  bool calls(std::string_view globs) const;

  /// The source as its driver would preprocess it, without the functions that are not needed.
  std::string source;
  /// The same, but each float that it turns into an integer saturates.
  std::string saturating_source;
  /// Those of its options that any driver takes.
  std::string options;
  /// Each kernel's, in the order in which they were asked for.
  std::vector<std::vector<Parameter>> parameters;
  std::set<std::string> built_ins;
  bool has_floats = false;

  /// Whether it casts global memory to a type with padding.
  bool hides_padding = false;
  /// Whether the order of its atomics can show in the results.
  bool depends_on_order = false;
  /// Whether it uses a variable that lasts from one launch to the next.
  bool has_state = false;
};

/// It has no options yet.
Outline outline_of(const Preprocessed& source, const Syntax& syntax,
                   const std::vector<std::string>& kernels);

/// The lines of a text that are not blank.
std::string without_blank_lines(std::string_view text);

}  // namespace clproof::kernels::sanitizer

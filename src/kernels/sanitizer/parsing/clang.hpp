#pragma once

#include <clproof/error.hpp>

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace clproof::kernels::sanitizer {

/// Why a kernel cannot be sanitized. The text follows "because".
class Obstacle : public UnavailableError {
 public:
  using UnavailableError::UnavailableError;
};

/// An installation of Clang. Its library has no way to preprocess, so its program is needed too.
struct Clang {
  /// The one that CLPROOF_CLANG names, or else the newest. Throws Obstacle if there is none.
  static Clang find();

  std::filesystem::path program;
  std::filesystem::path library;
  /// The folder with its own headers.
  std::filesystem::path resources;
};

/// A source with its directives and its own macros expanded. OpenCL's macros stay, because their
/// values are each driver's own.
class Preprocessed {
 public:
  /// Throws Obstacle if Clang fails. Rewriting moves statements, so it cannot keep every pragma.
  Preprocessed(const Clang& clang, const std::string& source,
               const std::vector<std::string>& options, bool keeps_pragmas = false);

  struct Origin {
    std::string file;
    std::size_t line = 0;
  };
  /// Where the user wrote what is at that offset in the text.
  const Origin& origin_of(std::size_t offset) const;
  /// The same, as the start of a message.
  std::string prefix_for(std::size_t offset) const;
  const std::string& text() const { return text_; }
  /// The files that were read, and the names that #line gave.
  std::set<std::string> files() const;
  /// The pragmas that the whole program needs. Those that are only hints are dropped.
  const std::string& pragmas() const { return pragmas_; }

  /// `words` must not hold a line break.
  void insert(std::size_t offset, const std::string& words);

 private:
  void add_directive(const std::string& line, Origin& next);

  std::string text_;
  std::string pragmas_;
  /// Each line's offset and origin.
  std::vector<std::size_t> starts_;
  std::vector<Origin> origins_;
};

}  // namespace clproof::kernels::sanitizer

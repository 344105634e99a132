#pragma once

#include "kernels/sanitizer/parsing/libclang.hpp"
#include "kernels/sanitizer/parsing/syntax.hpp"

#include <memory>
#include <set>

namespace clproof::kernels::sanitizer {

/// A source that Clang has parsed, with the declarations of every vendor's built-ins.
class TranslationUnit {
 public:
  /// Throws Obstacle if Clang finds an error.
  TranslationUnit(const LibClang& library, const Clang& clang, const Preprocessed& source,
                  const Dialect& dialect, std::map<std::string, Type>& types);

  std::vector<ClangCursor> declarations() const;
  std::vector<ClangCursor> children_of(ClangCursor cursor) const;
  std::string name_of(ClangCursor cursor) const;

  // Offsets in the source. They are 0 for what a header declares.
  std::size_t position_of(ClangCursor cursor) const;
  std::size_t begin_of(ClangCursor cursor) const;
  std::size_t end_of(ClangCursor cursor) const;

  Qualified qualified(ClangType type);
  std::optional<std::int64_t> integer_value_of(ClangCursor cursor) const;

  /// The positions of the structs and unions so far that have no name to be spelled by.
  const std::set<std::size_t>& unnamed() const { return unnamed_; }

 private:
  std::size_t offset_of(ClangLocation location) const;
  Type describe(ClangType type);
  void describe_record(ClangType type, Type& record);
  std::string declared_name(ClangType type) const;

  const LibClang& api_;
  std::map<std::string, Type>& types_;
  std::shared_ptr<void> index_;
  std::shared_ptr<void> unit_;
  void* file_ = nullptr;
  std::set<std::size_t> unnamed_;
};

}  // namespace clproof::kernels::sanitizer

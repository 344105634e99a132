#pragma once

#include <array>
#include <filesystem>
#include <string>

// The part of libclang's C interface that the parser uses. That interface is stable, so one build
// of clproof can load any version, and needs none to be installed.

namespace clproof::kernels::sanitizer {

enum class CursorKind : int {
  struct_declaration = 2,
  union_declaration = 3,
  function = 8,
  variable = 9,
  parameter = 10,
  unexposed_expression = 100,
  reference = 101,
  member = 102,
  call = 103,
  integer_literal = 106,
  floating_literal = 107,
  string_literal = 109,
  character_literal = 110,
  parentheses = 111,
  unary = 112,
  subscript = 113,
  binary = 114,
  compound_assignment = 115,
  conditional = 116,
  cast = 117,
  compound_literal = 118,
  list = 119,
  statement_expression = 121,
  bool_literal = 130,
  size_of = 136,
  unexposed_statement = 200,
  label = 201,
  block = 202,
  case_label = 203,
  default_label = 204,
  if_statement = 205,
  switch_statement = 206,
  while_statement = 207,
  do_statement = 208,
  for_statement = 209,
  goto_statement = 210,
  continue_statement = 212,
  break_statement = 213,
  return_statement = 214,
  assembly = 215,
  null_statement = 230,
  declarations = 231,
  last_statement = 299
};

enum class TypeKind : int {
  pointer = 101,
  block_pointer = 102,
  record = 105,
  enumeration = 106,
  constant_array = 112,
  incomplete_array = 114,
  extended_vector = 176,
  atomic = 177
};

struct ClangCursor {
  CursorKind kind;
  int extra;
  std::array<const void*, 3> data;
};

struct ClangType {
  TypeKind kind;
  std::array<void*, 2> data;
};

struct ClangString {
  const void* data;
  unsigned flags;
};

struct ClangLocation {
  std::array<const void*, 2> data;
  unsigned number;
};

struct ClangRange {
  std::array<const void*, 2> data;
  unsigned begin;
  unsigned end;
};

struct ClangUnsavedFile {
  const char* name;
  const char* contents;
  unsigned long length;
};

/// Each member is the function of that name after "clang_".
class LibClang {
 public:
  /// Throws Obstacle. The library stays loaded, because LLVM cannot be unloaded safely.
  explicit LibClang(const std::filesystem::path& path);

  /// It frees the string.
  std::string text_of(ClangString string) const;

 private:
  /// It becomes a pointer to any function.
  struct Symbol {
    template <class Function>
    operator Function*() const {
      return reinterpret_cast<Function*>(address);
    }

    void* address;
  };
  Symbol find(const std::string& name) const;

  void* library_;

 public:
  using Visitor = int (*)(ClangCursor, ClangCursor, void*);

  // NOLINTBEGIN(readability-identifier-naming)
#define CLPROOF_FUNCTION(result, name, ...) result (*name)(__VA_ARGS__) = find(#name)
  CLPROOF_FUNCTION(void*, createIndex, int, int);
  CLPROOF_FUNCTION(void, disposeIndex, void*);
  CLPROOF_FUNCTION(void*, parseTranslationUnit, void*, const char*, const char* const*, int,
                   ClangUnsavedFile*, unsigned, unsigned);
  CLPROOF_FUNCTION(void, disposeTranslationUnit, void*);
  CLPROOF_FUNCTION(unsigned, getNumDiagnostics, void*);
  CLPROOF_FUNCTION(void*, getDiagnostic, void*, unsigned);
  CLPROOF_FUNCTION(int, getDiagnosticSeverity, void*);
  CLPROOF_FUNCTION(ClangString, getDiagnosticSpelling, void*);
  CLPROOF_FUNCTION(ClangLocation, getDiagnosticLocation, void*);
  CLPROOF_FUNCTION(const char*, getCString, ClangString);
  CLPROOF_FUNCTION(void, disposeString, ClangString);

  CLPROOF_FUNCTION(ClangCursor, getTranslationUnitCursor, void*);
  CLPROOF_FUNCTION(unsigned, visitChildren, ClangCursor, Visitor, void*);
  CLPROOF_FUNCTION(int, Cursor_isNull, ClangCursor);
  CLPROOF_FUNCTION(ClangString, getCursorSpelling, ClangCursor);
  CLPROOF_FUNCTION(ClangCursor, getCursorReferenced, ClangCursor);
  CLPROOF_FUNCTION(ClangCursor, getCursorDefinition, ClangCursor);
  CLPROOF_FUNCTION(ClangCursor, Cursor_getVarDeclInitializer, ClangCursor);
  CLPROOF_FUNCTION(unsigned, Cursor_isAnonymousRecordDecl, ClangCursor);
  CLPROOF_FUNCTION(long long, Cursor_getOffsetOfField, ClangCursor);
  CLPROOF_FUNCTION(void*, Cursor_Evaluate, ClangCursor);
  CLPROOF_FUNCTION(int, EvalResult_getKind, void*);
  CLPROOF_FUNCTION(long long, EvalResult_getAsLongLong, void*);
  CLPROOF_FUNCTION(void, EvalResult_dispose, void*);

  CLPROOF_FUNCTION(ClangLocation, getCursorLocation, ClangCursor);
  CLPROOF_FUNCTION(ClangRange, getCursorExtent, ClangCursor);
  CLPROOF_FUNCTION(ClangLocation, getRangeStart, ClangRange);
  CLPROOF_FUNCTION(ClangLocation, getRangeEnd, ClangRange);
  CLPROOF_FUNCTION(void*, getFile, void*, const char*);
  CLPROOF_FUNCTION(void, getExpansionLocation, ClangLocation, void**, unsigned*, unsigned*,
                   unsigned*);

  CLPROOF_FUNCTION(ClangType, getCursorType, ClangCursor);
  CLPROOF_FUNCTION(ClangType, getCanonicalType, ClangType);
  CLPROOF_FUNCTION(ClangString, getTypeSpelling, ClangType);
  CLPROOF_FUNCTION(ClangCursor, getTypeDeclaration, ClangType);
  CLPROOF_FUNCTION(ClangType, getEnumDeclIntegerType, ClangCursor);
  CLPROOF_FUNCTION(ClangType, getPointeeType, ClangType);
  CLPROOF_FUNCTION(ClangType, getElementType, ClangType);
  CLPROOF_FUNCTION(long long, getNumElements, ClangType);
  CLPROOF_FUNCTION(ClangType, getResultType, ClangType);
  CLPROOF_FUNCTION(ClangType, getArgType, ClangType, unsigned);
  CLPROOF_FUNCTION(ClangType, Type_getValueType, ClangType);
  CLPROOF_FUNCTION(unsigned, getAddressSpace, ClangType);
  CLPROOF_FUNCTION(unsigned, isConstQualifiedType, ClangType);
  CLPROOF_FUNCTION(unsigned, isVolatileQualifiedType, ClangType);
  CLPROOF_FUNCTION(long long, Type_getSizeOf, ClangType);
  CLPROOF_FUNCTION(long long, Type_getAlignOf, ClangType);
  CLPROOF_FUNCTION(long long, Type_getOffsetOf, ClangType, const char*);
  CLPROOF_FUNCTION(unsigned, Type_visitFields, ClangType, int (*)(ClangCursor, void*), void*);
#undef CLPROOF_FUNCTION
  // NOLINTEND(readability-identifier-naming)
};

}  // namespace clproof::kernels::sanitizer

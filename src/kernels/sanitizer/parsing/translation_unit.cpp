#include "kernels/sanitizer/parsing/translation_unit.hpp"

#include "built_ins.cl.hpp"
#include "core/base/lists.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>

namespace clproof::kernels::sanitizer {
namespace {

constexpr const char* source_name = "/clproof/source.cl";
constexpr const char* prelude_name = "/clproof/prelude.h";

struct Scalar {
  int clang_kind;
  const char* name;
  Type::Kind kind = Type::Kind::integer;
  bool is_signed = false;
};

constexpr auto scalars = std::to_array<Scalar>({
    {3, "bool"},
    {5, "uchar"},
    {8, "ushort"},
    {9, "uint"},
    {10, "ulong"},
    {11, "ulong"},
    {13, "char", Type::Kind::integer, true},
    {14, "char", Type::Kind::integer, true},
    {16, "short", Type::Kind::integer, true},
    {17, "int", Type::Kind::integer, true},
    {18, "long", Type::Kind::integer, true},
    {19, "long", Type::Kind::integer, true},
    {21, "float", Type::Kind::floating},
    {22, "double", Type::Kind::floating},
    {31, "half", Type::Kind::floating},
});

std::string prelude_for(const Preprocessed& source) {
  std::string text = source.pragmas() + std::string(built_ins_cl);
  const auto declare_as = [&](const std::string& type) {
    text += fmt::format("#undef as_{0}\n{0} CLP_FUNCTION as_{0}(...);\n", type);
  };
  for (const std::string& name :
       split("char uchar short ushort int uint long ulong half float double", " ")) {
    for (const char* width : {"", "2", "3", "4", "8", "16"}) declare_as(name + width);
  }
  for (const char* name : {"size_t", "ptrdiff_t", "intptr_t", "uintptr_t"}) declare_as(name);
  return text;
}

// Clang numbers address spaces from `global`, with 0 for none.
unsigned space_numbered(unsigned number) {
  constexpr auto spaces = std::to_array<unsigned>(
      {clp_private, clp_global, clp_local, clp_constant, clp_private, clp_generic});
  if (number >= spaces.size()) return clp_global;
  return spaces.at(number);
}

}  // namespace

std::string keyword_of(unsigned space) {
  constexpr std::array keywords{"__private", "__global", "__local", "__constant", ""};
  return keywords.at(space);
}

// NVIDIA's compiler makes the result of __typeof__ private, so it cannot be qualified afterwards.
std::string pointer_spelling(const Type& pointee, const std::string& qualifiers) {
  const Type* element = &pointee;
  std::string lengths;
  for (; element->is(Type::Kind::array); element = element->element.type)
    lengths += element->length == 0 ? "[]" : fmt::format("[{}]", element->length);
  if (lengths.empty()) return fmt::format("{} {}*", pointee.spelling, qualifiers);
  return fmt::format("__typeof__({} {} (*){})", element->spelling, qualifiers, lengths);
}

std::vector<std::string> options_for(const Dialect& dialect) {
  // Only version 3.0 can have the generic space without the rest of 2.0, such as the keyword
  // `pipe`.
  const bool needs_newer = dialect.has_generic_space && dialect.version < "CL2";
  return {
      "-x",
      "cl",
      "-target",
      dialect.has_wide_addresses ? "spir64" : "spir",
      "-cl-std=" + (needs_newer ? "CL3.0" : dialect.version),
      "-Wno-everything",
      "-Xclang",
      fmt::format(
          "-cl-ext=-__opencl_c_pipes,-__opencl_c_device_enqueue,{}__opencl_c_generic_address_space",
          dialect.has_generic_space ? '+' : '-')};
}

TranslationUnit::TranslationUnit(const LibClang& library, const Clang& clang,
                                 const Preprocessed& source, const Dialect& dialect,
                                 std::map<std::string, Type>& types)
    : api_(library), types_(types), index_(api_.createIndex(0, 0), api_.disposeIndex) {
  std::vector<std::string> options = options_for(dialect);
  // Only the whole header has Intel's functions, and it takes ten times as long as Clang's table.
  if (source.text().find("intel_") != std::string::npos)
    append(options, {"-cl-no-stdinc", "-include", clang.resources / "include/opencl-c.h"});
  append(options, {"-resource-dir", clang.resources, "-include", prelude_name});
  const std::vector<const char*> words = transformed(options, &std::string::c_str);
  const std::string prelude = prelude_for(source);
  std::array<ClangUnsavedFile, 2> files{{{source_name, source.text().c_str(), source.text().size()},
                                         {prelude_name, prelude.c_str(), prelude.size()}}};
  unit_.reset(api_.parseTranslationUnit(index_.get(), source_name, words.data(),
                                        static_cast<int>(words.size()), files.data(), 2, 0),
              api_.disposeTranslationUnit);
  if (!unit_) throw Obstacle("Clang's library failed to parse it");
  file_ = api_.getFile(unit_.get(), source_name);
  constexpr int error = 3;
  for (unsigned index = 0; index < api_.getNumDiagnostics(unit_.get()); ++index) {
    void* diagnostic = api_.getDiagnostic(unit_.get(), index);
    if (api_.getDiagnosticSeverity(diagnostic) < error) continue;
    const std::size_t offset = offset_of(api_.getDiagnosticLocation(diagnostic));
    throw Obstacle(fmt::format("Clang cannot parse it: {}{}",
                               offset == 0 ? "" : source.prefix_for(offset),
                               api_.text_of(api_.getDiagnosticSpelling(diagnostic))));
  }
}

std::vector<ClangCursor> TranslationUnit::declarations() const {
  std::vector<ClangCursor> all = children_of(api_.getTranslationUnitCursor(unit_.get()));
  std::erase_if(all, [&](ClangCursor each) { return position_of(each) == 0; });
  return all;
}

std::vector<ClangCursor> TranslationUnit::children_of(ClangCursor cursor) const {
  std::vector<ClangCursor> children;
  const auto add = [](ClangCursor child, ClangCursor /*parent*/, void* list) {
    static_cast<std::vector<ClangCursor>*>(list)->push_back(child);
    return 1;
  };
  api_.visitChildren(cursor, add, &children);
  return children;
}

std::string TranslationUnit::name_of(ClangCursor cursor) const {
  return api_.text_of(api_.getCursorSpelling(cursor));
}

std::size_t TranslationUnit::offset_of(ClangLocation location) const {
  void* file = nullptr;
  unsigned offset = 0;
  api_.getExpansionLocation(location, &file, nullptr, nullptr, &offset);
  return file == file_ ? offset : 0;
}

std::size_t TranslationUnit::position_of(ClangCursor cursor) const {
  return offset_of(api_.getCursorLocation(cursor));
}

std::size_t TranslationUnit::begin_of(ClangCursor cursor) const {
  return offset_of(api_.getRangeStart(api_.getCursorExtent(cursor)));
}

std::size_t TranslationUnit::end_of(ClangCursor cursor) const {
  return offset_of(api_.getRangeEnd(api_.getCursorExtent(cursor)));
}

std::optional<std::int64_t> TranslationUnit::integer_value_of(ClangCursor cursor) const {
  const std::shared_ptr<void> result(api_.Cursor_Evaluate(cursor), api_.EvalResult_dispose);
  constexpr int integer = 1;
  if (!result || api_.EvalResult_getKind(result.get()) != integer) return std::nullopt;
  return api_.EvalResult_getAsLongLong(result.get());
}

Qualified TranslationUnit::qualified(ClangType type) {
  type = api_.getCanonicalType(type);
  // Structs in two scopes may have one name.
  const auto [found, is_new] = types_.try_emplace(fmt::format("{}", type.data[0]));
  if (is_new) found->second = describe(type);
  return {&found->second, space_numbered(api_.getAddressSpace(type)),
          api_.isVolatileQualifiedType(type) != 0};
}

std::string TranslationUnit::declared_name(ClangType type) const {
  return api_.text_of(api_.getTypeSpelling(
      api_.getCanonicalType(api_.getCursorType(api_.getTypeDeclaration(type)))));
}

void TranslationUnit::describe_record(ClangType type, Type& record) {
  const ClangCursor declaration = api_.getTypeDeclaration(type);
  record.kind = Type::Kind::record;
  record.spelling = declared_name(type);
  record.has_union = declaration.kind == CursorKind::union_declaration;
  if (record.spelling.find('(') != std::string::npos &&
      api_.Cursor_isAnonymousRecordDecl(declaration) == 0)
    unnamed_.insert(position_of(declaration));
  // A field may point to the struct itself.
  types_.at(fmt::format("{}", type.data[0])) = record;
  std::vector<ClangCursor> fields;
  const auto add = [](ClangCursor field, void* list) {
    static_cast<std::vector<ClangCursor>*>(list)->push_back(field);
    return 1;
  };
  api_.Type_visitFields(type, add, &fields);
  for (const ClangCursor field : fields) {
    const Type* own = qualified(api_.getCursorType(field)).type;
    record.fields.push_back(
        {static_cast<std::size_t>(api_.Cursor_getOffsetOfField(field) / 8), own, name_of(field)});
    record.has_union |= own->has_union;
  }
}

Type TranslationUnit::describe(ClangType type) {
  using Kind = Type::Kind;
  Type own{.bytes = static_cast<std::size_t>(std::max(api_.Type_getSizeOf(type), 0LL)),
           .alignment = static_cast<std::size_t>(std::max(api_.Type_getAlignOf(type), 1LL))};
  for (const Scalar& scalar : scalars) {
    if (scalar.clang_kind != static_cast<int>(type.kind)) continue;
    return {scalar.kind, scalar.name, own.bytes, own.alignment, scalar.is_signed};
  }
  switch (type.kind) {
    case TypeKind::record:
      describe_record(type, own);
      return own;
    case TypeKind::enumeration:
      own = *qualified(api_.getEnumDeclIntegerType(api_.getTypeDeclaration(type))).type;
      if (declared_name(type).find('(') == std::string::npos) own.spelling = declared_name(type);
      return own;
    case TypeKind::atomic:
      own.kind = Kind::atomic;
      own.spelling = "atomic_" + qualified(api_.Type_getValueType(type)).type->spelling;
      return own;
    case TypeKind::pointer: {
      const ClangType pointee = api_.getPointeeType(type);
      own.kind = Kind::pointer;
      own.element = qualified(pointee);
      own.spelling = pointer_spelling(
          *own.element.type, keyword_of(own.element.space) +
                                 (api_.isConstQualifiedType(pointee) != 0 ? " const" : "") +
                                 (own.element.is_volatile ? " volatile" : ""));
      return own;
    }
    case TypeKind::extended_vector:
    case TypeKind::constant_array:
    case TypeKind::incomplete_array: {
      own.element = qualified(api_.getElementType(type));
      own.length = static_cast<std::size_t>(std::max(api_.getNumElements(type), 0LL));
      own.has_union = own.element.type->has_union;
      const std::string& element = own.element.type->spelling;
      const bool is_vector = type.kind == TypeKind::extended_vector;
      own.spelling = is_vector ? fmt::format("{}{}", element, own.length)
                               : fmt::format("__typeof__({}[{}])", element, own.length);
      if (!own.element.type->is(Kind::opaque)) own.kind = is_vector ? Kind::vector : Kind::array;
      return own;
    }
    default:
      // The last word has no qualifiers.
      own.spelling = split(api_.text_of(api_.getTypeSpelling(type)) + ' ', " ").back();
      return own;
  }
}

}  // namespace clproof::kernels::sanitizer

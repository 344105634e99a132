#pragma once

#include "kernels/sanitizer/parsing/clang.hpp"
#include "kernels/sanitizer/runtime/protocol.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

// What Clang makes of a preprocessed source, as plain data.

namespace clproof::kernels::sanitizer {

struct Type;

/// A type with the qualifiers that matter here. The space is `clp_private`, `clp_global` and so on.
struct Qualified {
  const Type* type = nullptr;
  unsigned space = clp_private;
  bool is_volatile = false;
};

/// The keyword of an address space. The generic one has none.
std::string keyword_of(unsigned space);

struct Type {
  /// Void, images, samplers and events are `opaque`, as are arrays of them.
  enum class Kind { opaque, integer, floating, atomic, pointer, vector, array, record };

  struct Field {
    std::size_t offset = 0;
    const Type* type = nullptr;
    std::string name;
  };

  bool is(Kind other) const { return kind == other; }
  bool is_aggregate() const { return is(Kind::array) || is(Kind::record); }
  /// A vector's component, or else the type itself.
  const Type& component() const { return is(Kind::vector) ? *element.type : *this; }

  Kind kind = Kind::opaque;
  /// It can be followed by a name, to declare a variable.
  std::string spelling;
  std::size_t bytes = 0;
  std::size_t alignment = 1;
  bool is_signed = false;
  /// What a pointer points to, or what a vector or an array is made of.
  Qualified element;
  /// The number of those. It is 0 for an array of unknown length.
  std::size_t length = 1;
  std::vector<Field> fields;
  /// Whether it is a union, or a struct with one among its fields.
  bool has_union = false;
};

/// The spelling of a pointer to a type with those qualifiers.
std::string pointer_spelling(const Type& pointee, const std::string& qualifiers);

struct Node {
  enum class Kind {
    /// A part of a `for` that is left out, or a lone semicolon.
    empty,
    /// Any expression with nothing in it to evaluate, such as `sizeof x` or `FLT_MAX`.
    literal,
    reference,
    parentheses,
    /// An implicit conversion.
    conversion,
    cast,
    compound_literal,
    list,
    /// One such as `.x = 1` in a list.
    designated,
    member,
    swizzle,
    subscript,
    call,
    prefix,
    postfix,
    binary,
    assignment,
    conditional,
    statement_expression,
    variable,
    // Statements.
    declarations,
    block,
    if_else,
    /// A `for` or a `while`, with four children: the start, the test, the step and the body.
    loop,
    /// It has the same four.
    do_loop,
    selection,
    case_label,
    label,
    jump,
    break_out,
    go_on,
    leave,
    assembly,
    unsupported
  };

  bool is(Kind other) const { return kind == other; }
  const Type& type() const { return *declared.type; }
  const Node& operator[](std::size_t index) const { return children.at(index); }

  Kind kind = Kind::empty;
  /// Offsets in the preprocessed text: its extent, and the token that a finding should name.
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t position = 0;
  Qualified declared;
  std::vector<Node> children;
  /// Its operator, or the name of its variable, member, lanes, function or label.
  std::string name;
  /// The position of the variable, label or function that it names. It is 0 for a built-in.
  std::size_t declaration = 0;
  /// A member's offset in bytes.
  std::size_t offset = 0;
  /// Whether the compiler can work out its value.
  bool is_constant = false;
  /// The value of a call's constant integer argument.
  std::optional<std::int64_t> value;
};

struct Function {
  std::string name;
  /// It includes any attributes.
  std::size_t begin = 0;
  /// The parentheses around its parameters.
  std::size_t open = 0;
  std::size_t close = 0;
  const Type* result = nullptr;
  std::vector<Node> parameters;
  Node body;
  bool is_kernel = false;
};

/// How to read OpenCL C.
struct Dialect {
  /// Such as "CL1.2".
  std::string version;
  bool has_wide_addresses = true;
  bool has_generic_space = false;
  /// What makes the driver compile it so. It is empty for the driver's default.
  std::string option;
};

/// The options that make Clang read that dialect.
std::vector<std::string> options_for(const Dialect& dialect);

/// Nodes point to its types, so it cannot be copied.
struct Syntax {
  /// It gives a tag to each struct that lacks a name. Throws Obstacle if Clang finds an error.
  Syntax(const Clang& clang, Preprocessed& source, const Dialect& dialect);
  Syntax(const Syntax&) = delete;
  Syntax& operator=(const Syntax&) = delete;

  /// Throws Obstacle if there is none.
  const Function& kernel_named(const std::string& name) const;

  /// The definitions, and the variables outside them, by position.
  std::map<std::size_t, Function> functions;
  std::map<std::size_t, Node> variables;
  std::map<std::string, Type> types;
};

/// The offset of the first of the `marks` from `start` on that is outside brackets and quotes.
std::size_t find_outside_brackets(std::string_view text, std::size_t start, std::string_view marks);

/// The expression inside any parentheses.
const Node& unwrapped(const Node& node);

}  // namespace clproof::kernels::sanitizer

#include "kernels/sanitizer/parsing/syntax.hpp"

#include "core/base/text.hpp"
#include "kernels/sanitizer/parsing/translation_unit.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof::kernels::sanitizer {
namespace {

using enum Node::Kind;

const std::map<CursorKind, Node::Kind> node_kinds{
    {CursorKind::unexposed_expression, conversion},
    {CursorKind::reference, reference},
    {CursorKind::member, member},
    {CursorKind::call, call},
    {CursorKind::integer_literal, literal},
    {CursorKind::floating_literal, literal},
    {CursorKind::string_literal, literal},
    {CursorKind::character_literal, literal},
    {CursorKind::bool_literal, literal},
    {CursorKind::size_of, literal},
    {CursorKind::parentheses, parentheses},
    {CursorKind::unary, prefix},
    {CursorKind::subscript, subscript},
    {CursorKind::binary, binary},
    {CursorKind::compound_assignment, assignment},
    {CursorKind::conditional, conditional},
    {CursorKind::cast, cast},
    {CursorKind::compound_literal, compound_literal},
    {CursorKind::list, list},
    {CursorKind::statement_expression, statement_expression},
    {CursorKind::label, label},
    {CursorKind::block, block},
    {CursorKind::case_label, case_label},
    {CursorKind::default_label, case_label},
    {CursorKind::if_statement, if_else},
    {CursorKind::switch_statement, selection},
    {CursorKind::while_statement, loop},
    {CursorKind::for_statement, loop},
    {CursorKind::do_statement, do_loop},
    {CursorKind::goto_statement, jump},
    {CursorKind::continue_statement, go_on},
    {CursorKind::break_statement, break_out},
    {CursorKind::return_statement, leave},
    {CursorKind::assembly, assembly},
    {CursorKind::null_statement, empty},
    {CursorKind::declarations, declarations},
};

bool is_expression(ClangCursor cursor) {
  return cursor.kind >= CursorKind::unexposed_expression &&
         cursor.kind < CursorKind::unexposed_statement;
}

bool is_code(ClangCursor cursor) {
  return cursor.kind >= CursorKind::unexposed_expression &&
         cursor.kind <= CursorKind::last_statement;
}

class TreeBuilder {
 public:
  TreeBuilder(const LibClang& library, TranslationUnit& unit, std::string_view text)
      : api_(library), unit_(unit), text_(text) {}

  Node variable_at(ClangCursor cursor) {
    const ClangType type = api_.getCursorType(cursor);
    Node node = located(cursor, variable);
    node.position = node.declaration = unit_.position_of(cursor);
    node.name = unit_.name_of(cursor);
    node.declared = unit_.qualified(type);
    const ClangCursor initial = api_.Cursor_getVarDeclInitializer(cursor);
    if (api_.Cursor_isNull(initial) != 0) return node;
    const bool is_fixed = api_.isConstQualifiedType(api_.getCanonicalType(type)) != 0 ||
                          node.declared.space == clp_constant;
    // Compilers let such a variable be the length of an array.
    node.is_constant = node.children.emplace_back(code_at(initial)).is_constant && is_fixed &&
                       !node.type().is_aggregate() && !node.type().is(Type::Kind::pointer);
    if (node.is_constant) constants_.insert(node.declaration);
    return node;
  }

  std::optional<Function> function_at(ClangCursor cursor) {
    const std::vector<ClangCursor> parts = unit_.children_of(cursor);
    if (parts.empty() || parts.back().kind != CursorKind::block) return std::nullopt;
    const ClangType type = api_.getCanonicalType(api_.getCursorType(cursor));
    Function function{unit_.name_of(cursor), start_of_declaration(unit_.begin_of(cursor)),
                      text_.find('(', unit_.position_of(cursor))};
    function.close = find_outside_brackets(text_, function.open + 1, ")");
    function.result = unit_.qualified(api_.getResultType(type)).type;
    for (const ClangCursor part : parts) {
      if (part.kind != CursorKind::parameter) continue;
      const auto index = static_cast<unsigned>(function.parameters.size());
      Node& parameter = function.parameters.emplace_back(variable_at(part));
      // libclang gives a parameter that is written as an array that type, not the pointer's.
      parameter.declared = {unit_.qualified(api_.getArgType(type, index)).type};
      parameter_types_[parameter.declaration] = parameter.declared;
    }
    function.body = code_at(parts.back());
    // libclang's C API does not say.
    for (const std::string& word :
         split(text_.substr(function.begin, function.open - function.begin), " \t\n()"))
      function.is_kernel |= word == "kernel" || word == "__kernel";
    return function;
  }

 private:
  // Attributes before a declaration may lie outside its extent.
  std::size_t start_of_declaration(std::size_t begin) const {
    const std::size_t before = text_.find_last_of(";}#", begin - 1);
    if (before == std::string_view::npos) return 0;
    return text_[before] == '#' ? text_.find('\n', before) + 1 : before + 1;
  }

  Node located(ClangCursor cursor, Node::Kind kind) const {
    const std::size_t begin = unit_.begin_of(cursor);
    return {kind, begin, unit_.end_of(cursor), begin};
  }

  std::string between(std::size_t begin, std::size_t end) const {
    return std::string(trim(text_.substr(begin, end - begin)));
  }

  Node code_at(ClangCursor cursor) {
    std::vector<ClangCursor> parts = unit_.children_of(cursor);
    // A statement with an attribute, such as a hint to unroll it.
    if (cursor.kind == CursorKind::unexposed_statement && !parts.empty())
      return code_at(parts.back());
    const auto known = node_kinds.find(cursor.kind);
    Node node = located(cursor, known == node_kinds.end() ? unsupported : known->second);
    if (is_expression(cursor)) return expression_at(cursor, std::move(node), parts);
    for (const ClangCursor part : parts) {
      if (part.kind == CursorKind::variable) node.children.push_back(variable_at(part));
      if (is_code(part)) node.children.push_back(code_at(part));
    }
    if (node.is(label)) node.name = unit_.name_of(cursor);
    if (node.is(jump)) {
      node.name = unit_.name_of(parts.at(0));
      node.declaration = unit_.position_of(api_.getCursorReferenced(parts.at(0)));
    }
    if (node.is(loop) || node.is(do_loop)) arrange_loop(node, cursor.kind);
    return node;
  }

  // libclang skips the parts that are left out, so only the semicolons tell which are there.
  void arrange_loop(Node& node, CursorKind kind) const {
    std::vector<Node> parts(4);
    if (kind == CursorKind::for_statement) {
      const std::size_t first = find_outside_brackets(text_, text_.find('(', node.begin) + 1, ";");
      const std::size_t second = find_outside_brackets(text_, first + 1, ";");
      const std::size_t close = find_outside_brackets(text_, second + 1, ")");
      const std::array ends{first, second, close};
      for (Node& child : node.children)
        parts.at(std::lower_bound(ends.begin(), ends.end(), child.begin) - ends.begin()) =
            std::move(child);
    } else {
      parts[1] = std::move(node.children.at(node.is(loop) ? 0 : 1));
      parts[3] = std::move(node.children.at(node.is(loop) ? 1 : 0));
    }
    node.children = std::move(parts);
  }

  Node expression_at(ClangCursor cursor, Node node, std::vector<ClangCursor> parts) {
    node.declared = unit_.qualified(api_.getCursorType(cursor));
    const bool is_macro = !node.is(reference) && !node.is(conversion) &&
                          is_identifier(text_.substr(node.begin, node.end - node.begin));
    // A name such as __func__, and a default that has no text.
    if (is_macro || node.begin >= node.end || (node.is(conversion) && parts.empty()))
      node.kind = literal;
    if (node.is(reference)) resolve(cursor, node);
    if (node.is(literal)) node.is_constant = true;
    if (node.is(literal) || node.is(reference)) return node;

    std::erase_if(parts, std::not_fn(is_code));
    // The others are inside a type or a designator.
    const bool is_designated = node.is(conversion) &&
                               (text_[node.begin] == '.' || text_[node.begin] == '[') &&
                               node.type().spelling == "void";
    if (node.is(cast) || node.is(compound_literal) || is_designated)
      parts.erase(parts.begin(), parts.end() - 1);
    if (is_designated) {
      node.kind = designated;
      node.name = between(node.begin + 1, text_.find('=', node.begin));
    }
    if (node.is(call)) return call_at(std::move(node), parts);
    for (const ClangCursor part : parts) node.children.push_back(code_at(part));
    mend_extent(node);
    if (node.is(member)) describe_member(cursor, parts.at(0), node);
    name_operator(node);
    restore_pointer_type(node);
    const bool has_address = node.is(subscript) ||
                             (node.is(prefix) && (node.name == "&" || node.name == "*")) ||
                             (node.is(compound_literal) && node.type().is(Type::Kind::array));
    node.is_constant = std::ranges::all_of(node.children, &Node::is_constant) && !has_address &&
                       !node.is(statement_expression) && !node.is(unsupported);
    return node;
  }

  // Clang ends a splat such as (float4)(1) before its last parenthesis. What is around it, or
  // around a mended call, is then too short too.
  void mend_extent(Node& node) const {
    for (const Node& child : node.children) {
      if (child.begin >= child.end) continue;
      node.position = node.begin = std::min(node.begin, child.begin);
      node.end = std::max(node.end, child.end);
    }
    if (!node.is(cast)) return;
    const std::size_t type_end = find_outside_brackets(text_, node.begin + 1, ")");
    const std::size_t open = text_.find('(', type_end);
    if (open < node[0].begin) node.end = find_outside_brackets(text_, open + 1, ")") + 1;
  }

  void resolve(ClangCursor cursor, Node& node) const {
    const ClangCursor target = api_.getCursorReferenced(cursor);
    if (target.kind != CursorKind::variable && target.kind != CursorKind::parameter) {
      node.kind = literal;
      return;
    }
    const ClangCursor definition = api_.getCursorDefinition(target);
    node.name = unit_.name_of(target);
    node.declaration = unit_.position_of(api_.Cursor_isNull(definition) != 0 ? target : definition);
    node.is_constant = constants_.contains(node.declaration);
    if (parameter_types_.contains(node.declaration))
      node.declared = parameter_types_.at(node.declaration);
  }

  Node call_at(Node node, const std::vector<ClangCursor>& parts) {
    ClangCursor callee = parts.at(0);
    for (std::vector<ClangCursor> inner; !(inner = unit_.children_of(callee)).empty();)
      callee = inner.back();
    const ClangCursor target = api_.getCursorReferenced(callee);
    if (target.kind != CursorKind::function) node.kind = unsupported;
    node.name = unit_.name_of(target);
    node.declaration = unit_.position_of(api_.getCursorDefinition(target));
    // Clang redeclares some built-ins for each address space, and the new callee has no place.
    if (unit_.begin_of(parts[0]) == 0)
      node.position = node.begin = text_.rfind(node.name, node.begin);
    std::size_t start = text_.find('(', std::max(node.begin, unit_.end_of(parts[0]))) + 1;
    for (std::size_t index = 1; index < parts.size(); ++index) {
      Node& argument = node.children.emplace_back(code_at(parts[index]));
      // In place of a sampler that is a constant, Clang puts its initialiser.
      if (argument.begin < start)
        argument = {literal, start, find_outside_brackets(text_, start, ",)"), start,
                    argument.declared};
      argument.is_constant |= argument.is(literal);
      start = text_.find(',', argument.end) + 1;
      if (argument.is_constant) argument.value = unit_.integer_value_of(parts[index]);
    }
    return node;
  }

  void describe_member(ClangCursor cursor, ClangCursor base, Node& node) const {
    ClangType record = api_.getCanonicalType(api_.getCursorType(base));
    if (record.kind != TypeKind::record) {
      record = record.kind == TypeKind::pointer ? api_.getPointeeType(record)
                                                : api_.getElementType(record);
    }
    node.name = unit_.name_of(cursor);
    node.offset = static_cast<std::size_t>(api_.Type_getOffsetOf(record, node.name.c_str()) / 8);
  }

  // Before version 17 libclang does not name operators, and it has no kind for a swizzle.
  void name_operator(Node& node) const {
    if (node.is(conversion) && node.children.size() != 1) node.kind = unsupported;
    if (node.is(binary) || node.is(assignment)) {
      node.name = between(node[0].end, node[1].begin);
      node.position = text_.find(node.name, node[0].end);
      if (node.name == "=") node.kind = assignment;
    } else if (node.is(prefix) && node.begin < node[0].begin) {
      node.name = between(node.begin, node[0].begin);
    } else if (node.is(prefix)) {
      node.kind = postfix;
      node.name = between(node[0].end, node.end);
    } else if (node.is(conversion) && node[0].end < node.end) {
      const std::string suffix = between(node[0].end, node.end);
      node.kind = node.begin == node[0].begin ? swizzle : unsupported;
      node.name = trim(suffix.substr(suffix.find_last_of(".>") + 1));
    }
  }

  // Whatever is made from a parameter that was written as an array seems to be an array too.
  static void restore_pointer_type(Node& node) {
    const bool may_be_array = node.is(member) || node.is(subscript) || node.is(list) ||
                              node.is(compound_literal) || (node.is(prefix) && node.name == "*");
    if (!node.type().is(Type::Kind::array) || may_be_array) return;
    for (const Node& child : node.children) {
      if (child.declared.type != nullptr && child.type().is(Type::Kind::pointer))
        node.declared = child.declared;
    }
  }

  const LibClang& api_;
  TranslationUnit& unit_;
  std::string_view text_;
  std::set<std::size_t> constants_;
  std::map<std::size_t, Qualified> parameter_types_;
};

}  // namespace

Syntax::Syntax(const Clang& clang, Preprocessed& source, const Dialect& dialect) {
  const LibClang library(clang.library);
  const auto parse = [&] {
    functions.clear();
    variables.clear();
    types.clear();
    TranslationUnit unit(library, clang, source, dialect, types);
    TreeBuilder builder(library, unit, source.text());
    for (const ClangCursor cursor : unit.declarations()) {
      const std::size_t position = unit.position_of(cursor);
      if (cursor.kind == CursorKind::variable) variables[position] = builder.variable_at(cursor);
      if (cursor.kind != CursorKind::function) continue;
      if (auto function = builder.function_at(cursor)) functions[position] = std::move(*function);
    }
    return unit.unnamed();
  };
  const std::set<std::size_t> unnamed = parse();
  // The last comes first, so that the others stay where they are.
  for (const std::size_t position : std::vector(unnamed.rbegin(), unnamed.rend()))
    source.insert(source.text().find('{', position), fmt::format(" clp_tag{} ", position));
  if (!unnamed.empty()) parse();
}

const Function& Syntax::kernel_named(const std::string& name) const {
  for (const auto& [position, function] : functions) {
    if (function.name == name) return function;
  }
  throw Obstacle("Clang finds no kernel " + quote(name) + " in it");
}

std::size_t find_outside_brackets(std::string_view text, std::size_t start,
                                  std::string_view marks) {
  int depth = 0;
  for (std::size_t at = start; at < text.size(); ++at) {
    const char c = text[at];
    if (depth == 0 && marks.find(c) != std::string_view::npos) return at;
    if (c == '(' || c == '[' || c == '{') ++depth;
    if (c == ')' || c == ']' || c == '}') --depth;
    if (c != '"' && c != '\'') continue;
    for (++at; at < text.size() && text[at] != c;) at += text[at] == '\\' ? 2 : 1;
  }
  return text.size();
}

const Node& unwrapped(const Node& node) {
  const Node* inner = &node;
  while (inner->is(Node::Kind::parentheses)) inner = inner->children.data();
  return *inner;
}

}  // namespace clproof::kernels::sanitizer

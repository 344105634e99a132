#include "driver/generator/passes.hpp"

#include "core/base/text.hpp"
#include "driver/generator/operations.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

namespace clproof::driver::generator {
namespace {

std::string_view qualifier(Space space) {
  constexpr std::array names{"global ", "local ", "", "constant "};
  return names.at(static_cast<std::size_t>(space));
}

std::string type_text(const Type& type) {
  if (type.is_number()) return type_name(type.scalar, type.count);
  if (type.kind == Type::Kind::pointer) {
    return fmt::format("{}{}{}*", qualifier(type.space),
                       type.read_only && type.space != Space::in_constant ? "const " : "",
                       type_text(type.parts[0]));
  }
  return type.is_record() ? type.name : "void";
}

std::string declarator(const Type& type, const std::string& name, Space space = Space::in_private) {
  if (type.kind == Type::Kind::array)
    return declarator(type.parts[0], fmt::format("{}[{}]", name, type.count), space);
  // A qualifier before a pointer's type would be its target's.
  if (type.kind == Type::Kind::pointer)
    return fmt::format("{} {}{}", type_text(type), qualifier(space), name);
  return fmt::format("{}{} {}", qualifier(space), type_text(type), name);
}

std::string float_text(const Node& node) {
  const ScalarType type = node.type.scalar;
  const auto value = static_cast<double>(value_of(node.number, type));
  return fmt::format("{}{}{}{}", type == ScalarType::half ? "(half)" : "", value,
                     value == std::trunc(value) ? ".0" : "",
                     type == ScalarType::float64 ? "" : "f");
}

std::string constant_text(const Node& node) {
  if (node.type.is_float()) return float_text(node);
  const ScalarType type = node.type.scalar;
  const Int value = ordinal(node.number, type);
  if (node.type.is_promoted()) return fmt::format("({}){}", name_of(type), static_cast<int>(value));
  const bool is_long = size_of(type) == 8;
  if (!is_signed_integer(type)) {
    const char* suffix = is_long ? "UL" : "u";
    return value < 1000 ? fmt::format("{}{}", node.number, suffix)
                        : fmt::format("{:#x}{}", node.number, suffix);
  }
  if (value == min_of(type)) return is_long ? "LONG_MIN" : "INT_MIN";
  return fmt::format("{}{}", static_cast<std::int64_t>(value), is_long ? "L" : "");
}

std::string expression(const Node& node);

std::string list_of(const Nodes& nodes, std::string (*text)(const Node&) = expression) {
  std::string list;
  for (const Node& node : nodes) list += (list.empty() ? "" : ", ") + text(node);
  return list;
}

bool is_operator(const Node& node) {
  return node.kind == Kind::operation && !operations()[node.number].is_function();
}

// An expression as the operand of an operator or a cast.
std::string operand(const Node& node) {
  const std::string text = expression(node);
  const bool needs_brackets = node.kind == Kind::conditional || text[0] == '-' ||
                              (is_operator(node) && node.children.size() == 2);
  return needs_brackets ? '(' + text + ')' : text;
}

// An expression that a postfix operator follows, such as a subscript.
std::string postfix_operand(const Node& node) {
  const std::string text = expression(node);
  const bool is_primary =
      is_identifier(text.substr(0, 1)) && node.kind != Kind::conditional && !is_operator(node);
  return is_primary ? text : '(' + text + ')';
}

// Leaves out a cast that C's integer promotion implies.
std::string promoted_operand(const Node& node) {
  const bool implied = node.kind == Kind::convert && node.name.empty() && node.type == int_type() &&
                       node[0].type.is_promoted();
  return operand(implied ? node[0] : node);
}

std::string operation_text(const Node& node) {
  if (!is_operator(node)) return fmt::format("{}({})", node.name, list_of(node.children));
  if (node.children.size() == 1) return node.name + promoted_operand(node[0]);
  return fmt::format("{} {} {}", promoted_operand(node[0]), node.name, promoted_operand(node[1]));
}

std::string conversion_text(const Node& node) {
  const std::string type = type_text(node.type);
  if (node.name == "as") return fmt::format("as_{}({})", type, expression(node[0]));
  if (node.name.empty() && !node.type.is_vector())
    return fmt::format("({}){}", type, operand(node[0]));
  return fmt::format("convert_{}{}({})", type, node.name.empty() ? "" : "_sat",
                     expression(node[0]));
}

std::string initialiser(const Node& node) {
  if (node.kind != Kind::compose || node.type.is_number()) return expression(node);
  return node.children.empty() ? "{0}" : '{' + list_of(node.children, initialiser) + '}';
}

bool is_dereference(const Node& node) {
  return node.kind == Kind::index && node[0].type.kind == Type::Kind::pointer &&
         node[0].type.count == 1 && node[1].kind == Kind::constant && node[1].number == 0;
}

std::string expression(const Node& node) {
  switch (node.kind) {
    case Kind::constant:
      return constant_text(node);
    case Kind::work_item:
      return fmt::format("(uint){}({})", node.name, node.number);
    case Kind::operation:
      return operation_text(node);
    case Kind::convert:
      return conversion_text(node);
    case Kind::compose:
      if (!node.type.is_number()) return '(' + type_text(node.type) + ')' + initialiser(node);
      return fmt::format("({})({})", type_text(node.type), list_of(node.children));
    case Kind::swizzle:
      return postfix_operand(node[0]) + '.' + node.name;
    case Kind::member:
      if (is_dereference(node[0]))
        return fmt::format("{}->m{}", postfix_operand(node[0][0]), node.number);
      return fmt::format("{}.m{}", postfix_operand(node[0]), node.number);
    case Kind::index:
      if (is_dereference(node)) return '*' + operand(node[0]);
      return fmt::format(
          "{}[{}]", postfix_operand(node[0]),
          node[1].kind == Kind::constant ? std::to_string(node[1].number) : expression(node[1]));
    case Kind::address:
      return (node[0].type.kind == Type::Kind::array ? "" : "&") + expression(node[0]);
    case Kind::conditional:
      return fmt::format("{} ? {} : {}", operand(node[0]), operand(node[1]), operand(node[2]));
    case Kind::call:
      return fmt::format("{}({})", node.name, list_of(node.children));
    default:
      return node.name;
  }
}

// The value of an assignment or of an atomic function.
std::string given_value(const Node& node) {
  if (node.idiom == nullptr) return expression(node[1]);
  return fmt::format(fmt::runtime(node.idiom->text), operand(node[1]));
}

// A statement that needs only a semicolon.
std::string simple_statement(const Node& node) {
  if (node.kind == Kind::declare) {
    return declarator(node.type, node.name, static_cast<Space>(node.number)) +
           (node.children.empty() ? "" : " = " + initialiser(node[0]));
  }
  if (node.kind == Kind::assign)
    return fmt::format("{} {}= {}", expression(node[0]), node.name, given_value(node));
  if (node.kind == Kind::atomic) {
    return fmt::format("{}({}{})", node.name, expression(node[0]),
                       node.children.size() == 1 ? "" : ", " + given_value(node));
  }
  if (node.kind == Kind::jump && !node.children.empty()) return "return " + expression(node[0]);
  if (node.kind != Kind::barrier) return expression(node);
  std::vector<std::string_view> fences;
  if ((node.number & fence_for(Space::in_local)) != 0) fences.emplace_back("CLK_LOCAL_MEM_FENCE");
  if ((node.number & fence_for(Space::in_global)) != 0) fences.emplace_back("CLK_GLOBAL_MEM_FENCE");
  return fmt::format("barrier({})", fmt::join(fences, " | "));
}

std::string statement(const Node& node);

std::string braced(std::span<const Node> statements) {
  std::string lines;
  for (const Node& node : statements) lines += statement(node) + '\n';
  return lines.empty() ? "{}" : "{\n" + indented(lines) + '}';
}

// A body of one plain statement needs no braces.
std::string body(const Node& node) {
  const bool plain =
      node.children.size() == 1 &&
      (node[0].kind == Kind::assign || node[0].kind == Kind::call || node[0].kind >= Kind::jump);
  return plain ? statement(node[0]) : braced(node.children);
}

std::string statement(const Node& node) {
  switch (node.kind) {
    case Kind::block:
      return braced(node.children);
    case Kind::branch:
      if (node[2].is_empty()) return fmt::format("if ({}) {}", expression(node[0]), body(node[1]));
      return fmt::format("if ({}) {} else {}", expression(node[0]), statement(node[1]),
                         statement(node[2]));
    case Kind::loop:
      if (node.name == "do")
        return fmt::format("do {} while ({});", statement(node[3]), expression(node[1]));
      if (node.name == "while")
        return fmt::format("while ({}) {}", expression(node[1]), body(node[3]));
      return fmt::format("for ({}; {}; {}) {}", simple_statement(node[0]), expression(node[1]),
                         simple_statement(node[2]), body(node[3]));
    case Kind::switch_on:
      return fmt::format("switch ({}) {}", expression(node[0]),
                         braced(std::span(node.children).subspan(1)));
    case Kind::label:
      if (node.name == "default") return "default: " + body(node);
      return fmt::format("case {}: {}", node.number, body(node));
    case Kind::function:
      return fmt::format(
          "{}{} {}({}) {}", node.is_noinline ? "__attribute__((noinline)) " : "",
          type_text(node.type), node.name,
          node.children.size() == 1
              ? "void"
              : list_of({node.children.begin(), node.children.end() - 1}, simple_statement),
          statement(node.children.back()));
    default:
      return simple_statement(node) + ';';
  }
}

void add_typedefs(const Type& type, std::set<std::string>& defined, std::string& text) {
  for (const Type& part : type.parts) add_typedefs(part, defined, text);
  if (!type.is_record() || !defined.insert(type.name).second) return;
  text += fmt::format("typedef {} {}{{", type.kind == Type::Kind::structure ? "struct" : "union",
                      type.is_packed ? "__attribute__((packed)) " : "");
  for (std::size_t at = 0; at < type.parts.size(); ++at)
    text += fmt::format(" {};", declarator(type.parts[at], fmt::format("m{}", at)));
  text += fmt::format(" }} {};\n", type.name);
}

bool uses(const Type& type, ScalarType scalar) {
  return (type.is_number() && type.scalar == scalar) ||
         std::ranges::any_of(type.parts, [&](const Type& part) { return uses(part, scalar); });
}

// Doubles have needed none since OpenCL C 1.2.
std::string pragmas_for(const Node& root) {
  bool has_halves = false;
  bool has_sub_groups = false;
  for_each_node(root, [&](const Node& node) {
    has_halves |= uses(node.type, ScalarType::half);
    has_sub_groups |= node.idiom != nullptr;
  });
  return (has_halves ? enable_extension("cl_khr_fp16") : "") +
         (has_sub_groups ? enable_extension_if_defined("cl_khr_subgroups") : "");
}

}  // namespace

std::string source_of(const KernelTree& tree) {
  std::string text = pragmas_for(tree.root);
  std::set<std::string> defined;
  for_each_node(tree.root, [&](const Node& node) { add_typedefs(node.type, defined, text); });
  for (const Node& node : tree.root.children) {
    if (&node == &tree.kernel()) {
      Extent size = tree.range.local;
      size.resize(3, 1);
      if (tree.requires_size)
        text += fmt::format("__attribute__((reqd_work_group_size({})))\n", fmt::join(size, ", "));
      text += "kernel ";
    }
    text += statement(node) + '\n';
  }
  return text;
}

}  // namespace clproof::driver::generator

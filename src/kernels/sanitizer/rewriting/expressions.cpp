#include "kernels/sanitizer/rewriting/rewriter.hpp"

#include <fmt/core.h>

#include <algorithm>

// Expressions that neither access memory nor call a function.

namespace clproof::kernels::sanitizer {
namespace {

struct CheckedOperator {
  std::string_view sign;
  const char* function;
  const char* noun;
};

constexpr auto checked_operators = std::to_array<CheckedOperator>({
    {"+", "add", "addition"},
    {"-", "subtract", "subtraction"},
    {"*", "multiply", "multiplication"},
    {"/", "divide", "division"},
    {"%", "remainder", "division"},
});

bool is_pointer(const Node& node) {
  return node.declared.type != nullptr && node.type().is(Type::Kind::pointer);
}

}  // namespace

Rewriter::Value Rewriter::value(const Node& node, Text taint) {
  Value result = node.is_constant ? Value{text_of(node)} : evaluate(node, taint);
  const bool points = is_pointer(node) || node.type().is(Type::Kind::array);
  if (!points || !result.object.empty()) return result;
  if (node.is_constant && result.text.find('"') == std::string::npos)
    return {result.text, "clp_no_object(clp_null_id)", facts_.new_aliases()};
  return {result.text, "clp_no_object(clp_unknown_id)", facts_.lost};
}

Rewriter::Value Rewriter::evaluate(const Node& node, Text taint) {
  using enum Node::Kind;
  if (node.is(call))
    return syntax_.functions.contains(node.declaration) ? call_function(node, taint)
                                                        : call_built_in(node, taint);
  if (node.is(unsupported)) refuse(node, "this expression");
  if (is_unchecked(node.type())) return spliced(node, "");
  if (node.type().is(Type::Kind::array) && is_place(node))
    return pointer_to(node, *node.type().element.type);
  switch (node.kind) {
    case reference:
    case member:
    case swizzle:
    case subscript:
      return read(node, taint);
    case Node::Kind::cast:
      return this->cast(node, taint);
    case Node::Kind::list:
      return this->list(node, taint, Shape::of(node.type()), 0);
    case prefix:
    case postfix:
      return unary(node, taint);
    case Node::Kind::binary:
      return this->binary(node, taint);
    case assignment:
      return node.name == "=" ? assign(node, taint) : update(node, taint);
    case Node::Kind::conditional:
      return this->conditional(node, taint);
    case Node::Kind::statement_expression:
      return this->statement_expression(node, taint);
    case compound_literal: {
      // Without a cast, its elements are in no address space.
      Value literal = spliced(node, taint);
      if (!node.type().is(Type::Kind::array)) return literal;
      return {fmt::format("(({})(size_t)({}))",
                          pointer_spelling(*node.type().element.type, "__private"), literal.text)};
    }
    default:
      return spliced(node, taint);
  }
}

std::string Rewriter::splice(const Node& node,
                             const std::function<std::string(const Node&)>& rewrite) {
  std::string text;
  std::size_t at = node.begin;
  for (const Node& child : node.children) {
    if (child.begin >= child.end) continue;
    if (child.begin < at || child.end > node.end) refuse(node, "this expression");
    text += source_.text().substr(at, child.begin - at);
    text += rewrite(child);
    at = child.end;
  }
  return text + source_.text().substr(at, node.end - at);
}

// A pointer that is made from another has the same object.
Rewriter::Value Rewriter::spliced(const Node& node, Text taint) {
  Value result;
  std::string text = splice(node, [&](const Node& child) {
    Value own = value(child, taint);
    if (is_pointer(node) && !own.object.empty()) result = own;
    return own.text;
  });
  result.text = std::move(text);
  return result;
}

Rewriter::Value Rewriter::hold(const Node& node, std::string& setup, bool guarded) {
  const std::string taint = kernel_.reports ? new_name("t") : "";
  Value held = value(node, taint);
  if (!taint.empty() && held.text.find(taint) != std::string::npos) {
    held.taint = taint;
    setup += fmt::format("uint {} = 0;", taint);
  }
  const Type& type = node.type();
  const std::string name = new_name("v");
  setup += guarded && !node.is_constant
               ? fmt::format("{0} {1} = {2}; if (!clp->parked) {1} = {3};", type.spelling, name,
                             zero_of(type), held.text)
               : fmt::format("{} {} = {};", type.spelling, name, held.text);
  held.text = name;
  return held;
}

std::string Rewriter::pass_on(Text own_taint, Text taint) const {
  if (own_taint == "0") return "";
  if (!kernel_.reports) return fmt::format("clp_doubt(clp, {});", own_taint);
  return taint.empty() ? "" : fmt::format("{0} = clp_either({0}, {1});", taint, own_taint);
}

std::string Rewriter::use(const Node& node, Text own_taint, Text action) {
  if (own_taint == "0") return "";
  return fmt::format("clp_use({}, {});", check_at(new_site(node, {.action = action})), own_taint);
}

std::string Rewriter::used_value(const Node& node, Text action) {
  if (!kernel_.reports) return value(node, "").text;
  std::string setup;
  const Value held = hold(node, setup);
  return after(setup + use(node, held.taint, action), held.text);
}

Rewriter::Value Rewriter::cast(const Node& node, Text taint) {
  const Node& operand = node[0];
  Value result = value(operand, taint);
  if (is_pointer(operand) && node.type().is(Type::Kind::integer))
    facts_.aliases.join(result.aliases, facts_.lost);
  if (!is_pointer(node)) result.object.clear();
  // After a vector type, one pair of parentheses would make a literal.
  result.text = splice(node, [&](const Node& /*operand*/) { return "((" + result.text + "))"; });
  return result;
}

// A member or some lanes of a value that is in no variable, such as a call's.
Rewriter::Value Rewriter::part_of_value(const Node& node, Text taint) {
  if (node.type().is(Type::Kind::array)) refuse(node, "an array in a temporary struct");
  std::string setup;
  const Value whole = hold(node[0], setup);
  const Type& type = node[0].type();
  std::string text = whole.text + '.' + node.name;
  std::string lanes;
  if (node.is(Node::Kind::swizzle)) {
    lanes = Swizzle::run(0, type.length).then(node.name).text();
  } else if (node.is(Node::Kind::subscript)) {
    const Value index = hold(node[1], setup);
    const std::size_t site = new_site(node, {.action = "read", .subject = text_of(node[0])});
    setup += fmt::format("if (!clp_index({0}, 0, {1}, {2})) {1} = 0;", check_at(site), index.text,
                         type.length);
    text = fmt::format("{}[{}]", whole.text, index.text);
    lanes = index.text + ", 1";
  }
  if (whole.taint != "0") {
    const Shape own = Shape::of(node.type());
    setup += pass_on(lanes.empty() ? copied_taint(whole.taint, {Shape::of(type), node.offset},
                                                  {own, 0}, own.bytes)
                                   : fmt::format("clp_gather({}, {})", whole.taint, lanes),
                     taint);
  }
  const Value pointer = is_pointer(node) ? recall(text, node.type(), setup) : Value();
  return {after(setup, text), pointer.object, pointer.aliases};
}

Rewriter::Value Rewriter::unary(const Node& node, Text taint) {
  if (node.name == "++" || node.name == "--") return update(node, taint);
  if (node.name == "*") return read(node, taint);
  if (node.name == "&" && is_place(node[0])) return pointer_to(node[0], node[0].type());
  if (node.name == "-" && needs_check("-", node.type()))
    return {checked(node, "-", node.type(), "0", value(node[0], taint).text)};
  return spliced(node, taint);
}

Rewriter::Value Rewriter::binary(const Node& node, Text taint) {
  const bool is_sequence = node.name == "," || node.name == "&&" || node.name == "||";
  if (is_sequence && synchronises(node[1])) return parked_operator(node, taint);
  if (node.name == ",") {
    const std::string first = value(node[0], "").text;
    Value second = value(node[1], taint);
    second.text = after(first + ';', second.text);
    return second;
  }
  if (is_pointer(node[0]) || !needs_check(node.name, node.type())) return spliced(node, taint);
  const std::string left = value(node[0], taint).text;
  const bool divides = node.name == "/" || node.name == "%";
  return {checked(node, node.name, node.type(), left,
                  divides ? used_value(node[1], "division") : value(node[1], taint).text)};
}

Rewriter::Value Rewriter::conditional(const Node& node, Text taint) {
  if (synchronises(node[1]) || synchronises(node[2])) return parked_operator(node, taint);
  if (node[0].type().is(Type::Kind::vector)) {
    return choice({&node[0], &node[1], &node[2]}, taint, [](Text test, Text yes, Text no) {
      return fmt::format("{} ? {} : {}", test, yes, no);
    });
  }
  if (!is_pointer(node)) return spliced(node, taint);
  Value result{"", new_local("clp_object", "o", "clp_no_object(clp_null_id)"),
               facts_.new_aliases()};
  result.text = splice(node, [&](const Node& child) {
    if (&child == node.children.data()) return value(child, taint).text;
    std::string setup;
    const Value arm = hold(child, setup);
    facts_.aliases.join(arm.aliases, result.aliases);
    setup += fmt::format("{} = {};", result.object, arm.object);
    return after(setup + pass_on(arm.taint, taint), arm.text);
  });
  return result;
}

Rewriter::Value Rewriter::choice(const std::array<const Node*, 3>& operands, Text taint,
                                 const std::function<std::string(Text, Text, Text)>& combine) {
  std::string setup;
  const Value test = hold(*operands[0], setup);
  const Value yes = hold(*operands[1], setup);
  const Value no = hold(*operands[2], setup);
  const Type& type = operands[0]->type();
  std::string lanes = type.is(Type::Kind::vector) ? "0" : test.text + " ? CLP_ALL_LANES : 0";
  for (std::size_t lane = 0; type.is(Type::Kind::vector) && lane < type.length; ++lane)
    lanes += fmt::format(" | ({0}.s{1:x} >> {2} & 1) << {1}", test.text, lane,
                         8 * type.component().bytes - 1);
  setup += pass_on(test.taint, taint);
  if (yes.taint != "0") setup += pass_on(fmt::format("clp_only({}, {})", yes.taint, lanes), taint);
  if (no.taint != "0")
    setup += pass_on(fmt::format("clp_only({}, CLP_ALL_LANES & ~({}))", no.taint, lanes), taint);
  return {after(setup, combine(test.text, yes.text, no.text))};
}

Rewriter::Value Rewriter::statement_expression(const Node& node, Text taint) {
  if (synchronises(node)) refuse(node, "a barrier inside a statement expression");
  std::span<const Node> statements = node[0].children;
  while (!statements.empty() && statements.back().is(Node::Kind::empty))
    statements = statements.first(statements.size() - 1);
  const bool gives_value = node.type().spelling != "void";
  std::string setup = ";";
  for (std::size_t index = 0; index + (gives_value ? 1 : 0) < statements.size(); ++index)
    setup += statement(statements[index]);
  if (!gives_value) return {after(setup, "(void)0")};
  if (statements.back().declared.type == nullptr) refuse(node, "this expression");
  const Value last = hold(statements.back(), setup);
  Value result{"", "", last.aliases};
  if (is_pointer(node)) {
    result.object = new_local("clp_object", "o", "clp_no_object(clp_null_id)");
    setup += fmt::format("{} = {};", result.object, last.object);
  }
  result.text = after(setup + pass_on(last.taint, taint), last.text);
  return result;
}

// The lanes of vectors of char and short are not promoted, and are left to wrap.
bool Rewriter::needs_check(Text operation, const Type& type) {
  const Type& lane = type.component();
  if (!lane.is(Type::Kind::integer)) return false;
  if (operation == "/" || operation == "%") return true;
  return (operation == "+" || operation == "-" || operation == "*") && lane.is_signed &&
         lane.bytes >= 4;
}

std::string Rewriter::checked(const Node& node, Text operation, const Type& type, Text left,
                              Text right) {
  const CheckedOperator& entry =
      *std::ranges::find(checked_operators, operation, &CheckedOperator::sign);
  const Type& lane = type.component();
  const std::string name =
      std::string(lane.is_signed || lane.bytes < 4 ? "" : "u") + (lane.bytes > 4 ? "long" : "int");
  const std::size_t site =
      new_site(node, {.action = fmt::format("{} of {}", entry.noun, name), .subject = operation});
  const std::string call = fmt::format("clp_{}_{}({}", entry.function, name, check_at(site));
  if (!type.is(Type::Kind::vector)) return fmt::format("{}, {}, {})", call, left, right);
  const std::string a = new_name("v");
  const std::string b = new_name("v");
  // Setting an operand's lanes instead can keep LLVM 15's vectoriser from ever finishing.
  std::string lanes;
  for (std::size_t index = 0; index < type.length; ++index)
    lanes += fmt::format("{0}({1}){2}, {3}.s{5:x}, {4}.s{5:x})", index == 0 ? "" : ", ",
                         lane.spelling, call, a, b, index);
  return after(fmt::format("{0} {1} = {2}; {0} {3} = {4};", type.spelling, a, left, b, right),
               fmt::format("({})({})", type.spelling, lanes));
}

}  // namespace clproof::kernels::sanitizer

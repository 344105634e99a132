#include "kernels/sanitizer/rewriting/rewriter.hpp"

#include <fmt/core.h>

#include <algorithm>

// Declarations, and what goes with each variable.

namespace clproof::kernels::sanitizer {
namespace {

unsigned taint_of_undefined(const Type& type) {
  return type.is(Type::Kind::vector) ? Shape::of(type).lanes : all_lanes;
}

bool mentions_variable_from(const Node& node, std::size_t position) {
  return (node.is(Node::Kind::reference) && node.declaration >= position) ||
         std::ranges::any_of(node.children, [&](const Node& each) {
           return mentions_variable_from(each, position);
         });
}

}  // namespace

bool Rewriter::is_unchecked(const Type& type) {
  if (type.is(Type::Kind::pointer)) return is_unchecked(*type.element.type);
  return type.is(Type::Kind::opaque) && type.spelling != "void";
}

std::string Rewriter::zero_of(const Type& type) {
  return type.is_aggregate() ? "{}" : fmt::format("({})0", type.spelling);
}

void Rewriter::survey(const Node& node, Frame& frame) {
  frame.has_goto |= node.is(Node::Kind::jump);
  const bool takes_address = node.is(Node::Kind::prefix) && node.name == "&";
  if (takes_address || (node.is(Node::Kind::subscript) && node[0].type().is(Type::Kind::vector))) {
    if (const Node& operand = unwrapped(node[0]); operand.is(Node::Kind::reference))
      frame.addressed_variables.insert(operand.declaration);
  }
  for (const Node& child : node.children) survey(child, frame);
}

// A jump into a variable's scope skips its initialiser.
bool Rewriter::may_skip_declarations() const {
  return frame_->has_goto ||
         (!frame_->enclosures.empty() && frame_->enclosures.back().node->is(Node::Kind::selection));
}

const Rewriter::Variable& Rewriter::variable_of(const Node& reference) {
  const auto found = variables_.find(reference.declaration);
  if (found == variables_.end()) refuse(reference, "the variable " + reference.name);
  return found->second;
}

std::size_t Rewriter::add_object(const Node& declaration, const Type& type, unsigned space) {
  Object& object = kernel_.objects.emplace_back(Object{declaration.name, space});
  const Type* element = &type;
  for (; element->is(Type::Kind::array); element = element->element.type) {
    if (element != &declaration.type()) object.row_lengths.push_back(element->length);
  }
  object.element_bytes = std::max<std::size_t>(element->bytes, 1);
  object.line = source_.origin_of(declaration.position).line;
  for (const Type::Field& field : element->fields)
    object.members.emplace_back(field.offset, field.name);
  return kernel_.objects.size() - 1;
}

void Rewriter::place_in_memory(Variable& variable) {
  const Node& node = *variable.declaration;
  const Type& type = node.type();
  const unsigned space = node.declared.space;
  const bool has_shadow = space == clp_private && (kernel_.reports || variable.starts_undefined);
  variable.storage = Variable::Storage::in_memory;
  variable.aliases =
      facts_.new_aliases(has_shadow && kernel_.reports ? Shape::of(type).unit : SIZE_MAX);
  if (space == clp_private && frame_ != nullptr) frame_->own_objects.push_back(variable.id);
  facts_.variables.push_back({variable.id, space, variable.aliases, type.bytes, type.alignment});
  if (has_shadow) {
    variable.shadow = new_name("s");
    frame_->locals += fmt::format("ushort {0}[({1} + {2} - 1) / {2}] = {{}};", variable.shadow,
                                  type.bytes, ProgramFacts::grain_of(variable.aliases));
    if (variable.starts_undefined && may_skip_declarations())
      frame_->locals += fill_shadow(variable, "CLP_UNWRITTEN");
  }
  variable.object = fmt::format(
      "clp_new_object({}, {}, {}, {}, {}, {})", address_of("&" + node.name, space), type.bytes,
      ProgramFacts::first_cell_of(variable.id), has_shadow ? variable.shadow : "0", variable.id,
      space | (has_shadow ? clp_has_shadow : 0) |
          (space == clp_global ? clp_starts_defined | clp_is_scratch : 0));
}

Rewriter::Variable& Rewriter::add_variable(const Node& declaration, bool starts_undefined) {
  Variable& variable = variables_[declaration.declaration] = {&declaration};
  const Type& type = declaration.type();
  if (is_unchecked(type)) return variable;
  variable.starts_undefined = starts_undefined;
  variable.id = add_object(declaration, type, declaration.declared.space);
  if (frame_ == nullptr || declaration.declared.space != clp_private || type.is_aggregate() ||
      frame_->addressed_variables.contains(declaration.declaration)) {
    place_in_memory(variable);
    return variable;
  }
  variable.storage = Variable::Storage::in_register;
  if ((kernel_.reports || starts_undefined) && !declaration.is_constant)
    variable.taint =
        new_local("uint", "t", std::to_string(starts_undefined ? taint_of_undefined(type) : 0));
  if (type.is(Type::Kind::pointer)) {
    variable.object = new_local("clp_object", "o", "clp_no_object(clp_null_id)");
    variable.aliases = facts_.new_aliases();
  }
  return variable;
}

std::string Rewriter::fill_shadow(const Variable& variable, Text state) {
  if (variable.shadow.empty()) return "";
  return fmt::format("clp_fill({0}, sizeof({0}) / sizeof(ushort), {1});", variable.shadow, state);
}

std::string Rewriter::initialise_shadow(const Variable& variable, Text taint) {
  if (variable.shadow.empty() || taint == "0") return "";
  return fmt::format(
      "if (clp_lanes({1})) clp_initialise({0}, sizeof({0}) / sizeof(ushort), {2}, {3}, {1});",
      variable.shadow, taint, ProgramFacts::grain_of(variable.aliases),
      Shape::of(variable.declaration->type()).lane_bytes);
}

std::string Rewriter::bind_parameter(const Node& parameter, const Value& argument) {
  const Variable& variable = add_variable(parameter, false);
  std::string text = initialise_shadow(variable, argument.taint);
  if (!variable.taint.empty()) text += fmt::format("{} = {};", variable.taint, argument.taint);
  if (argument.object.empty()) return text;
  if (variable.storage == Variable::Storage::in_memory)
    return text + remember({parameter.name, argument.object, argument.aliases}, parameter.type());
  facts_.aliases.join(variable.aliases, argument.aliases);
  return text + fmt::format("{} = {};", variable.object, argument.object);
}

// Gives what follows the declarator. The statements `before` and `after` go around the whole
// declaration.
std::string Rewriter::initialiser(const Node& declaration, std::string& before,
                                  std::string& after) {
  const Type& type = declaration.type();
  const bool is_private = declaration.declared.space == clp_private;
  const bool is_unset = is_private && declaration.children.empty();
  const bool may_read_itself =
      is_private && mentions_variable_from(declaration, declaration.declaration);
  const Variable& variable = add_variable(
      declaration, is_unset || may_read_itself ||
                       (is_private && !declaration.is_constant && may_skip_declarations()));
  const bool is_in_memory = variable.storage == Variable::Storage::in_memory;
  std::string text;
  if (is_in_memory) {
    text = fmt::format(" __attribute__((aligned({})))", ProgramFacts::alignment_of(variable.id));
    before += fill_shadow(variable, is_unset ? "CLP_UNWRITTEN" : "0");
  }
  if (is_in_memory && !is_private)
    after += fmt::format("if ({}) clp_know(clp, {});", ProgramFacts::may_be_lost(variable.aliases),
                         variable.object);
  if (!variable.taint.empty())
    before += fmt::format("{} = {};", variable.taint, is_unset ? taint_of_undefined(type) : 0);
  // A compiler may assume anything of an undefined value, such as that it passes a check.
  if (is_unset && variable.starts_undefined) return text + " = " + zero_of(type);
  if (declaration.children.empty()) return text;
  const Node& initial = declaration[0];
  if (!is_private) return text + " = " + text_of(initial);

  std::string taint = variable.taint;
  if (!variable.shadow.empty() && !initial.is_constant) {
    taint = new_local("uint", "t", "0");
    before += taint + " = 0;";
    after += initialise_shadow(variable, taint);
  }
  if (may_read_itself && !variable.taint.empty() && !type.is(Type::Kind::pointer)) {
    std::string setup =
        fmt::format("*({} private*)&{} = {}; {} = {};", type.spelling, declaration.name,
                    zero_of(type), taint, taint_of_undefined(type));
    const Value held = hold(initial, setup);
    return text + " = " +
           sanitizer::after(fmt::format("{}{} = {};", setup, taint, held.taint), held.text);
  }
  if (!type.is(Type::Kind::pointer) || is_unchecked(type))
    return text + " = " + value(initial, taint).text;
  std::string setup;
  const Value pointer = hold(initial, setup);
  if (is_in_memory) {
    setup += remember(pointer, type);
  } else {
    facts_.aliases.join(variable.aliases, pointer.aliases);
    setup += fmt::format("{} = {};", variable.object, pointer.object);
  }
  return text + " = " + sanitizer::after(setup + pass_on(pointer.taint, taint), pointer.text);
}

std::string Rewriter::declarations(const Node& node) {
  const std::string_view source = source_.text();
  std::string before;
  std::string text;
  std::string after;
  std::size_t at = node.begin;
  for (const Node& declaration : node.children) {
    // The call would be made before the variable was declared.
    if (synchronises(declaration) && mentions_variable_from(declaration, node.begin))
      refuse(declaration, "a barrier that depends on another variable of the same declaration");
    const std::size_t declarator_end = find_outside_brackets(source, at, "=,;");
    const std::size_t end = find_outside_brackets(source, declarator_end, ",;");
    text += source.substr(at, declarator_end - at);
    text += initialiser(declaration, before, after) + source[end];
    at = end + 1;
  }
  return node.children.empty() ? text_of(node) : before + text + after;
}

}  // namespace clproof::kernels::sanitizer

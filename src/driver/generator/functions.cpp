#include "driver/generator/writer.hpp"

#include <algorithm>
#include <utility>

namespace clproof::driver::generator {
namespace {

Node call_of(const Node& function, Nodes arguments) {
  return {Kind::call, function.type, function.name, 0, std::move(arguments)};
}

}  // namespace

Writer::Writer(Draft& draft, Type result, bool is_pure)
    : draft_(draft),
      values_(draft, [this](const Type& type) { return call(type, true, flow_); }),
      result_(std::move(result)),
      is_pure_(is_pure) {
  for (const Node& node : draft.tree.root.children) {
    variables().push_back({.node = variable(node.name, node.type),
                           .space = Space::in_constant,
                           .is_uniform = true,
                           .is_addressable = true});
  }
}

// It stands alone, or gives its result to a whole variable. So no operand is evaluated beside it.
Node Writer::procedure_call(const Flow& flow) {
  const Place target = draft_.pick(variables());
  const Type& type = target.node.type;
  const bool has_result = target.is_writable && !target.is_uniform &&
                          target.node.kind == Kind::variable && !type.is_indexed();
  const std::optional<Node> made = call(has_result ? type : Type(), false, flow);
  if (!made) return assignment(flow);
  return has_result ? assign({target.node, *made}) : *made;
}

// A function is written to suit its first call, so it cannot recur.
std::optional<Node> Writer::call(const Type& result, bool is_pure, const Flow& flow,
                                 const std::optional<Node>& state) {
  Nodes arguments;
  if (result.is_record()) arguments.push_back(state ? *state : values_.value(result, 0));
  for (std::size_t at = 0; at < draft_.functions.size(); ++at) {
    const Draft::Function function = draft_.functions[at];
    if (function.node.type != result || (is_pure && !function.is_pure) ||
        function.loops < flow.loops || draft_.chance(50))
      continue;
    if (std::optional<Node> again = call_again(function.node, arguments)) return again;
  }
  if (draft_.functions_left == 0) return std::nullopt;
  --draft_.functions_left;
  for (int count = draft_.random.between(arguments.empty() ? 1 : 0, 2); count > 0; --count) {
    const std::optional<Node> pointer = draft_.chance(is_pure ? 5 * draft_.mix.pointers : 50)
                                            ? values_.places.pointer()
                                            : std::nullopt;
    arguments.push_back(pointer ? *pointer : values_.value(draft_.value_type(), 0));
  }
  Writer callee(draft_, result, is_pure);
  const bool cooperates = !is_pure && flow.is_uniform && !boards_.empty();
  if (cooperates) {
    const Board& board = draft_.pick(boards_);
    const Type pointer = Type::pointer(board.array.type.parts[0], board.space, group_size());
    arguments.push_back(board.array.type == pointer
                            ? board.array
                            : Node{Kind::address, pointer, "", 0, {board.array}});
    callee.boards_.push_back({variable("board", pointer), board.space});
  }
  const Node function = callee.write_function(
      arguments, {.is_uniform = cooperates, .may_return = true, .loops = flow.loops});
  // One with barriers is safe only where it was written for.
  draft_.functions.push_back({function, is_pure, cooperates ? -1 : flow.loops});
  return call_of(function, arguments);
}

std::optional<Node> Writer::call_again(const Node& function, Nodes arguments) {
  while (arguments.size() + 1 < function.children.size()) {
    const Node& parameter = function[arguments.size()];
    const std::optional<Node> argument = parameter.type.kind == Type::Kind::pointer
                                             ? values_.places.pointer(parameter.type)
                                             : values_.value(parameter.type, 0);
    if (!argument) return std::nullopt;
    arguments.push_back(*argument);
  }
  return call_of(function, arguments);
}

Node Writer::write_function(const Nodes& arguments, Flow flow) {
  Node function{Kind::function, result_, draft_.name("f")};
  Nodes body = flow.is_uniform ? identifiers() : Nodes();
  for (const Node& argument : arguments) {
    if (flow.is_uniform && &argument == &arguments.back()) {
      function.children.push_back(declare(boards_[0].array.name, argument.type));
      continue;
    }
    const Node& parameter =
        function.children.emplace_back(declare(draft_.name("a"), argument.type));
    Place place{variable(parameter.name, parameter.type), Space::in_private, true, false, true};
    if (parameter.type.kind == Type::Kind::pointer) {
      place = place_behind(parameter);
      // A pointer made from it would have the wrong type, or could be written through.
      if (is_pure_) place.is_writable = place.is_addressable = false;
    }
    variables().push_back(place);
  }
  flow_ = flow;
  const bool is_short = is_pure_ && draft_.chance(40);
  if (result_.is_record() && is_short) {
    own_result_ = values_.successor(variable(function[0].name, result_));
    function.children.push_back(block({{Kind::jump, {}, "return", 0, {own_result_}}}));
    return function;
  }
  body.push_back(declaration(result_.kind == Type::Kind::none ? uint_type() : result_));
  own_result_ = variables().back().node;
  // It has a budget of its own, or it would leave its caller with nothing to do.
  const int callers = std::exchange(draft_.budget, is_short ? 1 : draft_.random.between(2, 7));
  append(body, statements(draft_.budget, flow));
  draft_.budget = callers;
  if (result_.kind != Type::Kind::none) append(body, leaving());
  function.children.push_back(block(body));
  return function;
}

Nodes Writer::leaving() {
  Nodes made;
  if (is_kernel_) made.push_back(output(0, checksum_of(integer_target().node)));
  made.push_back({Kind::jump, {}, "return"});
  if (result_.kind != Type::Kind::none)
    made.back().children.push_back(draft_.chance(70) ? own_result_ : values_.value(result_, 1));
  return made;
}

}  // namespace clproof::driver::generator

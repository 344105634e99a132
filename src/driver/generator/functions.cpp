#include "driver/generator/writer.hpp"

namespace clproof::driver::generator {
namespace {

Node call_of(const Node& function, Nodes arguments) {
  return {Kind::call, function.type, function.name, 0, std::move(arguments)};
}

}  // namespace

Writer::Writer(Draft& draft, Type result, bool is_pure)
    : draft_(draft),
      expressions_(draft, [this](const Type& type) { return call(type, true, flow_); }),
      result_(std::move(result)),
      is_pure_(is_pure) {
  for (const Node& node : draft.tree.root.children) {
    variables().push_back({.node = variable(node.name, node.type),
                           .space = Space::in_constant,
                           .is_uniform = true,
                           .is_addressable = true});
  }
}

// The call is a statement, or is assigned to a whole variable. So no operand is evaluated beside
// it.
Node Writer::procedure_call(const Flow& flow) {
  const Place target = draft_.random.pick(variables());
  const Type& type = target.node.type;
  const bool has_result = target.is_writable && !target.is_uniform &&
                          target.node.kind == Kind::variable && !type.is_indexed();
  const std::optional<Node> called = call(has_result ? type : Type(), false, flow);
  if (!called) return assignment(flow);
  return has_result ? assign({target.node, *called}) : *called;
}

// A function is written to suit its first call, so it cannot recur.
std::optional<Node> Writer::call(const Type& result, bool is_pure, const Flow& flow,
                                 const std::optional<Node>& state) {
  Nodes arguments;
  if (result.is_record()) arguments.push_back(state ? *state : expressions_.value(result, 0));
  for (std::size_t at = 0; at < draft_.functions.size(); ++at) {
    const Draft::Function function = draft_.functions[at];
    if (function.node.type != result || (is_pure && !function.is_pure) ||
        function.loops < flow.loops || draft_.chance(policy::skip_existing_function))
      continue;
    if (std::optional<Node> again = call_again(function.node, arguments)) return again;
  }
  if (draft_.functions_left == 0) return std::nullopt;
  --draft_.functions_left;
  for (int count = draft_.random.between(arguments.empty() ? 1 : 0, 2); count > 0; --count) {
    const std::optional<Node> pointer =
        draft_.chance(is_pure ? policy::pure_pointer_argument_factor * draft_.mix.pointers
                              : policy::pointer_argument)
            ? expressions_.pointer()
            : std::nullopt;
    arguments.push_back(pointer ? *pointer : expressions_.value(draft_.value_type(), 0));
  }
  Writer callee(draft_, result, is_pure);
  const bool cooperates = !is_pure && flow.is_uniform && !shared_arrays_.empty();
  if (cooperates) {
    const SharedArray& shared = draft_.random.pick(shared_arrays_);
    const Type pointer = Type::pointer(shared.array.type.parts[0], shared.space, group_size());
    arguments.push_back(shared.array.type == pointer ? shared.array
                                                     : address_of(shared.array, pointer));
    callee.shared_arrays_.push_back({variable("board", pointer), shared.space});
  }
  const Node function = callee.write_function(
      arguments, {.is_uniform = cooperates, .may_return = true, .loops = flow.loops});
  // A function with barriers is safe only at the call that it was written for.
  draft_.functions.push_back({function, is_pure, cooperates ? -1 : flow.loops});
  return call_of(function, arguments);
}

std::optional<Node> Writer::call_again(const Node& function, Nodes arguments) {
  while (arguments.size() + 1 < function.children.size()) {
    const Node& parameter = function[arguments.size()];
    const std::optional<Node> argument = parameter.type.kind == Type::Kind::pointer
                                             ? expressions_.pointer(parameter.type)
                                             : expressions_.value(parameter.type, 0);
    if (!argument) return std::nullopt;
    arguments.push_back(*argument);
  }
  return call_of(function, arguments);
}

Node Writer::write_function(const Nodes& arguments, Flow flow) {
  Node function{Kind::function, result_, draft_.name("f")};
  function.is_noinline = draft_.chance_if_any(draft_.mix.noinline);
  // A vectoriser must give such a function each work-item's own ids.
  const bool reads_ids =
      flow.is_uniform || (function.is_noinline && draft_.chance(policy::function_reads_ids));
  Nodes body = reads_ids ? id_declarations() : Nodes();
  for (const Node& argument : arguments) {
    if (flow.is_uniform && &argument == &arguments.back()) {
      function.children.push_back(declare(shared_arrays_[0].array.name, argument.type));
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
  const bool is_short = is_pure_ && draft_.chance(policy::short_pure_function);
  if (result_.is_record() && is_short) {
    own_result_ = expressions_.successor(variable(function[0].name, result_));
    body.push_back({Kind::jump, {}, "return", 0, {own_result_}});
    function.children.push_back(block(body));
    return function;
  }
  body.push_back(declaration(result_.kind == Type::Kind::none ? uint_type() : result_));
  own_result_ = variables().back().node;
  // The function has a budget of its own, so that it does not use up its caller's.
  const int callers = std::exchange(draft_.budget, is_short ? 1 : draft_.random.between(2, 7));
  append(body, statements(draft_.budget, flow));
  draft_.budget = callers;
  if (result_.kind != Type::Kind::none) append(body, return_statements());
  function.children.push_back(block(body));
  return function;
}

Nodes Writer::return_statements() {
  Nodes nodes;
  if (is_kernel_) nodes.push_back(output(0, checksum_of(number_target().node)));
  nodes.push_back({Kind::jump, {}, "return"});
  if (result_.kind != Type::Kind::none)
    nodes.back().children.push_back(
        draft_.chance(policy::return_own_variable) ? own_result_ : expressions_.value(result_, 1));
  return nodes;
}

}  // namespace clproof::driver::generator

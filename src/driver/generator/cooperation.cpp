#include "driver/generator/operations.hpp"
#include "driver/generator/writer.hpp"

// What a group's work-items do together. Barriers divide a shared array's life into phases, in each
// of which an element has one writer, or only readers, or only atomic functions that commute.

namespace clproof::driver::generator {
namespace {

Node plus_modulo(const Node& value, const Node& offset, std::size_t count) {
  return modulo(operation("+", {value, offset}), count);
}

}  // namespace

Node Writer::barrier_for(const SharedArray& shared) {
  const std::uint64_t both = fence_for(Space::in_local) | fence_for(Space::in_global);
  return {.kind = Kind::barrier,
          .number = draft_.chance(policy::fence_both_spaces) ? both : fence_for(shared.space)};
}

Nodes Writer::exchange(const Flow& flow) {
  const std::size_t which = draft_.random.below(shared_arrays_.size());
  const SharedArray shared = shared_arrays_[which];
  if (draft_.chance(policy::lone_barrier)) return {barrier_for(shared)};
  shared_arrays_.erase(shared_arrays_.begin() + static_cast<std::ptrdiff_t>(which));
  // A jump would pass over the last barrier.
  const Flow inner{.is_uniform = true, .loops = flow.loops, .depth = flow.depth};
  const Type type = shared.array.type.parts[0];
  const std::size_t size = group_size();

  const Node slot = draft_.chance(policy::write_own_element)
                        ? local_index()
                        : plus_modulo(local_index(), expressions_.below(size, true), size);
  Nodes nodes{assign({element({shared.array, slot}), distinct_value(type)}), barrier_for(shared)};
  if (type.is_number() && size > 1 && draft_.chance(policy::tree_reduction))
    nodes.push_back(tree_reduction(shared));
  if (type.is_integer() && type.size() == 4 && !type.is_vector() && draft_.mix.atomics > 0)
    append(nodes, atomic_phase(shared, inner));

  const Node source = draft_.chance(policy::read_relative_element)
                          ? plus_modulo(local_index(), expressions_.below(size, false), size)
                          : expressions_.below(size, false);
  nodes.push_back(accumulation(checksum_of(element({shared.array, source}))));
  if (draft_.chance(policy::read_only_phase)) {
    variables().push_back({.node = shared.array, .space = shared.space, .is_uniform = true});
    append(nodes, nested(inner));
    variables().pop_back();
  }
  nodes.push_back(barrier_for(shared));
  shared_arrays_.push_back(shared);
  return nodes;
}

// Equal values would hide an exchange that went wrong.
Node Writer::distinct_value(const Type& type) {
  Node value = expressions_.value(type);
  if (type.is_float()) return operation("+", {value, converted(local_index(), type)});

  return type.is_number()
             ? converted(operation("+", {converted(value, uint_type()), local_index()}), type)
             : value;
}

// A CPU driver runs the code between barriers for each work-item in turn. So it must keep a copy of
// each value that is used after a barrier, or else compute it again.
Nodes Writer::carry(const Flow& flow) {
  const Type type = draft_.number_type();

  Nodes nodes{declaration(type)};
  const std::size_t first = variables().size() - 1;
  // Values that share their operands give a compiler the most to combine.
  const auto from_those_alone = [&](const auto& write) {
    if (!draft_.chance(policy::carried_from_one_value)) return write();
    const std::vector<Place> all = variables();
    variables().erase(variables().begin(),
                      variables().begin() + static_cast<std::ptrdiff_t>(first));
    const Nodes inputs = std::exchange(expressions_.float_inputs, {});
    Node node = write();
    variables().insert(variables().begin(), all.begin(),
                       all.begin() + static_cast<std::ptrdiff_t>(first));
    expressions_.float_inputs = inputs;
    return node;
  };
  for (int count = draft_.random.between(1, 4); count > 0; --count)
    nodes.push_back(from_those_alone([&] { return declaration(type); }));
  if (!shared_arrays_.empty() && draft_.chance(policy::carried_through_exchange)) {
    append(nodes, exchange(flow));
  } else {
    nodes.push_back(barrier_for({}));
  }
  nodes.push_back(from_those_alone([&] { return declaration(type); }));
  return nodes;
}

// A bounds check that always holds. The compiler cannot know that, so to it a barrier that follows
// is one that some work-items may skip.
Nodes Writer::untaken_exit(const Flow& flow) {
  const bool is_local = draft_.chance(policy::exit_by_local_id);
  const Node id = is_local ? local_index() : variable("gid", uint_type());
  const Node size = launch_size(is_local);
  Nodes leaving;
  if (draft_.chance(policy::exit_sets_flag)) leaving.push_back(output(0, uint_constant(1)));
  const bool leaves_loop = flow.may_break && draft_.chance(policy::exit_leaves_loop);
  leaving.push_back({Kind::jump, {}, leaves_loop ? "break" : "return"});
  Nodes nodes{branch(operation(">=", {id, size}), leaving)};
  if (!flow.is_uniform) return nodes;
  if (draft_.chance(policy::exit_in_divergent_branch)) {
    const Node takes_part = operation("<", {local_index(), small_input()});
    append(nodes, nested(flow.diverging()));
    nodes = {branch(takes_part, nodes)};
  }
  if (draft_.chance(policy::barrier_after_exit)) nodes.push_back(barrier_for({}));
  return nodes;
}

Nodes Writer::sub_group_statement() {
  const SubGroupIdiom& idiom = draft_.random.pick(sub_group_idioms);
  const auto counters = std::ranges::find_if(counters_, [&](const Counters& each) {
    return !idiom.atomic_function.empty() && each.array.type.parts[0] == uint_type() &&
           each.commutes_with == item_named(atomic_functions, idiom.atomic_function).commutes_with;
  });
  const bool is_atomic = counters != counters_.end();
  const Type type = !is_atomic && draft_.chance(draft_.mix.other_integers)
                        ? Type::number(ScalarType::uint64)
                        : uint_type();
  Nodes nodes{declaration(type)};
  const Node value = variables().back().node;
  if (is_atomic) {
    const Node cell =
        element({counters->array, expressions_.below(counters->array.type.count, true)});
    const Node pointer = address_of(cell, Type::pointer(cell.type, counters->space, 1));
    nodes.push_back({Kind::atomic, {}, std::string(idiom.atomic_function), 0, {pointer, value}});
  } else {
    nodes.push_back(assign({value, value}));
  }
  if (is_atomic || idiom.atomic_function.empty()) nodes.back().idiom = &idiom;
  return nodes;
}

Node Writer::tree_reduction(const SharedArray& shared) {
  const Node stride = variable(draft_.name("i"), uint_type());
  const Node partner = operation("+", {local_index(), stride});
  const Node takes_part = operation("&&", {operation("<", {local_index(), stride}),
                                           operation("<", {partner, uint_constant(group_size())})});
  const Node sum =
      assign({element({shared.array, local_index()}), element({shared.array, partner})},
             is_signed_integer(shared.array.type.parts[0].scalar) ? "^" : "+");
  const Nodes parts{
      declare(stride.name, stride.type, {uint_constant(std::bit_ceil(group_size()) / 2)}),
      operation(">", {stride, uint_constant(0)}), assign({stride, uint_constant(1)}, ">>"),
      block({branch(takes_part, {sum}), barrier_for(shared)})};
  return {Kind::loop, {}, "for", 0, parts};
}

Nodes Writer::atomic_phase(const SharedArray& shared, const Flow& flow) {
  counters_.push_back(
      {shared.array, shared.space, draft_.random.pick(atomic_functions).commutes_with});
  Nodes nodes{atomic(counters_.back())};
  append(nodes, nested(flow));
  counters_.pop_back();
  nodes.push_back(barrier_for(shared));
  return nodes;
}

Node Writer::atomic(const Counters& counters) {
  const AtomicFunction* function = nullptr;
  do {
    function = &draft_.random.pick(atomic_functions);
  } while (function->commutes_with != counters.commutes_with);
  const Node cell = element({counters.array, expressions_.below(counters.array.type.count, false)});
  Node pointer = address_of(cell, Type::pointer(cell.type, counters.space, 1));
  // A signed sum could overflow.
  if (function->commutes_with == "+" && cell.type != uint_type())
    pointer = cast(pointer, Type::pointer(uint_type(), counters.space, 1));
  Node node{Kind::atomic, {}, std::string(function->name), 0, {pointer}};
  if (function->has_operand) node.children.push_back(expressions_.value(pointer.type.parts[0]));
  return node;
}

}  // namespace clproof::driver::generator

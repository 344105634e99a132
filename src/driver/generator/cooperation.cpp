#include "driver/generator/operations.hpp"
#include "driver/generator/writer.hpp"

#include <algorithm>
#include <bit>

// What a group's work-items do together. Barriers divide a board's life into phases, in each of
// which an element has one writer, or only readers, or only atomic functions that commute.

namespace clproof::driver::generator {
namespace {

Node plus_modulo(const Node& value, const Node& offset, std::size_t count) {
  return operation("%", {operation("+", {value, offset}), uint_constant(count)});
}

}  // namespace

Node Writer::barrier_for(const Board& board) {
  const std::uint64_t both = fence_for(Space::in_local) | fence_for(Space::in_global);
  return {.kind = Kind::barrier, .number = draft_.chance(15) ? both : fence_for(board.space)};
}

Nodes Writer::exchange(const Flow& flow) {
  const std::size_t which = draft_.random.below(boards_.size());
  const Board board = boards_[which];
  if (draft_.chance(10)) return {barrier_for(board)};
  boards_.erase(boards_.begin() + static_cast<std::ptrdiff_t>(which));
  // A jump would pass over the last barrier.
  const Flow inner{.is_uniform = true, .loops = flow.loops, .depth = flow.depth};
  const Type type = board.array.type.parts[0];
  const std::size_t size = group_size();

  const Node slot = draft_.chance(75) ? local_index()
                                      : plus_modulo(local_index(), values_.below(size, true), size);
  Nodes made{assign({element({board.array, slot}), own_value(type)}), barrier_for(board)};
  if (type.is_integer() && size > 1 && draft_.chance(15)) made.push_back(tree_reduction(board));
  if (type.is_integer() && type.size() == 4 && !type.is_vector() && draft_.mix.atomics > 0)
    append(made, atomic_phase(board, inner));

  const Node source = draft_.chance(75)
                          ? plus_modulo(local_index(), values_.below(size, false), size)
                          : values_.below(size, false);
  made.push_back(accumulation(checksum_of(element({board.array, source}))));
  if (draft_.chance(25)) {
    variables().push_back({.node = board.array, .space = board.space, .is_uniform = true});
    append(made, nested(inner));
    variables().pop_back();
  }
  made.push_back(barrier_for(board));
  boards_.push_back(board);
  return made;
}

// Equal values would hide an exchange that went wrong.
Node Writer::own_value(const Type& type) {
  Node value = values_.value(type);
  return type.is_integer()
             ? converted(operation("+", {converted(value, uint_type()), local_index()}), type)
             : value;
}

Node Writer::tree_reduction(const Board& board) {
  const Node stride = variable(draft_.name("i"), uint_type());
  const Node partner = operation("+", {local_index(), stride});
  const Node takes_part = operation("&&", {operation("<", {local_index(), stride}),
                                           operation("<", {partner, uint_constant(group_size())})});
  const Node sum = assign({element({board.array, local_index()}), element({board.array, partner})},
                          is_signed_integer(board.array.type.parts[0].scalar) ? "^" : "+");
  return {Kind::loop,
          {},
          "for",
          0,
          {declare(stride.name, stride.type, {uint_constant(std::bit_ceil(group_size()) / 2)}),
           operation(">", {stride, uint_constant(0)}), assign({stride, uint_constant(1)}, ">>"),
           block({branch(takes_part, {sum}), barrier_for(board)})}};
}

Nodes Writer::atomic_phase(const Board& board, const Flow& flow) {
  counters_.push_back({board.array, board.space, draft_.pick(atomic_functions()).commutes_with});
  Nodes made{atomic(counters_.back())};
  append(made, nested(flow));
  counters_.pop_back();
  made.push_back(barrier_for(board));
  return made;
}

Node Writer::atomic(const Counters& counters) {
  const AtomicFunction* function = nullptr;
  do {
    function = &draft_.pick(atomic_functions());
  } while (function->commutes_with != counters.commutes_with);
  const Node cell = element({counters.array, values_.below(counters.array.type.count, false)});
  Node pointer{Kind::address, Type::pointer(cell.type, counters.space, 1), "", 0, {cell}};
  // A signed sum could overflow.
  if (function->commutes_with == "+" && cell.type != uint_type())
    pointer = {Kind::convert, Type::pointer(uint_type(), counters.space, 1), "", 0, {pointer}};
  Node node{Kind::atomic, {}, std::string(function->name), 0, {pointer}};
  if (function->has_operand) node.children.push_back(values_.value(pointer.type.parts[0]));
  return node;
}

}  // namespace clproof::driver::generator

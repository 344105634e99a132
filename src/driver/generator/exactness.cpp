#include "driver/generator/passes.hpp"

// Bounding every operand in advance would leave no plain floating-point code for a compiler to get
// wrong. So kernels are written freely, and mended only where the interpreter finds a need.

namespace clproof::driver::generator {
namespace {

// A half holds any sum of a product of two such numbers and a third.
Node small_whole_number(const Node& value, const Type& type) {
  constexpr std::uint64_t bound = 13;
  const Type ints = Type::number(ScalarType::int32, type.count);
  return converted(operation("%", {converted(value, ints), constant(ints, bound)}), type);
}

Node with_small_operands(Node node) {
  if (node.kind == Kind::convert) return small_whole_number(node[0], node.type);
  if (node.kind == Kind::assign)
    return assign({node[0], with_small_operands(operation(node.name, node.children))});
  for (Node& operand : node.children) operand = small_whole_number(operand, operand.type);
  return node;
}

// Children come first, because mending a node moves them.
void mend(Node& node, const std::set<const Node*>& inexact) {
  for (Node& child : node.children) mend(child, inexact);
  if (inexact.contains(&node)) node = with_small_operands(node);
}

}  // namespace

void make_exact(KernelTree& tree) {
  for (std::set<const Node*> inexact; !(inexact = inexact_nodes(tree)).empty();)
    mend(tree.root, inexact);
}

}  // namespace clproof::driver::generator

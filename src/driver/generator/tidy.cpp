#include "driver/generator/passes.hpp"

namespace clproof::driver::generator {
namespace {

bool is_unused(const Node& node, const Node& scope) {
  if (node.kind == Kind::function) return count_named(scope, Kind::call, node.name) == 0;
  return node.kind == Kind::declare && count_named(scope, Kind::variable, node.name) == 0;
}

// It starts at the last, because that may have been the only use of an earlier one.
void drop_unused(Node& scope, std::size_t kept_at_end) {
  for (std::size_t at = scope.children.size() - kept_at_end; at-- > 0;) {
    if (is_unused(scope[at], scope))
      scope.children.erase(scope.children.begin() + static_cast<std::ptrdiff_t>(at));
  }
}

void tidy_statements(Node& node) {
  for (Node& child : node.children) {
    if (!child.is_expression()) tidy_statements(child);
  }
  if (node.kind != Kind::block && node.kind != Kind::label) return;
  for (const Node& child : std::exchange(node.children, {}))
    append(node.children, child.kind == Kind::block ? child.children : Nodes{child});
  drop_unused(node, 0);
}

struct Surroundings {
  std::vector<std::string_view> names;
  bool in_loop = false;
  bool in_switch = false;
};

bool is_valid(const Node& node, const Surroundings& around) {
  switch (node.kind) {
    case Kind::variable:
      return std::find(around.names.begin(), around.names.end(), node.name) != around.names.end();
      // Inlining may bring two declarations of a name together, or one into its own value.
    case Kind::declare:
      return std::find(around.names.begin(), around.names.end(), node.name) == around.names.end();
    case Kind::assign:
      return (node[0].kind == Kind::swizzle ? node[0][0] : node[0]).is_place();
    case Kind::index:
      return node[0].is_place() || node[0].type.kind == Type::Kind::pointer;
    case Kind::member:
    case Kind::address:
      return node[0].is_place();
    case Kind::jump:
      return node.name == "return" || around.in_loop || (node.name == "break" && around.in_switch);
    case Kind::function: {
      const Nodes& body = node.children.back().children;
      return node.type.kind == Type::Kind::none || (!body.empty() && body.back().name == "return");
    }
    default:
      return true;
  }
}

bool is_valid_throughout(const Node& node, Surroundings around) {
  if (!is_valid(node, around)) return false;
  around.in_loop |= node.kind == Kind::loop;
  around.in_switch |= node.kind == Kind::switch_on;
  for (const Node& child : node.children) {
    if (!is_valid_throughout(child, around)) return false;
    if (child.kind == Kind::declare) around.names.emplace_back(child.name);
  }
  return true;
}

}  // namespace

void tidy(KernelTree& tree) {
  for (Node& node : tree.root.children) tidy_statements(node);
  drop_unused(tree.root.children.back(), 1);
  drop_unused(tree.root, 1);
}

bool is_well_formed(const KernelTree& tree) {
  const Nodes& parameters = tree.kernel().children;
  const bool has_output = std::any_of(parameters.begin(), parameters.end() - 1,
                                      [](const Node& each) { return !each.type.read_only; });
  return has_output && is_valid_throughout(tree.root, {});
}

}  // namespace clproof::driver::generator

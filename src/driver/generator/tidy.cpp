#include "driver/generator/passes.hpp"

#include <algorithm>
#include <utility>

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

class Validator {
 public:
  bool check(const Node& node) {
    const std::size_t outer = names_.size();
    loops_ += node.kind == Kind::loop ? 1 : 0;
    switches_ += node.kind == Kind::switch_on ? 1 : 0;
    const bool valid =
        is_valid(node) && std::all_of(node.children.begin(), node.children.end(),
                                      [&](const Node& child) { return check(child); });
    loops_ -= node.kind == Kind::loop ? 1 : 0;
    switches_ -= node.kind == Kind::switch_on ? 1 : 0;
    names_.resize(outer);
    if (node.kind == Kind::declare) names_.emplace_back(node.name);
    return valid;
  }

 private:
  bool is_valid(const Node& node) const {
    switch (node.kind) {
      case Kind::variable:
        return std::find(names_.begin(), names_.end(), node.name) != names_.end();
      case Kind::assign:
        return (node[0].kind == Kind::swizzle ? node[0][0] : node[0]).is_place();
      case Kind::index:
        return node[0].is_place() || node[0].type.kind == Type::Kind::pointer;
      case Kind::member:
      case Kind::address:
        return node[0].is_place();
      case Kind::jump:
        return node.name == "return" || loops_ > 0 || (node.name == "break" && switches_ > 0);
      case Kind::function: {
        const Nodes& body = node.children.back().children;
        return node.type.kind == Type::Kind::none ||
               (!body.empty() && body.back().name == "return");
      }
      default:
        return true;
    }
  }

  std::vector<std::string_view> names_;
  int loops_ = 0;
  int switches_ = 0;
};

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
  return has_output && Validator().check(tree.root);
}

}  // namespace clproof::driver::generator

#include "driver/generator/passes.hpp"

#include "core/base/patterns.hpp"

#include <map>
#include <optional>

namespace clproof::driver::generator {
namespace {

/// What to put in a node's place, if anything.
using Rewrite = std::function<std::optional<Node>(const Node& node, const Node& parent)>;

// It starts at the last child, so that a result is removed before the code that feeds it.
void rewrite_below(Node& parent, const Rewrite& rewrite, Sites& sites) {
  for (std::size_t at = parent.children.size(); at-- > 0;) {
    std::optional<Node> simpler = rewrite(parent[at], parent);
    if (simpler && sites.take()) {
      parent[at] = *std::move(simpler);
    } else {
      rewrite_below(parent[at], rewrite, sites);
    }
  }
}

Edit everywhere(const Rewrite& rewrite) {
  return [rewrite](KernelTree& tree, Sites& sites) { rewrite_below(tree.root, rewrite, sites); };
}

// Statements.

std::optional<Node> removed(const Node& node, const Node& parent) {
  const bool is_statement = parent.kind == Kind::block || parent.kind == Kind::label;
  // `tidy` drops those two once nothing names them.
  if (!is_statement || node.kind == Kind::declare || node.kind == Kind::function)
    return std::nullopt;
  return block({});
}

Nodes without_breaks(const Node& label) {
  Nodes body = label.children;
  std::erase_if(body, [](const Node& each) { return each.name == "break"; });
  return body;
}

Rewrite unwrapped(std::size_t which) {
  return [which](const Node& node, const Node& /*parent*/) -> std::optional<Node> {
    if (node.kind == Kind::branch && which < 2 && !node[which + 1].is_empty())
      return node[which + 1];
    if (node.kind == Kind::loop && which == 0) return block({node[0], node[3]});
    if (node.kind != Kind::switch_on || which + 1 >= node.children.size()) return std::nullopt;
    return block(without_breaks(node[which + 1]));
  };
}

void drop_labels(KernelTree& tree, Sites& sites) {
  for_each_node(tree.root, [&](Node& node) {
    std::erase_if(node.children,
                  [&](const Node& child) { return child.kind == Kind::label && sites.take(); });
  });
}

// A switch or a loop often does what a plain `if` would.
std::optional<Node> as_branch(const Node& node, const Node& /*parent*/) {
  if (node.kind == Kind::loop) return block({node[0], branch(node[1], node[3].children)});
  if (node.kind != Kind::switch_on || node.children.size() != 2) return std::nullopt;
  return branch(operation("==", {node[0], uint_constant(node[1].number)}), without_breaks(node[1]));
}

void shrink_launch(KernelTree& tree, Sites& sites) {
  if (!tree.options.empty() && sites.take()) tree.options.clear();
  if (tree.requires_size && sites.take()) tree.requires_size = false;
  Range& range = tree.range;
  for (std::size_t axis = range.local.size(); axis-- > 0;) {
    if (range.global[axis] > range.local[axis] && sites.take())
      range.global[axis] = range.local[axis];
    for (const std::size_t size : {1, 2, 4, 8}) {
      if (range.local[axis] <= size || !sites.take()) continue;
      range.global[axis] = range.global[axis] / range.local[axis] * size;
      range.local[axis] = size;
    }
  }
  if (range.global.size() > 1 && range.global.back() == 1 && sites.take()) {
    range.global.pop_back();
    range.local.pop_back();
  }
}

// Expressions.

// Whether it is read as a whole, and not assigned, addressed, looked into or called as a statement.
bool is_operand(const Node& node, const Node& parent) {
  if (!node.is_expression() || node.type.kind == Type::Kind::none) return false;
  const bool needs_place = parent.kind == Kind::assign || parent.kind == Kind::member ||
                           parent.kind == Kind::address || parent.kind == Kind::index;
  return !(needs_place && &node == parent.children.data()) && parent.kind != Kind::block &&
         parent.kind != Kind::label;
}

std::optional<Node> as_type(const Node& value, const Type& type) {
  if (value.type == type) return value;
  if (value.type.is_number() && type.is_number()) return converted(value, type);
  return std::nullopt;
}

Rewrite to_constant(std::uint64_t bits) {
  return [bits](const Node& node, const Node& parent) -> std::optional<Node> {
    if (!is_operand(node, parent) || node.type.holds_pointer()) return std::nullopt;
    if (!node.type.is_number())
      return bits == 0 && !(node.kind == Kind::compose && node.children.empty())
                 ? std::optional(Node{Kind::compose, node.type})
                 : std::nullopt;
    constexpr std::uint64_t small = 100;
    const Node& scalar = node.kind == Kind::compose && node.children.size() == 1 ? node[0] : node;
    if (scalar.kind == Kind::constant && scalar.number < small) return std::nullopt;
    return constant(node.type, bits);
  };
}

Rewrite to_operand(std::size_t which) {
  return [which](const Node& node, const Node& parent) -> std::optional<Node> {
    if (!is_operand(node, parent) || which >= node.children.size() || node.is_place())
      return std::nullopt;
    // It skips an inner conversion, which `as_type` would only put back.
    const Node& part = node[which];
    const bool through = (node.kind == Kind::convert && part.kind == Kind::convert) ||
                         (node.kind == Kind::swizzle && part.kind == Kind::compose);
    return as_type(through ? part[0] : part, node.type);
  };
}

// Replaces an expression with its first or last variable, which drops a deep one in one step.
Rewrite to_place(bool first) {
  return [first](const Node& node, const Node& parent) -> std::optional<Node> {
    if (!is_operand(node, parent) || node.is_place() || !node.type.is_number()) return std::nullopt;
    const Node* found = nullptr;
    const std::function<void(const Node&)> search = [&](const Node& each) {
      if (each.is_place() || each.kind == Kind::work_item) {
        if (each.type.is_number() && (found == nullptr || !first)) found = &each;
      } else {
        std::for_each(each.children.begin(), each.children.end(), search);
      }
    };
    search(node);
    return found == nullptr ? std::nullopt : as_type(*found, node.type);
  };
}

// Simplifies `*&x`, which inlining a pointer leaves.
std::optional<Node> without_address(const Node& node, const Node& /*parent*/) {
  if (node.kind != Kind::index || node[0].kind != Kind::address) return std::nullopt;
  const Node& target = node[0][0];
  if (target.type.kind == Type::Kind::array) return element({target, node[1]});
  return node[0].type.count == 1 ? target : element({target[0], node[1]});
}

std::optional<Node> plain_assignment(const Node& node, const Node& /*parent*/) {
  if (node.kind != Kind::assign || node.name.empty()) return std::nullopt;
  return assign(node.children);
}

void drop_attributes_and_idioms(KernelTree& tree, Sites& sites) {
  for_each_node(tree.root, [&](Node& node) {
    if (node.is_noinline && sites.take()) node.is_noinline = false;
    if (node.idiom != nullptr && sites.take()) node.idiom = nullptr;
  });
  if (!sites.take()) return;
  const std::function<void(Type&)> unpack = [&](Type& type) {
    type.is_packed = false;
    std::ranges::for_each(type.parts, unpack);
  };
  for_each_node(tree.root, [&](Node& node) { unpack(node.type); });
}

// Declarations.

void substitute(Node& node, const std::string& name, const Node& value) {
  if (node.kind == Kind::variable && node.name == name) {
    node = value;
  } else {
    for (Node& child : node.children) substitute(child, name, value);
  }
}

// Whether a variable, or a part of it, is assigned or has its address taken.
bool is_used_as_place(const Node& scope, const std::string& name) {
  bool found = false;
  for_each_node(scope, [&](const Node& node) {
    if (node.kind != Kind::assign && node.kind != Kind::address) return;
    const Node* root = node.children.data();
    while (root->kind == Kind::swizzle || root->kind == Kind::member ||
           (root->kind == Kind::index && (*root)[0].type.kind == Type::Kind::array))
      root = root->children.data();
    found |= root->kind == Kind::variable && root->name == name;
  });
  return found;
}

// A value goes where its variable is named, in place of a declaration or of an assignment.
std::optional<Node> inlined(const Node& scope, std::size_t at) {
  const Node& statement = scope[at];
  const bool declares = statement.kind == Kind::declare && !statement.children.empty();
  const bool assigns = statement.kind == Kind::assign && statement[0].kind == Kind::variable;
  if (!declares && !assigns) return std::nullopt;
  const std::string& name = declares ? statement.name : statement[0].name;
  Node simpler = scope;
  std::size_t uses = 0;
  for (Node& later : std::span(simpler.children).subspan(at + 1)) {
    // The value might be read-only, in another address space, or in a union.
    if (is_used_as_place(later, name)) return std::nullopt;
    uses += count_named(later, Kind::variable, name);
    substitute(later, name, statement.children.back());
  }
  simpler[at] = block({});
  const bool is_short = statement.children.back().children.empty();
  return uses == 1 || (uses > 1 && is_short) ? std::optional(simpler) : std::nullopt;
}

void inline_variables(KernelTree& tree, Sites& sites) {
  for (Node& function : tree.root.children) {
    for_each_node(function, [&](Node& scope) {
      for (std::size_t at = scope.children.size(); scope.kind == Kind::block && at-- > 0;) {
        const std::optional<Node> simpler = inlined(scope, at);
        if (simpler && sites.take()) scope = *simpler;
      }
    });
  }
}

void erase_at(auto& list, std::size_t at) {
  if (at < list.size()) list.erase(list.begin() + static_cast<std::ptrdiff_t>(at));
}

void drop_parameters(KernelTree& tree, Sites& sites) {
  for (Node& function : std::span(tree.root.children).first(tree.root.children.size() - 1)) {
    for (std::size_t at = function.children.size() - 1; at-- > 0;) {
      if (count_named(function, Kind::variable, function[at].name) > 0 || !sites.take()) continue;
      erase_at(function.children, at);
      for_each_node(tree.root, [&](Node& node) {
        if (node.kind == Kind::call && node.name == function.name) erase_at(node.children, at);
      });
    }
  }
}

// A function's body, in place of a statement that calls it.
std::optional<Node> inlined_call(const Node& statement, const Nodes& functions) {
  const bool is_assigned = statement.kind == Kind::assign && statement.name.empty();
  const Node& call = is_assigned ? statement[1] : statement;
  if (call.kind != Kind::call) return std::nullopt;
  const Node& function = item_named(functions, call.name);
  Nodes nodes;
  for (std::size_t at = 0; at < call.children.size(); ++at)
    nodes.push_back(declare(function[at].name, function[at].type, {call[at]}));
  append(nodes, function.children.back().children);
  if (call.type.kind != Type::Kind::none)
    nodes.back() = is_assigned ? assign({statement[0], nodes.back()[0]}) : block({});
  const Node body = block(nodes);
  return count_named(body, Kind::jump, "return") == 0 ? std::optional(body) : std::nullopt;
}

void inline_calls(KernelTree& tree, Sites& sites) {
  const Nodes functions = tree.root.children;
  rewrite_below(
      tree.root,
      [&](const Node& node, const Node& parent) {
        return parent.kind == Kind::block || parent.kind == Kind::label
                   ? inlined_call(node, functions)
                   : std::nullopt;
      },
      sites);
}

// An unused result would keep the code that computes it.
std::optional<Node> only_the_call(const Node& node, const Node& parent) {
  if (node.kind != Kind::assign || parent.kind == Kind::loop || node[1].kind != Kind::call)
    return std::nullopt;
  return node[1];
}

void drop_member(Type& type, const std::string& record, std::size_t at) {
  if (type.name == record) erase_at(type.parts, at);
  for (Type& part : type.parts) drop_member(part, record, at);
}

void drop_member(KernelTree& tree, const std::string& record, std::size_t at) {
  for_each_node(tree.root, [&](Node& node) {
    if (node.kind == Kind::member && node[0].type.name == record && node.number > at) --node.number;
    if (node.kind == Kind::compose && node.type.name == record) erase_at(node.children, at);
    drop_member(node.type, record, at);
  });
}

void drop_members(KernelTree& tree, Sites& sites) {
  std::map<std::string, std::vector<bool>> used;
  const std::function<void(const Type&)> note = [&](const Type& type) {
    if (type.is_record()) used[type.name].resize(type.parts.size());
    std::for_each(type.parts.begin(), type.parts.end(), note);
  };
  for_each_node(tree.root, [&](const Node& node) { note(node.type); });
  for_each_node(tree.root, [&](const Node& node) {
    if (node.kind == Kind::member) used[node[0].type.name][node.number] = true;
  });
  for (auto& [record, members] : used) {
    for (std::size_t at = members.size(); at-- > 0 && members.size() > 1;) {
      if (members[at] || !sites.take()) continue;
      drop_member(tree, record, at);
      erase_at(members, at);
    }
  }
}

}  // namespace

std::vector<Edit> coarse_edits() {
  return {everywhere(removed),        drop_labels,
          everywhere(unwrapped(0)),   everywhere(unwrapped(1)),
          everywhere(unwrapped(2)),   everywhere(as_branch),
          drop_attributes_and_idioms, inline_calls};
}

std::vector<Edit> fine_edits() {
  return {shrink_launch,
          everywhere(to_place(true)),
          everywhere(to_constant(1)),
          everywhere(to_constant(0)),
          everywhere(to_place(false)),
          everywhere(to_operand(0)),
          everywhere(to_operand(1)),
          everywhere(to_operand(2)),
          inline_variables,
          drop_parameters,
          drop_members,
          everywhere(without_address),
          everywhere(plain_assignment),
          everywhere(only_the_call)};
}

}  // namespace clproof::driver::generator

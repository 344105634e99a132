#include "driver/generator/passes.hpp"

#include <utility>

namespace clproof::driver::generator {
namespace {

struct Enclosure {
  bool in_loop = false;
  bool in_branch = false;
};

std::string major_construct(const Node& node, Enclosure around) {
  if (node.kind == Kind::barrier && around.in_loop) return "a barrier in a loop";
  if (node.kind == Kind::barrier) return around.in_branch ? "a barrier in a branch" : "a barrier";
  if (node.kind == Kind::loop) return "a loop";
  if (node.kind == Kind::atomic) return "an atomic function";
  if (node.kind == Kind::address && node.type.space == Space::in_private)
    return "a private pointer";
  return node.type.is_record() ? "a struct or union" : "";
}

std::string minor_construct(const Node& node, Enclosure around) {
  if (node.kind == Kind::loop && around.in_loop) return "nested loops";
  if (node.kind == Kind::switch_on) return "a switch";
  if (node.kind == Kind::jump && node.children.empty()) return "a jump";
  if (node.kind == Kind::call) return "a call";
  return node.type.is_vector() ? "a vector" : "";
}

void collect(const Node& node, Enclosure around, Constructs& found) {
  found.major.insert(major_construct(node, around));
  found.minor.insert(minor_construct(node, around));
  around.in_loop |= node.kind == Kind::loop;
  around.in_branch |= node.kind == Kind::branch || node.kind == Kind::switch_on;
  for (const Node& child : node.children) collect(child, around, found);
}

}  // namespace

Constructs constructs_of(const KernelTree& tree) {
  Constructs found;
  collect(tree.root, {}, found);
  found.major.erase("");
  found.minor.erase("");
  // The most specific construct stands for the others.
  if (found.major.contains("a barrier in a loop")) found.major.erase("a barrier in a branch");
  if (found.major.contains("a barrier in a loop") || found.major.contains("a barrier in a branch"))
    found.major.erase("a barrier");
  if (found.major.contains("a barrier in a loop")) found.major.erase("a loop");
  // With nothing around them, the operations are the likely cause.
  if (found.major.empty()) {
    found.major = std::exchange(found.minor, {});
    for_each_node(tree.root, [&](const Node& node) {
      if (node.kind == Kind::operation) found.major.insert(node.name);
      if (node.kind == Kind::convert && node.name == "sat") found.major.insert("convert_sat");
    });
  }
  if (!tree.options.empty()) found.minor.insert(tree.options);
  return found;
}

}  // namespace clproof::driver::generator

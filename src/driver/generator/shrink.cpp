#include "driver/generator/passes.hpp"

#include <fmt/format.h>

#include <numeric>
#include <set>
#include <tuple>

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
  if (node.is_noinline) return "a function that is not inlined";
  if (node.idiom != nullptr) return "sub-group functions";
  if (node.kind == Kind::operation && node[0].type.is_float()) return "floating-point operations";
  if (node.kind == Kind::variable && node.name == "sizes") return "a bounds check";
  if (node.type.kind == Type::Kind::array && node.type.holds_pointer())
    return "a table of pointers";
  if (node.kind == Kind::atomic) return "an atomic function";
  if (node.kind == Kind::address && node.type.space == Space::in_private)
    return "a private pointer";
  if (node.type.is_packed) return "a packed struct";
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

// Each step must lower this, so that shrinking ends.
auto complexity_of(const KernelTree& tree) {
  std::size_t statements = 0;
  for_each_node(tree.root, [&](const Node& node) {
    const bool is_heavy =
        node.kind == Kind::loop || node.kind == Kind::switch_on || node.kind == Kind::function;
    statements += node.is_expression() || node.kind == Kind::block ? 0 : is_heavy ? 2 : 1;
  });
  const Extent& global = tree.range.global;
  return std::tuple(statements, source_of(tree).size() + tree.options.size(),
                    std::accumulate(global.begin(), global.end(), std::size_t{0}));
}

class Shrinker {
 public:
  Shrinker(KernelTree tree, const ShrinkRequest& request)
      : tree_(std::move(tree)), request_(request) {}

  ShrunkCase run() {
    // Each round tries again all that failed in the last. For a short kernel, that is worth its
    // builds only after a round that has freed a line.
    constexpr std::size_t short_enough = 15;
    for (bool goes_on = true; goes_on;) {
      while (apply(coarse_edits())) {
      }
      const std::size_t before = lines();
      goes_on =
          !is_duplicate() && apply(fine_edits()) && (lines() < before || lines() > short_enough);
    }
    return {plan_of(tree_), constructs_of(tree_)};
  }

 private:
  std::size_t lines() const { return std::ranges::count(source_of(tree_), '\n'); }
  bool is_duplicate() const { return request_.is_duplicate(constructs_of(tree_)); }

  bool apply(const std::vector<Edit>& edits) {
    bool changed = false;
    for (const Edit& edit : edits) {
      changed |= search_.apply([&](Sites& sites) {
        KernelTree candidate = tree_;
        edit(candidate, sites);
        return attempt(candidate);
      });
    }
    return changed;
  }

  bool attempt(KernelTree& candidate) {
    tidy(candidate);
    if (!is_well_formed(candidate) || complexity_of(candidate) >= complexity_of(tree_))
      return false;
    const Range& range = candidate.range;
    const std::string identity =
        fmt::format("{} {} {} {}", source_of(candidate), candidate.options,
                    fmt::join(range.global, ","), fmt::join(range.local, ","));
    try {
      if (!search_.is_new(identity) || !request_.still_fails(plan_of(candidate))) return false;
    } catch (const Undefined&) {
      return false;
    }
    tree_ = std::move(candidate);
    return true;
  }

  KernelTree tree_;
  const ShrinkRequest& request_;
  EditSearch search_{request_.has_time};
};

}  // namespace

ShrunkCase shrink(KernelTree tree, const ShrinkRequest& request) {
  return Shrinker(std::move(tree), request).run();
}

}  // namespace clproof::driver::generator

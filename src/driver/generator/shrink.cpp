
#include "driver/generator/passes.hpp"
#include "driver/generator/type.hpp"

#include <fmt/format.h>

#include <numeric>
#include <set>
#include <tuple>

namespace clproof::driver::generator {
namespace {

// Each step must lower this, so that shrinking ends.
auto complexity_of(const KernelTree& tree) {
  std::size_t statements = 0;
  for_each_node(tree.root, [&](const Node& node) {
    const bool is_heavy = node.kind == Kind::loop || node.kind == Kind::switch_on;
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
    do {
      while (apply(coarse_edits())) {
      }
    } while (!is_duplicate() && apply(fine_edits()));
    return {plan_of(tree_), constructs_of(tree_)};
  }

 private:
  bool is_duplicate() const { return request_.is_duplicate(constructs_of(tree_)); }

  bool apply(const std::vector<Edit>& edits) {
    bool changed = false;
    for (const Edit& edit : edits) changed |= apply(edit);
    return changed;
  }

  // A step costs a build. So it takes twice as many sites after each success, and one after a miss.
  bool apply(const Edit& edit) {
    bool changed = false;
    for (std::size_t first = 0, count = 1; request_.has_time();) {
      KernelTree candidate = tree_;
      if (!edit(candidate, first, count)) break;
      if (attempt(candidate)) {
        changed = true;
        count *= 2;
      } else if (std::exchange(count, 1) == 1) {
        ++first;
      }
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
      if (!tried_.insert(identity).second || !request_.still_fails(plan_of(candidate)))
        return false;
    } catch (const Undefined&) {
      return false;
    }
    tree_ = std::move(candidate);
    return true;
  }

  KernelTree tree_;
  const ShrinkRequest& request_;
  std::set<std::string> tried_;
};

}  // namespace

ShrunkCase shrink(KernelTree tree, const ShrinkRequest& request) {
  return Shrinker(std::move(tree), request).run();
}

}  // namespace clproof::driver::generator

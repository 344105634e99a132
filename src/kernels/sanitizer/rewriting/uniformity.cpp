#include "kernels/sanitizer/rewriting/uniformity.hpp"

#include "core/base/patterns.hpp"

#include <algorithm>
#include <utility>

namespace clproof::kernels::sanitizer {
namespace {

// A value varies if it may differ between the work-items of a work-group. All that is in memory is
// taken to. The sets only grow, so the program is gone through until they stop.
class Uniformity {
 public:
  explicit Uniformity(const Syntax& syntax) : syntax_(syntax) {}

  std::set<const Node*> run(const Function& kernel) {
    reached_.insert(&kernel);
    for (std::size_t before = 0; std::exchange(before, facts()) != facts();) {
      for (const Function* function : std::set(reached_)) {
        function_ = function;
        has_left_ = false;
        visit(function->body, uneven_.contains(&function->body),
              divergent_.contains(&function->body));
      }
    }
    return std::move(divergent_);
  }

 private:
  std::size_t facts() const {
    return reached_.size() + varying_.size() + varying_results_.size() + uneven_.size() +
           divergent_.size();
  }

  void mark_target(const Node& node) {
    if (node.is(Node::Kind::reference)) varying_.insert(node.declaration);
    if (!node.children.empty()) mark_target(node[0]);
  }

  // Gives whether the node's value varies. It `is_split` if only some of the work-items that
  // entered the function get here, and `is_partial` if only some of the work-group may have
  // entered.
  bool visit(const Node& node, bool is_split, bool is_partial) {
    using Kind = Node::Kind;
    if (node.is_constant) return false;
    is_split |= has_left_;
    if (node.is(Kind::loop) || node.is(Kind::do_loop) || node.is(Kind::selection))
      return visit_loop(node, is_split, is_partial);
    const bool chooses = node.is(Kind::if_else) || node.is(Kind::conditional) ||
                         node.name == "&&" || node.name == "||";
    std::vector<bool> vary;
    vary.reserve(node.children.size());
    for (const Node& child : node.children)
      vary.push_back(visit(child, is_split || (chooses && !vary.empty() && vary[0]), is_partial));
    const bool varies = std::ranges::find(vary, true) != vary.end();
    if (node.is(Kind::call)) return visit_call(node, vary, is_split || is_partial) || varies;
    if (is_split) note_jump(node);
    if (node.is(Kind::leave) && (varies || is_split)) varying_results_.insert(function_);
    note_writes(node, varies || is_split);
    if (node.is(Kind::reference))
      return node.declared.space != clp_private || varying_.contains(node.declaration);
    const bool is_arrow = node.is(Kind::swizzle) && node[0].type().is(Type::Kind::pointer);
    return varies || is_arrow || node.is(Kind::member) || node.is(Kind::subscript) ||
           node.is(Kind::statement_expression) || (node.is(Kind::prefix) && node.name == "*");
  }

  void note_writes(const Node& node, bool varies) {
    using Kind = Node::Kind;
    const bool writes = node.is(Kind::assignment) || node.name == "++" || node.name == "--";
    if (node.is(Kind::variable) && (varies || node.type().is_aggregate()))
      varying_.insert(node.declaration);
    const bool takes_address = node.is(Kind::prefix) && node.name == "&";
    if ((writes && varies) || takes_address) mark_target(node[0]);
    if (!node.is(Kind::assembly)) return;
    for (const Node& operand : node.children) mark_target(operand);
  }

  void note_jump(const Node& node) {
    const bool leaves = node.is(Node::Kind::leave) || node.is(Node::Kind::jump);
    if (!leaves && !node.is(Node::Kind::break_out) && !node.is(Node::Kind::go_on)) return;
    has_left_ |= leaves;
    for (std::size_t depth = enclosures_.size(); depth-- > 0;) {
      const Node* enclosure = enclosures_[depth];
      uneven_.insert(enclosure);
      if (!leaves && (node.is(Node::Kind::break_out) || !enclosure->is(Node::Kind::selection)))
        return;
    }
    // A jump may go back, so what came before it may be repeated unevenly too.
    if (node.is(Node::Kind::jump)) uneven_.insert(&function_->body);
  }

  bool visit_loop(const Node& node, bool is_split, bool is_partial) {
    const bool is_switch = node.is(Node::Kind::selection);
    if (!is_switch) visit(node[0], is_split, is_partial);
    is_split |= uneven_.contains(&node);
    enclosures_.push_back(&node);
    if (visit(node[is_switch ? 0 : 1], is_split, is_partial)) uneven_.insert(&node);
    for (std::size_t index = is_switch ? 1 : 2; index < node.children.size(); ++index)
      visit(node[index], is_split, is_partial);
    enclosures_.pop_back();
    if (is_split || is_partial) divergent_.insert(&node);
    return false;
  }

  bool visit_call(const Node& call, const std::vector<bool>& vary, bool is_divergent) {
    if (is_divergent) divergent_.insert(&call);
    const auto found = syntax_.functions.find(call.declaration);
    if (found == syntax_.functions.end()) {
      const auto is = [&](const char* pattern) { return matches(pattern, call.name); };
      const auto is_pointer = [](const Node& each) { return each.type().is(Type::Kind::pointer); };
      return (is("*_id") && !is("get_group_id")) || is("*sub_group*") || is("*_scan_*") ||
             is("__*") || is("read_image*") || std::ranges::any_of(call.children, is_pointer);
    }
    const Function& callee = found->second;
    reached_.insert(&callee);
    if (is_divergent) divergent_.insert(&callee.body);
    for (std::size_t index = 0; index < std::min(vary.size(), callee.parameters.size()); ++index) {
      if (vary[index]) varying_.insert(callee.parameters[index].declaration);
    }
    return varying_results_.contains(&callee);
  }

  const Syntax& syntax_;
  std::set<const Function*> reached_;
  /// Variables, by the position of their declarations.
  std::set<std::size_t> varying_;
  std::set<const Function*> varying_results_;
  /// The loops, switches and bodies that work-items may go through differently.
  std::set<const Node*> uneven_;
  std::set<const Node*> divergent_;
  const Function* function_ = nullptr;
  std::vector<const Node*> enclosures_;
  /// Whether some work-items may have returned by now.
  bool has_left_ = false;
};

}  // namespace

std::set<const Node*> find_divergent(const Syntax& syntax, const Function& kernel) {
  return Uniformity(syntax).run(kernel);
}

}  // namespace clproof::kernels::sanitizer

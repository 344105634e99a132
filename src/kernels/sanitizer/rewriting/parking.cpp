#include "kernels/sanitizer/rewriting/rewriter.hpp"

#include <fmt/core.h>

// Control flow around barriers. All of a work-group goes through it together, so a barrier that
// only some of it would reach is reported, and does not hang. A work-item that would take another
// way is parked until the point where that way joins again, and skips all else until then.

namespace clproof::kernels::sanitizer {
namespace {

bool is_label(const Node& node) {
  return node.is(Node::Kind::label) || node.is(Node::Kind::case_label);
}

std::string wake_at(std::size_t point) {
  return fmt::format("if (clp->parked == {}) clp->parked = 0;\n", point);
}

// The labels of a switch, without those of the switches inside it.
void find_cases(const Node& node, std::vector<const Node*>& cases) {
  if (node.is(Node::Kind::case_label)) cases.push_back(&node);
  if (node.is(Node::Kind::selection)) return;
  for (const Node& child : node.children) find_cases(child, cases);
}

}  // namespace

// A label whose statement has a barrier ends the stretch before that statement.
std::string Rewriter::stretch(const std::vector<const Node*>& statements) {
  if (statements.empty()) return "";
  const Node& last = *statements.back();
  const auto is_bare_label = [&](const Node& node) { return is_label(node) && synchronises(node); };
  Stretch& own = frame_->stretch = {new_name("skip"), statements[0]->begin,
                                    is_bare_label(last) ? last.children.back().begin : last.end};
  std::string text;
  for (const Node* node : statements)
    text += is_bare_label(*node) ? label(*node) : statement(*node);
  return fmt::format("{0}{1}if (clp->parked) goto {2};\n{3}{2}:;\n",
                     std::exchange(frame_->hoisted, ""), own.entries, own.end_label, text);
}

std::string Rewriter::parked_block(const std::vector<const Node*>& statements) {
  std::string text;
  std::vector<const Node*> plain;
  for (const Node* node : statements) {
    for (; is_label(*node) && synchronises(*node); node = &node->children.back())
      plain.push_back(node);
    if (!synchronises(*node)) {
      plain.push_back(node);
      continue;
    }
    text += stretch(std::exchange(plain, {}));
    text += parked_statement(*node);
  }
  return text + stretch(plain);
}

std::string Rewriter::parked_statement(const Node& node) {
  switch (node.kind) {
    case Node::Kind::block:
      return "{\n" + parked_block(statements_of(node)) + "}\n";
    case Node::Kind::if_else:
      return parked_if(node);
    case Node::Kind::loop:
    case Node::Kind::do_loop:
      return parked_loop(node);
    case Node::Kind::selection:
      return parked_switch(node);
    default:
      return stretch({&node});
  }
}

std::string Rewriter::park_unless(const Node& condition, std::size_t until) {
  if (condition.is(Node::Kind::empty)) return "";
  const std::string test = used_value(condition, "branch");
  return fmt::format("{}if (!clp->parked && !({})) clp->parked = {};\n",
                     std::exchange(frame_->hoisted, ""), test, until);
}

Rewriter::Value Rewriter::parked_operator(const Node& node, Text taint) {
  const std::size_t start = interval_;
  std::string first;
  std::string taints;
  const std::string text = splice(node, [&](const Node& operand) -> std::string {
    const Type& type = operand.type();
    if (type.is(Type::Kind::pointer) || (first.empty() && type.is(Type::Kind::vector)))
      refuse(node, "a barrier in this expression");
    if (!first.empty() && node.name != ",") {
      const bool needs_truth = node.name != "||" && &operand == &node[1];
      frame_->hoisted += fmt::format("if (!clp->parked && {}{}) clp->parked = {};",
                                     needs_truth ? "!" : "", first, middle_of(operand));
    }
    std::string setup;
    Value held{"((void)0)"};
    if (type.spelling == "void") {
      setup = fmt::format("if (!clp->parked) {};", value(operand, "").text);
    } else {
      held = hold(operand, setup, true);
    }
    // The first operand starts where the whole does, so that may be parked under its number.
    frame_->hoisted += setup + (first.empty() ? "" : wake_at(middle_of(operand)));
    facts_.intervals.join(start, interval_);
    taints += pass_on(held.taint, taint);
    if (first.empty()) first = held.text;
    return held.text;
  });
  return {after(taints, text)};
}

// Both arms are gone through. A barrier that no work-item would reach then changes nothing.
std::string Rewriter::parked_if(const Node& node) {
  std::string text = '{' + park_unless(node[0], middle_of(node));
  const std::size_t start = interval_;
  text += '{' + parked_block({&node[1]}) + '}';
  const std::size_t first_end = std::exchange(interval_, start);
  if (node.children.size() == 3) {
    text +=
        fmt::format("if (!clp->parked) clp->parked = {};", end_of(node)) + wake_at(middle_of(node));
    text += '{' + parked_block({&node[2]}) + '}';
  }
  facts_.intervals.join(first_end, interval_);
  return text + wake_at(node.children.size() == 3 ? end_of(node) : middle_of(node)) + "}\n";
}

std::string Rewriter::parked_loop(const Node& node) {
  const auto part = [&](std::size_t index) {
    return node[index].is(Node::Kind::empty) ? "" : parked_block({&node[index]});
  };
  std::string text = '{' + part(0) + "for (;;) {\n";
  const std::size_t start = interval_;
  const std::size_t accesses_before = facts_.accesses.size();
  frame_->enclosures.push_back({&node, true, start});
  const auto test = [&] {
    text += park_unless(node[1], end_of(node));
    text +=
        divergent_.contains(&node) ? "if (!clp_anyone(clp)) break;\n" : "if (clp->parked) break;\n";
    facts_.intervals.join(interval_, start);
  };
  if (node.is(Node::Kind::loop)) test();
  text += '{' + part(3) + '}' + wake_at(middle_of(node));
  facts_.intervals.join(interval_, start);
  text += part(2);
  if (node.is(Node::Kind::do_loop)) test();
  facts_.intervals.join(interval_, start);
  facts_.repeat_from(accesses_before);
  frame_->enclosures.pop_back();
  return text + "}\n" + wake_at(end_of(node)) + "}\n";
}

// Each work-item is parked until its own case.
std::string Rewriter::parked_switch(const Node& node) {
  facts_.has_tangled_flow = true;
  const std::string chosen = used_value(node[0], "branch");
  std::string text = fmt::format("{{{}if (!clp->parked) {{ clp->parked = {}; switch ({}) {{",
                                 std::exchange(frame_->hoisted, ""), end_of(node), chosen);
  std::vector<const Node*> cases;
  find_cases(node[1], cases);
  for (const Node* each : cases) {
    text +=
        fmt::format("{} clp->parked = {}; break;",
                    source_.text().substr(each->begin, each->children.back().begin - each->begin),
                    start_of(*each));
  }
  frame_->enclosures.push_back({&node, true, interval_});
  text += "}}\n" + parked_block({&node[1]});
  frame_->enclosures.pop_back();
  return text + wake_at(end_of(node)) + "}\n";
}

}  // namespace clproof::kernels::sanitizer

#include "core/base/patterns.hpp"
#include "kernels/sanitizer/rewriting/rewriter.hpp"

#include <fmt/core.h>

#include <algorithm>

// Statements with no barrier in them. They keep their control flow, except for jumps past a
// barrier.

namespace clproof::kernels::sanitizer {
namespace {

// Whether its test is such as `i < 16`. A compiler unrolls such a loop, unless it has another exit.
bool has_fixed_bound(const Node& loop) {
  const Node& test = unwrapped(loop[1]);
  return test.is(Node::Kind::binary) && test.name == "<" && test[1].is_constant &&
         !loop[2].is(Node::Kind::empty) &&
         unwrapped(test[0].is(Node::Kind::conversion) ? test[0][0] : test[0])
             .is(Node::Kind::reference);
}

}  // namespace

std::string Rewriter::statement(const Node& node) {
  using Kind = Node::Kind;
  switch (node.kind) {
    case Kind::empty:
      return ";";
    case Kind::declarations:
      return declarations(node) + '\n';
    case Kind::block: {
      std::string text = "{\n";
      for (const Node& child : node.children) text += statement(child);
      return text + "}\n";
    }
    case Kind::if_else: {
      std::string text = fmt::format("if ({}) {{", used_value(node[0], "branch"));
      text += statement(node[1]);
      return text + (node.children.size() == 3 ? "} else {" + statement(node[2]) : "") + "}\n";
    }
    case Kind::loop:
    case Kind::do_loop:
    case Kind::selection:
      return loop(node);
    case Kind::label:
    case Kind::case_label: {
      const std::string text = label(node);
      return text + statement(node.children.back());
    }
    case Kind::jump:
    case Kind::break_out:
    case Kind::go_on:
      return jump(node);
    case Kind::leave:
      return leave(node);
    case Kind::assembly:
      return assembly(node);
    case Kind::unsupported:
      refuse(node, "this statement");
    default:
      discarded_ = &unwrapped(node);
      return value(node, "").text + ";\n";
  }
}

std::string Rewriter::loop(const Node& node) {
  frame_->enclosures.push_back({&node, false, interval_});
  std::string text;
  if (node.is(Node::Kind::selection)) {
    text = fmt::format("switch ({}) {{", used_value(node[0], "branch"));
    text += statement(node[1]) + "}\n";
  } else {
    const std::string start = statement(node[0]);
    const std::size_t accesses_before = facts_.accesses.size();
    std::string test = node[1].is(Node::Kind::empty) ? "1" : used_value(node[1], "branch");
    const std::string step = node[2].is(Node::Kind::empty) ? "" : value(node[2], "").text;
    const std::string body = statement(node[3]);
    if (!has_fixed_bound(node)) test = "clp_may_loop(clp) && (" + test + ')';
    facts_.repeat_from(accesses_before);
    text = node.is(Node::Kind::do_loop)
               ? fmt::format("do {{{}}} while ({});\n", body, test)
               : fmt::format("{{{} for (; {}; {}) {{{}}}}}\n", start, test, step, body);
  }
  frame_->enclosures.pop_back();
  return text;
}

// Only the label, and not the statement that it is on.
std::string Rewriter::label(const Node& node) {
  std::string name = node.name;
  if (node.is(Node::Kind::case_label)) {
    const auto is_switch = [](const Enclosure& each) {
      return each.node->is(Node::Kind::selection);
    };
    if (!std::find_if(frame_->enclosures.rbegin(), frame_->enclosures.rend(), is_switch)
             ->synchronises)
      return source_.text().substr(node.begin, node.children.back().begin - node.begin) + ';';
    name = new_name("case");
  }
  frame_->stretch.entries +=
      fmt::format("if (clp->parked == {}) {{ clp->parked = 0; goto {}; }}", start_of(node), name);
  return name + ":;";
}

std::string Rewriter::park(std::size_t until) const {
  return fmt::format("{{ clp->parked = {}; goto {}; }}\n", until, frame_->stretch.end_label);
}

std::string Rewriter::jump(const Node& node) {
  if (node.is(Node::Kind::jump)) {
    facts_.repeat_from(0);
    const Stretch& own = frame_->stretch;
    if (node.declaration >= own.begin && node.declaration < own.end)
      return fmt::format("if ({}) goto {};\n",
                         node.declaration < node.begin ? "clp_may_loop(clp)" : "1", node.name);
    if (node.declaration < own.begin) refuse(node, "a goto back over a barrier");
    facts_.has_tangled_flow = true;
    return park(start_of({.begin = node.declaration}));
  }
  const bool breaks = node.is(Node::Kind::break_out);
  const Enclosure& target = *std::find_if(
      frame_->enclosures.rbegin(), frame_->enclosures.rend(),
      [&](const Enclosure& each) { return breaks || !each.node->is(Node::Kind::selection); });
  if (!target.synchronises) return breaks ? "break;\n" : "continue;\n";
  facts_.intervals.join(interval_, target.interval);
  return park(breaks ? end_of(*target.node) : middle_of(*target.node));
}

std::string Rewriter::leave(const Node& node) {
  std::string text;
  if (!node.children.empty() && node[0].type().spelling == "void") {
    text = value(node[0], "").text + ';';
  } else if (!node.children.empty()) {
    const Value result = hold(node[0], text);
    text += fmt::format("clp_result = {}; clp->result_taint = {};", result.text, result.taint);
    if (node[0].type().is(Type::Kind::pointer)) {
      facts_.aliases.join(result.aliases, frame_->result_aliases);
      text += fmt::format("clp->result_object = {};", result.object);
      for (const std::size_t id : frame_->own_objects)
        text += fmt::format("if (clp->result_object.id == {}) clp->result_object.bytes = 0;", id);
    }
  }
  facts_.intervals.join(interval_, frame_->last_interval);
  return '{' + text + park(end_of(frame_->function->body)) + '}';
}

// Assembly that only works on registers, such as a shuffle, has nothing to check.
std::string Rewriter::assembly(const Node& node) {
  for (const char* pattern : {"*memory*", "*bar.*", "*barrier*", "*[[]%*"}) {
    if (matches(pattern, text_of(node))) refuse(node, "assembly that uses memory or a barrier");
  }
  std::string defined;
  const std::string text = splice(node, [&](const Node& operand) {
    if (operand.type().is(Type::Kind::pointer) || is_place(operand))
      refuse(node, "assembly that uses memory or a barrier");
    std::string unused;
    const std::optional<Target> output =
        operand.is_constant ? std::nullopt : target_of(operand, unused);
    if (!output || output->variable == nullptr) return value(operand, "").text;
    defined += set_taint(*output, "0");
    return text_of(operand);
  });
  return text + ';' + defined;
}

}  // namespace clproof::kernels::sanitizer

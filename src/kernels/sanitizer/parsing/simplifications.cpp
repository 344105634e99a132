#include "kernels/sanitizer/parsing/simplifications.hpp"

#include "core/base/text.hpp"

#include <algorithm>

namespace clproof::kernels::sanitizer {
namespace {

class EditLister {
 public:
  using Edit = Simplifications::Edit;
  using Kind = Node::Kind;

  explicit EditLister(const std::string& text) : text_(text) {}

  std::vector<Edit> list(const Syntax& syntax) {
    std::size_t at = 0;
    for (const auto& [position, function] : syntax.functions) {
      add_declarations(at, function.begin);
      remove(function.begin, at = function.body.end);
      visit(function.body);
    }
    add_declarations(at, text_.size());
    for (std::size_t line = 0; (line = text_.find("#pragma", line)) != std::string::npos; ++line)
      remove(line, text_.find('\n', line));
    std::ranges::stable_sort(edits_, {},
                             [](const Edit& each) { return std::pair(each.begin, ~each.end); });
    return std::move(edits_);
  }

 private:
  void remove(std::size_t begin, std::size_t end) {
    edits_.push_back({Edit::Kind::removal, begin, end});
  }

  void add_declarations(std::size_t begin, std::size_t end) {
    for (std::size_t last = 0; (last = find_outside_brackets(text_, begin, ";")) < end;
         begin = last + 1)
      remove(begin, last + 1);
  }

  // Clang leaves out a statement's last semicolon.
  std::size_t end_of_statement(const Node& node) const {
    const std::size_t next = text_.find_first_not_of(" \t\n", node.end);
    return next != std::string::npos && text_[next] == ';' ? next + 1 : node.end;
  }

  std::string contents_of(const Node& statement) const {
    if (statement.is(Kind::block))
      return text_.substr(statement.begin + 1, statement.end - statement.begin - 2);
    return text_.substr(statement.begin, end_of_statement(statement) - statement.begin);
  }

  void add_statement(const Node& node) {
    const std::size_t end = end_of_statement(node);
    const auto unwrap = [&](const std::string& rest) {
      edits_.push_back({Edit::Kind::unwrapping, node.begin, end, rest});
    };
    remove(node.begin, end);
    if (node.is(Kind::block)) unwrap(contents_of(node));
    if (node.is(Kind::loop) || node.is(Kind::do_loop))
      unwrap((node[0].is(Kind::empty) ? "" : contents_of(node[0])) + contents_of(node[3]));
    if (!node.is(Kind::if_else)) return;
    for (std::size_t branch = 1; branch < node.children.size(); ++branch)
      unwrap(contents_of(node[branch]));
    if (node.children.size() == 3) remove(end_of_statement(node[1]), end);
  }

  void add_expression(const Node& node) {
    if (node.is(Kind::assignment) || (node.is(Kind::variable) && !node.children.empty())) {
      const Node& value = node.children.back();
      if (!value.is_constant) edits_.push_back({Edit::Kind::constant, value.begin, value.end, "1"});
    }
    if (!node.is(Kind::binary) && !node.is(Kind::conditional) && !node.is(Kind::call)) return;
    for (const Node& operand : node.children) {
      if (operand.declared.type == nullptr || operand.type().spelling != node.type().spelling)
        continue;
      edits_.push_back({Edit::Kind::operand, node.begin, node.end,
                        text_.substr(operand.begin, operand.end - operand.begin)});
    }
  }

  void visit(const Node& node) {
    add_expression(node);
    for (const Node& child : node.children) {
      if (node.is(Kind::block)) add_statement(child);
      visit(child);
    }
  }

  const std::string& text_;
  std::vector<Edit> edits_;
};

}  // namespace

Simplifications simplifications_of(const Preprocessed& source, const Syntax& syntax) {
  Simplifications all{source.text(), EditLister(source.text()).list(syntax)};
  for (const auto& [position, function] : syntax.functions) {
    if (function.is_kernel) all.kernels.push_back(function.name);
  }
  return all;
}

}  // namespace clproof::kernels::sanitizer

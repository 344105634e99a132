#include "kernels/sanitizer/parsing/outline.hpp"

#include "core/base/patterns.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof::kernels::sanitizer {
namespace {

std::optional<ScalarType> number_type_of(const Type& type) {
  constexpr std::string_view atomic_prefix = "atomic_";
  if (type.is(Type::Kind::atomic))
    return scalar_type_named(type.spelling.substr(atomic_prefix.size()));
  if (type.is(Type::Kind::floating)) return scalar_type_named(type.spelling);
  if (!type.is(Type::Kind::integer)) return std::nullopt;
  return static_cast<ScalarType>(std::countr_zero(type.bytes) + (type.is_signed ? 0 : 4));
}

// Of a union's members, the first to cover a byte has it.
void add_runs(const Type& type, std::size_t offset, std::vector<Outline::Run>& runs) {
  for (const Type::Field& field : type.fields) add_runs(*field.type, offset + field.offset, runs);
  if (type.is(Type::Kind::array) || type.is(Type::Kind::vector)) {
    for (std::size_t index = 0; index < type.length; ++index)
      add_runs(*type.element.type, offset + index * type.element.type->bytes, runs);
  }
  const std::optional<ScalarType> number = number_type_of(type);
  const std::size_t end =
      runs.empty() ? 0 : runs.back().offset + runs.back().count * size_of(runs.back().type);
  if (!number || offset < end) return;
  if (!runs.empty() && offset == end && runs.back().type == number) {
    ++runs.back().count;
  } else {
    runs.push_back({offset, 1, *number});
  }
}

bool has_padding(const Type& type) {
  std::vector<Outline::Run> runs;
  add_runs(type, 0, runs);
  std::size_t bytes = 0;
  for (const Outline::Run& run : runs) bytes += run.count * size_of(run.type);
  return bytes != 0 && bytes < type.bytes;
}

class OutlineWriter {
 public:
  OutlineWriter(const Preprocessed& source, const Syntax& syntax)
      : text_(source.text()), syntax_(syntax) {}

  Outline write(const std::vector<const Function*>& kernels) {
    for (const Function* kernel : kernels) add_function(*kernel);
    for (const Function* kernel : kernels) {
      std::vector<Outline::Parameter>& list = outline_.parameters.emplace_back();
      for (const Node& parameter : kernel->parameters) list.push_back(describe(parameter, *kernel));
    }
    outline_.source = needed_text({});
    outline_.saturating_source = needed_text(saturations_);
    return std::move(outline_);
  }

 private:
  using Insertions = std::map<std::size_t, std::string>;

  std::string needed_text(const Insertions& insertions) const {
    std::string text;
    std::size_t copied = 0;
    const auto copy_to = [&](std::size_t end) {
      for (auto each = insertions.lower_bound(copied);
           each != insertions.end() && each->first < end; ++each) {
        text += text_.substr(copied, each->first - copied) + each->second;
        copied = each->first;
      }
      text += text_.substr(copied, end - copied);
    };
    for (const auto& [position, function] : syntax_.functions) {
      if (needed_.contains(&function)) continue;
      copy_to(function.begin);
      copied = function.body.end;
    }
    copy_to(text_.size());
    return without_blank_lines(text);
  }

  void add_function(const Function& function) {
    if (needed_.insert(&function).second) visit(function.body, false);
  }

  void add_store(const Qualified& place) {
    if (place.space != clp_global && place.space != clp_generic) return;
    if (const auto number = number_type_of(place.type->component())) stored_.insert(*number);
  }

  void add_call(const Node& call, bool is_used) {
    if (syntax_.functions.contains(call.declaration))
      return add_function(syntax_.functions.at(call.declaration));
    outline_.built_ins.insert(call.name);
    if (call.name.starts_with("convert_") && !matches("*_sat*", call.name)) add_conversion(call);
    if (call.name.starts_with("vstore")) add_store(call.children.back().type().element);
    if (!matches("atom*_*", call.name)) return;
    outline_.depends_on_order |=
        is_used || matches("*xch*", call.name) || matches("*store*", call.name);
  }

  void saturate(const Node& node) {
    if (node.is(Node::Kind::call)) {
      const std::size_t type_end = std::min(node.name.find("_rt"), node.name.size());
      saturations_[text_.find(node.name, node.begin) + type_end] += "_sat";
    } else if (!node[0].type().is(Type::Kind::vector)) {
      saturations_[node[0].begin] +=
          fmt::format(" convert_{}_sat(", name_of(number_type_of(node.type().component()).value()));
      saturations_[node[0].end].insert(0, ")");
    }
  }

  void add_conversion(const Node& node) {
    if (node.children.empty() || node.declared.type == nullptr || node[0].declared.type == nullptr)
      return;
    const Type& to = node.type();
    if (to.component().is(Type::Kind::integer) && to.spelling != "bool" && !node.is_constant &&
        node[0].type().component().is(Type::Kind::floating))
      saturate(node);
    outline_.hides_padding |= node.is(Node::Kind::cast) && to.is(Type::Kind::pointer) &&
                              (to.element.space == clp_global || to.element.space == clp_generic) &&
                              !matches("* const*", to.spelling) && has_padding(*to.element.type);
  }

  void visit(const Node& node, bool is_used) {
    using Kind = Node::Kind;
    if (node.declared.type != nullptr)
      outline_.has_floats |= node.type().component().is(Type::Kind::floating);
    if (node.is(Kind::call)) add_call(node, is_used);
    if (node.is(Kind::cast) || node.is(Kind::conversion)) add_conversion(node);
    if (node.is(Kind::assignment)) add_store(node[0].declared);
    if (node.is(Kind::variable) ||
        (node.is(Kind::reference) && syntax_.variables.contains(node.declaration)))
      outline_.has_state |=
          node.declared.space == clp_global && !node.type().is(Type::Kind::opaque);
    for (std::size_t index = 0; index < node.children.size(); ++index) {
      const bool is_statement = node.is(Kind::block) || node.is(Kind::label) ||
                                node.is(Kind::case_label) ||
                                (node.is(Kind::if_else) && index > 0) ||
                                ((node.is(Kind::loop) || node.is(Kind::do_loop)) && index != 1);
      visit(node[index], !is_statement);
    }
  }

  // A guess at what a pointer to bytes holds. Taking pixels for floats would hide their errors.
  std::optional<ScalarType> type_in_bytes(const Function& kernel) const {
    if (stored_.empty() || stored_.contains(ScalarType::int8) ||
        stored_.contains(ScalarType::uint8))
      return std::nullopt;
    std::set<ScalarType> unexplained = stored_;
    for (const Node& each : kernel.parameters) {
      const Type& type = each.type();
      if (!type.is(Type::Kind::pointer) || matches("* const*", type.spelling)) continue;
      if (const auto own = number_type_of(type.element.type->component())) unexplained.erase(*own);
    }
    // The last type is the widest float, if there is one.
    return *(unexplained.empty() ? stored_ : unexplained).rbegin();
  }

  Outline::Parameter describe(const Node& declaration, const Function& kernel) const {
    using Kind = Outline::Parameter::Kind;
    const Type& type = declaration.type();
    Outline::Parameter parameter{declaration.name};
    if (type.is(Type::Kind::opaque)) {
      if (type.spelling.starts_with("image")) parameter.kind = Kind::image;
      if (type.spelling == "sampler_t") parameter.kind = Kind::sampler;
      return parameter;
    }
    const bool is_pointer = type.is(Type::Kind::pointer);
    const Type& element = is_pointer ? *type.element.type : type;
    parameter.kind = Kind::value;
    if (is_pointer)
      parameter.kind = type.element.space == clp_local ? Kind::local_memory : Kind::buffer;
    parameter.is_restrict =
        text_.substr(declaration.begin, declaration.end - declaration.begin).find("restrict") !=
        std::string::npos;
    parameter.scalar = number_type_of(element.component());
    parameter.bytes = std::max<std::size_t>(element.bytes, 1);
    add_runs(element, 0, parameter.runs);
    if (parameter.kind != Kind::buffer || element.bytes > 1) return parameter;
    const bool is_written = type.element.space == clp_global && !matches("* const*", type.spelling);
    const ScalarType held = (is_written ? type_in_bytes(kernel) : std::nullopt)
                                .value_or(parameter.scalar.value_or(ScalarType::uint8));
    parameter.bytes = size_of(held);
    parameter.runs = {{.type = held}};
    return parameter;
  }

  const std::string& text_;
  const Syntax& syntax_;
  Outline outline_;
  std::set<const Function*> needed_;
  /// The types that are stored in global memory.
  std::set<ScalarType> stored_;
  Insertions saturations_;
};

}  // namespace

bool Outline::calls(std::string_view globs) const {
  return std::ranges::any_of(split(globs, " "), [&](const std::string& glob) {
    return std::ranges::any_of(built_ins, [&](const auto& name) { return matches(glob, name); });
  });
}

Outline outline_of(const Preprocessed& source, const Syntax& syntax,
                   const std::vector<std::string>& kernels) {
  std::vector<const Function*> chosen;
  chosen.reserve(kernels.size());
  for (const std::string& name : kernels) chosen.push_back(&syntax.kernel_named(name));
  return OutlineWriter(source, syntax).write(chosen);
}

std::string without_blank_lines(std::string_view text) {
  std::string kept;
  for (const std::string& line : split(text, "\n")) {
    if (!trim(line).empty()) kept += line.substr(0, line.find_last_not_of(" \t") + 1) + '\n';
  }
  return kept;
}

}  // namespace clproof::kernels::sanitizer

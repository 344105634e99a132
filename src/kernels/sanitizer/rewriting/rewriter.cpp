#include "kernels/sanitizer/rewriting/rewriter.hpp"

#include "accesses.cl.hpp"
#include "arithmetic.cl.hpp"
#include "barriers.cl.hpp"
#include "core/base/lists.hpp"
#include "core/base/text.hpp"
#include "faults.cl.hpp"
#include "kernel.cl.hpp"
#include "kernels/sanitizer/rewriting/uniformity.hpp"
#include "objects.cl.hpp"
#include "protocol.hpp.hpp"
#include "races.cl.hpp"
#include "state.cl.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clproof::kernels::sanitizer {
namespace {

std::string runtime_text() {
  std::string text(protocol_hpp.substr(protocol_hpp.find('\n')));
  for (const std::string_view part : {state_cl, faults_cl, arithmetic_cl, races_cl, objects_cl,
                                      accesses_cl, barriers_cl, kernel_cl})
    text += part;
  return text;
}

}  // namespace

Rewriter::Rewriter(const Preprocessed& source, const Syntax& syntax, bool reports)
    : source_(source), syntax_(syntax) {
  kernel_.reports = reports;
  kernel_.sites.resize(1);
  kernel_.calls.resize(1);
  kernel_.objects.resize(clp_first_id);
  facts_.lost = facts_.new_aliases();
  for (const auto& [position, declaration] : syntax.variables) add_variable(declaration, false);
}

Instrumented Rewriter::rewrite(const std::string& kernel_name, const SharedBuffers& shared) {
  shared_ = shared;
  // The types and the variables stay as they are, and the functions that are needed follow them.
  std::string rest;
  std::size_t copied = 0;

  for (const auto& [position, function] : syntax_.functions) {
    rest += source_.text().substr(copied, function.begin - copied);
    // A call inside sizeof is not rewritten, so it needs the old declaration.
    const std::string head =
        source_.text().substr(function.begin, function.body.begin - function.begin);
    if (!function.is_kernel) rest += head + ';';
    copied = function.body.end;
  }
  rest += source_.text().substr(copied);
  const Function* kernel = &syntax_.kernel_named(kernel_name);
  divergent_ = find_divergent(syntax_, *kernel);
  kernel_.global_accesses = frame_of(*kernel, kernel->body, true).global_accesses;

  const std::string constants = facts_.conclude(kernel_, argument_aliases_);
  kernel_.source = source_.pragmas() + constants + runtime_text() + rest + '\n' + functions_;
  if (!kernel_.reports && (facts_.asks_about_groups || facts_.cooperates(kernel_)))
    kernel_.sizing_source = sizing_source_of(*kernel);
  return std::move(kernel_);
}

std::string Rewriter::kernel_head(const Function& kernel, Text attributes, Text parameters) const {
  const std::string_view text = source_.text();
  const std::size_t name = text.rfind(kernel.name, kernel.open);
  return fmt::format("{} {} {}({}) {}", text.substr(kernel.begin, name - kernel.begin), attributes,
                     instrumented_kernel_name, parameters,
                     text.substr(kernel.close + 1, kernel.body.begin - kernel.close - 1));
}

// The body never runs, but a driver weighs it when it chooses.
std::string Rewriter::sizing_source_of(const Function& kernel) const {
  const std::string own = source_.text().substr(kernel.open + 1, kernel.close - kernel.open - 1);
  return fmt::format(
      "{}{}\n{} {{ if (clp_sizes) {{ if (!(get_global_id(0) - get_global_offset(0) | "
      "get_global_id(1) - get_global_offset(1) | get_global_id(2) - get_global_offset(2))) "
      "for (uint d = 0; d < 3; ++d) clp_sizes[d] = get_local_size(d); return; }}{}",
      source_.pragmas(), source_.text(),
      kernel_head(kernel, "",
                  (kernel.parameters.empty() ? "" : own + ", ") + "global uint* clp_sizes"),
      text_of(kernel.body).substr(1));
}

Rewriter::Frame& Rewriter::frame_of(const Function& function, const Node& caller, bool is_kernel) {
  const auto [found, is_new] = frames_.try_emplace(function.open);
  Frame& frame = found->second;
  if (!is_new && !frame.is_done) refuse(caller, "recursion");
  if (!is_new) return frame;
  frame = {&function, new_name(function.name), is_kernel};
  frame.synchronises = synchronises(function.body);
  frame.first_interval = facts_.intervals.add();
  frame.last_interval = facts_.intervals.add();
  frame.result_aliases = facts_.new_aliases();
  survey(function.body, frame);
  Frame* const outer = std::exchange(frame_, &frame);
  const std::size_t outer_interval = std::exchange(interval_, frame.first_interval);

  const std::size_t accesses_before = facts_.accesses.size();
  std::string prologue;
  const std::string parameters = parameters_of(function, prologue);
  const bool gives_value = function.result->spelling != "void";
  if (gives_value)
    prologue +=
        fmt::format("{} clp_result = {};", function.result->spelling, zero_of(*function.result));
  std::string body = parked_block(statements_of(function.body));
  facts_.intervals.join(interval_, frame.last_interval);
  if (gives_value) {
    const std::size_t site =
        new_site({.position = function.body.end - 1}, {.action = "end without a return"});
    body += kernel_.reports
                ? fmt::format("if (!clp->parked) clp->result_taint = clp_taint(CLP_ALL_LANES, {});",
                              site)
                : "clp_doubt(clp, !clp->parked);";
  }
  if (is_kernel) {
    functions_ += fmt::format("{} {{\nCLP_BEGIN;\n{}\n{}\n{}\nclp_end(clp);\n}}\n",
                              kernel_head(function, "CLP_ATTRIBUTES", parameters), frame.locals,
                              prologue, body);
  } else {
    // Inlining folds the checks of pointer arguments, but each copy of a long function costs
    // seconds.
    constexpr std::size_t max_inlined_accesses = 12;
    const bool is_inlined =
        frame.synchronises || facts_.accesses.size() - accesses_before <= max_inlined_accesses;
    functions_ += is_inlined ? "CLP_INLINE " : "static ";
    functions_ += fmt::format(
        "{} {}({}) {{\n{}\n{}\n{}\nif (clp->parked == {}) clp->parked = "
        "0;\nreturn{};\n}}\n",
        function.result->spelling, frame.name, parameters, frame.locals, prologue, body,
        end_of(function.body), gives_value ? " clp_result" : "");
  }
  frame.is_done = true;
  frame_ = outer;
  interval_ = outer_interval;
  return frame;
}

std::string Rewriter::parameters_of(const Function& function, std::string& prologue) {
  std::vector<std::string> list;
  if (!function.parameters.empty())
    list.push_back(source_.text().substr(function.open + 1, function.close - function.open - 1));
  for (const Node& parameter : function.parameters) {
    const bool is_checked = !is_unchecked(parameter.type());
    Value argument;
    if (is_checked && parameter.type().is(Type::Kind::pointer) && frame_->is_kernel) {
      argument = kernel_argument(parameter, frame_->parameter_aliases.size(), prologue);
    } else if (is_checked && parameter.type().is(Type::Kind::pointer)) {
      argument = {.object = new_name("o"), .aliases = facts_.new_aliases()};
      list.push_back("clp_object " + argument.object);
    }
    if (is_checked && kernel_.reports && !frame_->is_kernel)
      list.push_back("uint " + (argument.taint = new_name("t")));
    frame_->parameter_aliases.push_back(argument.aliases);
    if (!parameter.name.empty()) prologue += bind_parameter(parameter, argument);
  }
  list.emplace_back(frame_->is_kernel ? "CLP_PARAMETERS" : "CLP_STATE, ulong clp_stack");
  if (!frame_->is_kernel) return fmt::format("{}", fmt::join(list, ", "));
  for (const auto& [position, declaration] : syntax_.variables) {
    const Variable& variable = variables_.at(position);
    if (variable.storage == Variable::Storage::in_memory &&
        declaration.declared.space == clp_global)
      prologue += fmt::format("if ({}) clp_know(clp, {});",
                              ProgramFacts::may_be_lost(variable.aliases), variable.object);
  }
  return fmt::format("{}", fmt::join(list, ", "));
}

Rewriter::Value Rewriter::kernel_argument(const Node& parameter, std::size_t index,
                                          std::string& prologue) {
  const Qualified& pointee = parameter.type().element;
  const std::size_t id = add_object(parameter, *pointee.type, pointee.space);
  kernel_.objects[id].line = 0;
  const Value argument{.object = new_name("o"), .aliases = facts_.new_aliases()};
  prologue += fmt::format(
      "const clp_object {0} = clp_new_object({1}, {2}.bytes, {2}.first_cell, 0, {3}, {2}.flags & "
      "~clp_space_mask | {4});"
      "if ({5}) clp_know(clp, {0});\n",
      argument.object, address_of(parameter.name, pointee.space),
      fmt::format("clp_arguments[{}]", kernel_.arguments.size()), id, pointee.space,
      ProgramFacts::may_be_lost(argument.aliases));
  if (shared_.contains(index))
    facts_.aliases.join(argument.aliases, frame_->parameter_aliases.at(shared_.at(index)));
  kernel_.arguments.push_back({index, parameter.name, pointee.space});
  argument_aliases_.push_back(argument.aliases);
  return argument;
}

Rewriter::Value Rewriter::call_function(const Node& call, Text taint) {
  const bool is_whole_statement = &call == discarded_;
  const Function& function = syntax_.functions.at(call.declaration);
  if (call.children.size() != function.parameters.size()) refuse(call, "this call");
  const Frame& callee = frame_of(function, call);
  std::string setup;
  std::vector<std::string> arguments;
  std::vector<std::string> companions;
  for (const Node& child : call.children) {
    if (is_unchecked(child.type())) {
      arguments.push_back(value(child, "").text);
      continue;
    }
    const Value argument = hold(child, setup, callee.synchronises);
    if (child.type().is(Type::Kind::pointer)) {
      facts_.aliases.join(argument.aliases, callee.parameter_aliases.at(arguments.size()));
      companions.push_back(argument.object);
    }
    if (kernel_.reports) companions.push_back(argument.taint);
    arguments.push_back(argument.text);
  }
  append(arguments, companions);
  if (callee.synchronises || callee.uses_local_memory) {
    facts_.intervals.join(interval_, callee.first_interval);
    // The rest of the statement runs after the call, even what was rewritten before it.
    if (!is_whole_statement) facts_.intervals.join(interval_, callee.last_interval);
    interval_ = callee.last_interval;
    frame_->uses_local_memory = true;
  }
  if (callee.has_atomics) facts_.release();
  frame_->has_atomics |= callee.has_atomics;
  frame_->global_accesses += callee.global_accesses;
  kernel_.calls.push_back(new_site(call, {.action = "call"}));
  arguments.push_back(fmt::format("clp, clp_call(clp_stack, {})", kernel_.calls.size() - 1));
  const std::string text = fmt::format("{}({});", callee.name, fmt::join(arguments, ", "));

  Value result{"((void)0)"};
  if (call.type().spelling == "void") {
    setup += text;
  } else {
    result.text = new_name("v");
    setup += fmt::format("{} {} = {}", call.type().spelling, result.text, text);
    if (kernel_.reports)
      setup += fmt::format("const uint {} = clp->result_taint;", result.taint = new_name("t"));
  }
  if (call.type().is(Type::Kind::pointer)) {
    result.object = new_local("clp_object", "o", "clp_no_object(clp_null_id)");
    result.aliases = callee.result_aliases;
    setup += result.object + " = clp->result_object;";
  }
  if (callee.synchronises) frame_->hoisted += std::exchange(setup, "") + '\n';
  return {after(setup + pass_on(result.taint, taint), result.text), result.object, result.aliases};
}

bool Rewriter::synchronises(const Node& node) {
  // A call that is met again is recursion, which is refused later.
  const auto [found, is_new] = synchronises_.try_emplace(&node, false);
  if (!is_new) return found->second;
  bool result =
      std::ranges::any_of(node.children, [&](const Node& each) { return synchronises(each); });
  if (node.is(Node::Kind::call)) {
    const auto function = syntax_.functions.find(node.declaration);
    result |= function == syntax_.functions.end() ? built_in_synchronises(node.name)
                                                  : synchronises(function->second.body);
  }
  return found->second = result;
}

// The underscore keeps one name from being the start of another.
std::string Rewriter::new_name(std::string_view kind) {
  return fmt::format("clp_{}{}_", kind, ++names_);
}

std::string Rewriter::new_local(std::string_view type, std::string_view kind, Text initial) {
  std::string name = new_name(kind);
  frame_->locals += fmt::format("{} {} = {};", type, name, initial);
  return name;
}

std::size_t Rewriter::new_site(const Node& node, Site site) {
  // The last number stands for no site in a private shadow.
  constexpr std::size_t max_sites = (1U << clp_site_bits) - 1;
  if (kernel_.sites.size() == max_sites)
    throw Obstacle(fmt::format("it has over {} operations to check", max_sites - 1));
  const Preprocessed::Origin& origin = source_.origin_of(node.position);
  site.line = {origin.file, origin.line, frame_->function->name};
  site.position = node.position;
  kernel_.sites.push_back(std::move(site));
  return kernel_.sites.size() - 1;
}

std::string Rewriter::check_at(std::size_t site) const {
  return kernel_.reports ? fmt::format("clp, clp_stack + {}", site) : "clp, 0";
}

std::string Rewriter::convergence_at(const Node& call) {
  return fmt::format("{}, {}", check_at(new_site(call, {.action = call.name})),
                     divergent_.contains(&call));
}

std::string Rewriter::text_of(const Node& node) const {
  return source_.text().substr(node.begin, node.end - node.begin);
}

void Rewriter::refuse(const Node& node, Text what) const {
  throw Obstacle(source_.prefix_for(node.position) + what + " cannot be instrumented");
}

}  // namespace clproof::kernels::sanitizer

#include "driver/builtins/call_program.hpp"

#include "core/base/text.hpp"
#include "driver/switch_text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clproof::driver::builtins {
namespace {

// Optimisers take more than twice as long over a function of twice the size.
constexpr double max_kernel_cost = 60;
// Half of the minimum that a full-profile device may have.
constexpr std::size_t max_kernel_local_bytes = 16384;

std::vector<Parameter> parameters_of(const Call& call) {
  std::vector<Parameter> all = call.outputs;
  append(all, call.inputs);
  return all;
}

// Outputs are named r and s.
std::string pointer_to(const Parameter& parameter, const std::string& pointee) {
  const char* space = parameter.name == "r" || parameter.name == "s" ? "global" : "global const";
  return fmt::format("{} {}*", parameter.constant ? "constant" : space, pointee);
}

std::string declaration_of(const Parameter& parameter) {
  return pointer_to(parameter, type_name(parameter.type, parameter.width)) + ' ' + parameter.name;
}

std::string branch_of(const Call& call) {
  std::string text;
  for (const Parameter& parameter : parameters_of(call))
    text += fmt::format("{} = any_{};\n", declaration_of(parameter), parameter.name);
  return text + call.code + '\n';
}

}  // namespace

CallProgram::CallProgram(std::span<const Call* const> calls) {
  std::map<std::string, Location> by_text;
  for (const Call* call : calls) {
    const std::string text = branch_of(*call);
    if (!by_text.contains(text)) by_text[text] = add(*call);
    locations_[call] = by_text[text];
  }
  for (const SharedKernel& kernel : kernels_) source_ += text_of(kernel);
}

CallProgram::Location CallProgram::add(const Call& call) {
  const auto has_room = [&](const SharedKernel& kernel) {
    std::size_t bytes = call.local_bytes;
    for (const auto& [array, size] : kernel.local_arrays)
      bytes += array == call.local_array ? 0 : size;
    return kernel.cost < max_kernel_cost && bytes <= max_kernel_local_bytes;
  };
  const bool fresh = call.alone || open_ == SIZE_MAX || !has_room(kernels_[open_]);
  const std::size_t index = fresh ? kernels_.size() : open_;
  if (fresh) kernels_.push_back({.name = "test" + (index == 0 ? "" : std::to_string(index))});
  if (!call.alone) open_ = index;
  SharedKernel& kernel = kernels_[index];
  kernel.cost += call.info.cost;
  kernel.branches.push_back(&call);
  if (!call.local_array.empty()) kernel.local_arrays[call.local_array] = call.local_bytes;
  for (const Parameter& parameter : parameters_of(call)) {
    if (std::none_of(kernel.parameters.begin(), kernel.parameters.end(),
                     [&](const Parameter& other) { return other.name == parameter.name; }))
      kernel.parameters.push_back(parameter);
  }
  return {index, kernel.branches.size() - 1};
}

std::string CallProgram::text_of(const SharedKernel& kernel) {
  const bool alone = kernel.branches.size() == 1;
  std::string text = fmt::format("kernel void {}(", kernel.name);
  for (const Parameter& parameter : kernel.parameters)
    text += (alone ? declaration_of(parameter)
                   : pointer_to(parameter, "void") + " any_" + parameter.name) +
            ", ";
  text += alone ? "uint count) {\n" : "uint count, uint branch) {\n";
  for (const auto& [array, size] : kernel.local_arrays) text += indented(array);
  text += "  const size_t i = get_global_id(0);\n  if (i >= count) return;\n";
  if (alone) return text + indented(kernel.branches[0]->code) + "}\n";
  const auto bodies =
      transformed(kernel.branches, [](const Call* call) { return branch_of(*call); });
  return text + indented(switch_text("branch", bodies)) + "}\n";
}

std::vector<Argument> CallProgram::arguments(const Call& call,
                                             const std::map<std::string, Argument>& buffers) const {
  return arguments(locations_.at(&call), buffers, Argument::item_count());
}

std::vector<Argument> CallProgram::idle_arguments(std::size_t kernel) const {
  return arguments({kernel, 0}, {}, Argument::of(cl_uint{0}));
}

std::vector<Argument> CallProgram::arguments(Location location,
                                             const std::map<std::string, Argument>& buffers,
                                             Argument count) const {
  const SharedKernel& kernel = kernels_.at(location.kernel);
  std::vector<Argument> all;
  for (const Parameter& parameter : kernel.parameters) {
    const auto buffer = buffers.find(parameter.name);
    all.push_back(buffer == buffers.end() ? Argument::null() : buffer->second);
  }
  all.push_back(std::move(count));
  if (kernel.branches.size() > 1)
    all.push_back(Argument::of(static_cast<cl_uint>(location.branch)));
  return all;
}

}  // namespace clproof::driver::builtins

#include "driver/builtins/call.hpp"

#include "core/runtime/quirks.hpp"
#include "driver/switch_text.hpp"
#include "harness/plan/reducer.hpp"

#include <fmt/format.h>

#include <map>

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

// A driver takes far longer to build a kernel than a line of one, so calls share kernels, and an
// argument picks among them. A call that is alone gets a plain kernel.
struct SharedKernel {
  bool has_room_for(const Call& call) const {
    std::size_t bytes = call.local_bytes;
    for (const auto& [array, size] : local_arrays) bytes += array == call.local_array ? 0 : size;
    return cost < max_kernel_cost && bytes <= max_kernel_local_bytes;
  }

  /// Gives the index of the call's branch.
  cl_uint add(const Call& call) {
    cost += call.info.cost;
    branches.push_back(&call);
    if (!call.local_array.empty()) local_arrays[call.local_array] = call.local_bytes;
    for (const Parameter& parameter : parameters_of(call)) {
      if (std::none_of(parameters.begin(), parameters.end(),
                       [&](const Parameter& other) { return other.name == parameter.name; }))
        parameters.push_back(parameter);
    }
    return static_cast<cl_uint>(branches.size() - 1);
  }

  std::string source() const {
    const bool alone = branches.size() == 1;
    std::string text = fmt::format("kernel void {}(", name);
    for (const Parameter& parameter : parameters)
      text += (alone ? declaration_of(parameter)
                     : pointer_to(parameter, "void") + " any_" + parameter.name) +
              ", ";
    text += alone ? "uint count) {\n" : "uint count, uint branch) {\n";
    for (const auto& [array, size] : local_arrays) text += indented(array);
    text += "  const size_t i = get_global_id(0);\n  if (i >= count) return;\n";
    if (alone) return text + indented(branches[0]->code) + "}\n";
    const auto bodies = transformed(branches, [](const Call* call) { return branch_of(*call); });
    return text + indented(switch_text("branch", bodies)) + "}\n";
  }

  std::string name;
  /// One call for each different text.
  std::vector<const Call*> branches;
  std::vector<Parameter> parameters;
  std::map<std::string, std::size_t> local_arrays;
  double cost = 0;
};

// The inputs that decide one value of an output.
std::string inputs_at(const Call& call, const Sample& sample, std::size_t item, std::size_t lane) {
  std::vector<std::string> parts;
  for (std::size_t input = 0; input < call.inputs.size(); ++input) {
    const Parameter& parameter = call.inputs[input];
    std::vector<std::string> values;
    for (std::size_t own = 0; own < parameter.values(); ++own) {
      if (!call.lanewise || own == lane)
        values.push_back(
            show(sample.inputs[input].bits(item * parameter.values() + own), parameter.type));
    }
    const std::string list = fmt::format("{}", fmt::join(values, ", "));
    parts.push_back(parameter.name + ' ' + (values.size() == 1 ? list : '{' + list + '}'));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

// `actual` holds some items of an output, from `first`.
std::optional<Accuracy> accuracy_of(const Call& call, const Sample& sample, std::size_t output,
                                    std::size_t first, const Array& actual) {
  const Parameter& parameter = call.outputs[output];
  const Layout layout = parameter.layout();
  const std::span scales =
      std::span(sample.outputs[output].scales).subspan(first * parameter.values());
  std::optional<std::size_t> worst;
  Accuracy accuracy;
  double severity = -1;
  for (std::size_t run = 0; run < actual.size() / layout.stride; ++run) {
    for (std::size_t lane = 0; lane < layout.length; ++lane) {
      const ErrorScale& scale = scales[run * layout.length + lane];
      if (scale.per_ulp == 0) continue;
      const double ulps = scale.ulps({actual.bits(run * layout.stride + lane), parameter.type});
      const double own = Accuracy::severity(ulps, scale.allowed_ulps.value_or(0));
      if (own <= severity) continue;
      severity = own;
      worst = run * layout.length + lane;
      accuracy = {ulps, scale.allowed_ulps};
    }
  }
  if (!worst) return std::nullopt;
  accuracy.input =
      inputs_at(call, sample, first + *worst / parameter.values(), *worst % parameter.values());
  return accuracy;
}

void add_details(const Call& call, const Sample& sample, std::size_t first, PlanResult& result) {
  Verdict& verdict = result.verdict;
  if (!call.lanewise) {
    const std::size_t item =
        result.location.index / call.outputs.at(result.location.buffer).values();
    verdict.worst += "; " + inputs_at(call, sample, first + item, 0);
  }
  verdict.worst += fmt::format("; {} of {} wrong", verdict.wrong, verdict.checked);
  const std::optional<Accuracy>& accuracy = result.accuracy;
  if (accuracy && accuracy->allowed_ulps && accuracy->ulps > *accuracy->allowed_ulps &&
      accuracy->ulps < Accuracy::unbounded)
    verdict.worst += fmt::format(", by up to {:.4g} ULP where {:.6g} are allowed", accuracy->ulps,
                                 *accuracy->allowed_ulps);
}

class CallProgram {
 public:
  CallProgram(const std::vector<const Call*>& calls, TestContext& context)
      : context_(context), rules_(Rules::of(context.device())) {
    std::map<std::string, Location> by_text;
    for (const Call* call : calls) {
      const std::string text = branch_of(*call);
      if (!by_text.contains(text)) by_text[text] = add(*call);
      calls_[call->info.name] = {call, by_text[text]};
    }
    std::string source;
    for (const SharedKernel& kernel : kernels_) source += kernel.source();
    built_ = program_of(transformed(calls, [](const Call* call) { return &call->info; }), source,
                        calls[0]->options, context.device());
    // Each kernel is launched with nothing to do, because some drivers finish building only then.
    for (std::size_t kernel = 0; kernel < kernels_.size(); ++kernel) {
      TestPlan idle = built_;
      idle.launches = {launch_of({kernel, 0}, {}, Argument::of(cl_uint{0}))};
      context.execute(idle);
    }
  }

  PlanResult run(const std::string& name) {
    const auto& [call, location] = calls_.at(name);
    if (sampled_batch_ != call->info.batch) {
      Random random(context_.seed(), call->info.batch);
      samples_ = call->make_samples(rules_, random);
      sampled_batch_ = call->info.batch;
    }
    PlanResult result = run(*call, location, samples_.at(call->sample));
    if (result.passed() && !call->recommendation.empty())
      result += run(*call, location, samples_.back()).as_advisory(call->recommendation);
    return result;
  }

 private:
  struct Location {
    std::size_t kernel;
    cl_uint branch;
  };
  /// The buffers of a launch, by their parameters' names.
  using Buffers = std::map<std::string, Argument>;

  Location add(const Call& call) {
    const bool fresh = call.alone || open_ == SIZE_MAX || !kernels_[open_].has_room_for(call);
    const std::size_t index = fresh ? kernels_.size() : open_;
    if (fresh) kernels_.push_back({.name = "test" + (index == 0 ? "" : std::to_string(index))});
    if (!call.alone) open_ = index;
    return {index, kernels_[index].add(call)};
  }

  Launch launch_of(Location location, const Buffers& buffers, const Argument& count) {
    const SharedKernel& kernel = kernels_.at(location.kernel);
    std::vector<Argument> arguments = transformed(kernel.parameters, [&](const Parameter& each) {
      return buffers.contains(each.name) ? buffers.at(each.name) : Argument::null();
    });
    arguments.push_back(count);
    if (kernel.branches.size() > 1) arguments.push_back(Argument::of(location.branch));
    return {kernel.name,
            context_.kernel(built_, kernel.name).padded_range({call_group_size}, call_group_size),
            arguments};
  }

  // Runs a call on a sample, judges it, and measures its accuracy.
  PlanResult run(const Call& call, Location location, const Sample& sample) {
    TestPlan whole = built_;
    whole.items = sample.outputs[0].expected.values.size() / call.outputs[0].values();
    Buffers buffers;
    for (std::size_t output = 0; output < call.outputs.size(); ++output) {
      const Parameter& parameter = call.outputs[output];
      buffers[parameter.name] = whole.add(
          PlanBuffer::output(parameter.name, sample.outputs[output].expected, parameter.layout()));
    }
    for (std::size_t input = 0; input < call.inputs.size(); ++input) {
      const Parameter& parameter = call.inputs[input];
      buffers[parameter.name] =
          whole.add(PlanBuffer::input(parameter.name, sample.inputs[input], parameter.layout()));
    }
    whole.launches = {launch_of(location, buffers, Argument::item_count())};

    std::size_t max_items = quirks::small_launch;
    for (const Parameter& parameter : call.inputs) {
      if (!parameter.constant) continue;
      const std::size_t bytes = parameter.values() * size_of(parameter.type);
      max_items = std::min<std::size_t>(max_items,
                                        context_.device().info().max_constant_buffer_bytes / bytes);
    }
    PlanResult result;
    for (std::size_t first = 0; first < whole.items && result.can_go_on(); first += max_items) {
      const TestPlan plan = slice_items(whole, first, std::min(max_items, whole.items - first));
      result += context_.execute(plan, [&](Execution& execution, PlanResult& own) {
        for (std::size_t output = 0; output < call.outputs.size(); ++output) {
          if (!sample.outputs[output].scales.empty())
            keep_worse(own.accuracy,
                       accuracy_of(call, sample, output, first, execution.read(output)));
        }
        if (!own.passed()) add_details(call, sample, first, own);
      });
    }
    return result;
  }

  TestContext& context_;
  Rules rules_;
  std::vector<SharedKernel> kernels_;
  /// The index of the kernel that the next call may join. At first there is none.
  std::size_t open_ = SIZE_MAX;
  std::map<std::string, std::pair<const Call*, Location>> calls_;
  TestPlan built_;
  std::string sampled_batch_;
  std::vector<Sample> samples_;
};

}  // namespace

RunCase build_calls(const std::vector<const Call*>& calls, TestContext& context) {
  return [program = CallProgram(calls, context)](const std::string& name) mutable {
    return program.run(name);
  };
}

}  // namespace clproof::driver::builtins

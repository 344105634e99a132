#include "driver/builtins/call_program.hpp"

#include "core/runtime/quirks.hpp"
#include "harness/plan/reducer.hpp"

#include <fmt/format.h>

#include <cmath>

namespace clproof::driver::builtins {
namespace {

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
  const Layout layout = layout_of(parameter);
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
      const bool bounded = std::isfinite(scale.allowed_ulps);
      const double own = Accuracy::severity(ulps, bounded ? scale.allowed_ulps : 0);
      if (own <= severity) continue;
      severity = own;
      worst = run * layout.length + lane;
      accuracy = {ulps, bounded ? std::optional(scale.allowed_ulps) : std::nullopt};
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

}  // namespace

Layout layout_of(const Parameter& parameter) {
  if (parameter.width == 3) return {.length = 3, .stride = 4, .slack = 1};
  return {.length = parameter.width, .stride = parameter.width};
}

void warm_up(const CallProgram& program, const TestPlan& built, TestContext& context) {
  const std::vector<std::string> names = program.kernel_names();
  for (std::size_t kernel = 0; kernel < names.size(); ++kernel) {
    TestPlan plan = built;
    const Range range =
        context.kernel(built, names[kernel]).padded_range({call_group_size}, call_group_size);
    plan.launches.push_back({names[kernel], range, program.idle_arguments(kernel)});
    context.execute(plan);
  }
}

PlanResult run_call(const Call& call, const Sample& sample, const CallProgram& program,
                    const TestPlan& built, TestContext& context) {
  TestPlan whole = built;
  whole.items = sample.outputs[0].expected.values.size() / call.outputs[0].values();
  std::map<std::string, Argument> buffers;
  for (std::size_t output = 0; output < call.outputs.size(); ++output) {
    const Parameter& parameter = call.outputs[output];
    buffers[parameter.name] = whole.add(
        PlanBuffer::output(parameter.name, sample.outputs[output].expected, layout_of(parameter)));
  }
  for (std::size_t input = 0; input < call.inputs.size(); ++input) {
    const Parameter& parameter = call.inputs[input];
    buffers[parameter.name] =
        whole.add(PlanBuffer::input(parameter.name, sample.inputs[input], layout_of(parameter)));
  }
  const std::string& kernel = program.kernel_name(call);
  whole.launches.push_back(
      {kernel, context.kernel(built, kernel).padded_range({call_group_size}, call_group_size),
       program.arguments(call, buffers)});

  std::size_t max_items = quirks::small_launch;
  for (const Parameter& parameter : call.inputs) {
    if (!parameter.constant) continue;
    const std::size_t bytes = parameter.values() * size_of(parameter.type);
    max_items =
        std::min<std::size_t>(max_items, context.device().info().max_constant_buffer_bytes / bytes);
  }
  PlanResult result;
  for (std::size_t first = 0; first < whole.items && result.can_go_on(); first += max_items) {
    const TestPlan plan = slice_items(whole, first, std::min(max_items, whole.items - first));
    result += context.execute(plan, [&](Execution& execution, PlanResult& own) {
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

}  // namespace clproof::driver::builtins

#include "kernels/worker/reference.hpp"

#include <clproof/fill.hpp>
#include "core/base/lists.hpp"
#include "core/formats/npy.hpp"
#include "harness/workers/messages.hpp"
#include "kernels/worker/vacuous.hpp"

#include <cmath>

namespace clproof::kernels {
namespace {

constexpr std::string_view opt_disable = "-cl-opt-disable";
// Each round samples every element twice. After eight samples, the chance that all of an
// element's are too small is about one in a billion.
constexpr int max_rounds = 4;

// Only what is likely to be data is perturbed. A struct may hold anything, and a whole scalar may
// be a count. Wide integers, and any beside buffers of floats, are often indices.
std::vector<Array*> perturbable_inputs(const BoundBuffers& bound, TestPlan& plan) {
  std::vector<Array*> floats;
  std::vector<Array*> integers;
  for (std::size_t index = 0; index < bound.size(); ++index) {
    PlanBuffer& buffer = plan.buffers[index];
    if (buffer.initial.empty() || bound[index]->holds_structs || max_magnitude(buffer.initial) == 0)
      continue;
    if (is_float(buffer.type)) {
      floats.push_back(&buffer.initial);
    } else if (size_of(buffer.type) <= sizeof(std::uint16_t)) {
      integers.push_back(&buffer.initial);
    }
  }
  if (floats.empty() && !integers.empty()) return integers;
  for (Launch& launch : plan.launches) {
    for (Argument& argument : launch.arguments) {
      const long double first = argument.value.empty() ? 0 : value_at(argument.value, 0);
      if (first != std::floor(first)) floats.push_back(&argument.value);
    }
  }
  return floats;
}

}  // namespace

Outputs outputs_of(PlanProgram& program, const TestPlan& plan, TestContext& context,
                   const std::function<void(const std::string&)>& on_stray_write) {
  Execution execution(program, plan);
  context.announce(plan);
  execution.run();
  context.announce(Phase::host);
  if (const PlanResult result = on_stray_write ? execution.verify() : PlanResult();
      result.verdict.wrong > 0) {
    const bool is_input = result.location.symptom == Symptom::changed_input;
    on_stray_write(result.verdict.worst +
                   (is_input ? "; if it is an output, give it output = true" : ""));
  }
  Outputs values;
  for (std::size_t index = 0; index < plan.buffers.size(); ++index) {
    if (plan.buffers[index].use != PlanBuffer::Use::input)
      values[plan.buffers[index].name] = execution.read_values(index);
  }
  return values;
}

ComputedReference::ComputedReference(const KernelRequest& request, const KernelSource& source,
                                     TestContext& context, std::filesystem::path shared_folder)
    : request_(request),
      description_(request.description),
      source_(source),
      device_(request.reference_device),
      context_(context),
      shared_folder_(std::move(shared_folder)) {
  if (device_ && DeviceAddress::of(*device_) == DeviceAddress::of(context.device()))
    device_.reset();
}

std::string ComputedReference::name() const {
  const std::string text =
      call().kernel == description_.call.kernel ? "the same kernel" : "the kernel " + call().kernel;
  if (device_) return text + " on " + printable(device_->info().name);
  return (is_unoptimised() ? "an unoptimised build of " : "") + text;
}

void ComputedReference::require_independent(const Macros& tested) const {
  const bool is_tested_unoptimised =
      (context_.flags() + source_.options).find(opt_disable) != std::string::npos;
  if (!is_unoptimised() || !(description_.reference || is_tested_unoptimised)) return;
  // Other candidates are judged by the first, so such a reference is still of use to a search.
  if (request_.reference_points.size() > 1 || tested != request_.reference_macros(0)) return;
  ExpressionEvaluator evaluator(description_, tested);
  const Range own = evaluator.range(description_.call, context_.device().info());
  const Range other = evaluator.range(call(), context_.device().info());
  if (own.global != other.global || own.local != other.local || own.offset != other.offset) return;
  if (description_.reference && !description_.later_calls.empty()) return;
  refuse_vacuous_check(
      call().location,
      "the reference is the same kernel with the same launch, so it shares every mistake; name "
      "another kernel in [reference], give 'expect' or a reference device, or test only the "
      "optimiser by dropping [reference] and -cl-opt-disable");
}

Macros ComputedReference::launchable_macros(const DeviceInfo& device) const {
  ExpressionEvaluator evaluator(description_);
  for (std::size_t index = 0; index < request_.reference_points.size(); ++index) {
    try {
      Macros macros = request_.reference_macros(index);
      evaluator.set(macros);
      evaluator.range(call(), device);
      return macros;
    } catch (const InvalidCandidate&) {
      // If none will do, binding the first says why.
    }
  }
  return request_.reference_macros(0);
}

BuiltKernel ComputedReference::build(const std::string& stage) {
  if (device_ && !elsewhere_)
    elsewhere_.emplace(context_.on(Context(DeviceAddress::of(*device_).open())));
  KernelSource source = source_;
  if (is_unoptimised()) source.options += fmt::format("{} ", opt_disable);
  const Macros macros = launchable_macros(own_context().device().info());
  context_.announce_stage(stage.empty() ? JobStage::reference : JobStage::optional,
                          fmt::format("in the reference, which is {}{}", name(), stage));
  BuiltKernel built{compile(description_, source, macros, own_context(), true)};
  try {
    ArgumentBinder(description_, own_context()).bind(built);
  } catch (const InvalidCandidate& error) {
    throw InputError(fmt::format(
        "{}; that is in the reference, which takes the parameters' first values", error.what()));
  }
  return built;
}

Outputs ComputedReference::compute(FillPattern pattern) {
  const BuiltKernel built = build("");
  std::function<void(const std::string&)> refuse;
  // The same kernel's stray writes are found when it is tested.
  if (description_.reference)
    refuse = [this](const std::string& text) {
      call().location.refuse("in this reference, " + text);
    };
  Outputs values = outputs_of(*built.kernel.program, with_fill_pattern(built.plan, pattern),
                              own_context(), refuse);
  context_.announce_stage(JobStage::none);
  return values;
}

Array ComputedReference::values_of(const std::string& argument) {
  if (first_.contains(argument)) return first_.at(argument);
  if (!shared_folder_.empty() && exists(shared_folder_ / argument)) {
    NpyArray saved = read_npy(shared_folder_ / argument);
    return first_[argument] = Array(std::move(saved.bytes), saved.type.value_or(ScalarType::uint8));
  }
  first_ = compute(reference_patterns[0]);
  if (!first_.contains(argument)) {
    description_.arguments.at(argument).location.refuse(
        "it has no 'expect', and the reference does not write it; if it is not a result, give it "
        "scratch = true");
  }
  for (const auto& [name, values] : first_) {
    if (!shared_folder_.empty()) write_npy(shared_folder_ / name, values.type(), values.bytes());
  }
  return first_.at(argument);
}

Array ComputedReference::second_values_of(const std::string& argument) {
  if (second_.empty()) second_ = compute(reference_patterns[1]);
  return second_.at(argument);
}

bool ComputedReference::makes_forbidden_write() {
  const BuiltKernel built = build("");
  bool has_written = false;
  for (const FillPattern pattern : test_patterns) {
    if (has_written) break;
    outputs_of(*built.kernel.program, with_fill_pattern(built.plan, pattern), own_context(),
               [&](const std::string& /*text*/) { has_written = true; });
  }
  context_.announce_stage(JobStage::none);
  return has_written;
}

bool ComputedReference::estimate_rounding(const std::map<std::string, ScalarType>& outputs,
                                          const std::string& failure) {
  if (rounds_ == max_rounds) return false;
  const BuiltKernel built =
      build(fmt::format(", on inputs that were moved to see whether this is rounding: {}; give "
                        "that output a tolerance, and no input is moved",
                        failure));
  TestPlan plan = with_fill_pattern(built.plan, reference_patterns[0]);
  const std::vector<Array*> inputs = perturbable_inputs(built.buffers, plan);
  const std::vector<Array> originals = transformed(inputs, [](Array* input) { return *input; });
  const Perturbation perturbation = Perturbation::of(originals);
  for (const auto& [name, type] : outputs) {
    RoundingEstimate& estimate =
        estimates_.try_emplace(name, first_.at(name), type, perturbation).first->second;
    if (inputs.empty()) estimate.add_zero_crossings();
  }
  const auto run_with = [&](std::uint64_t stream, const auto& move) {
    const std::uint64_t seed = random_bits(random_bits(context_.seed(), rounds_), stream);
    for (std::size_t index = 0; index < inputs.size(); ++index)
      *inputs[index] = move(originals[index], random_bits(seed, index));
    return outputs_of(*built.kernel.program, plan, own_context());
  };
  const auto run_small = [&](int direction) {
    return run_with(0, [&](const Array& values, std::uint64_t seed) {
      return perturbation.perturb_slightly(values, seed, direction);
    });
  };
  if (!inputs.empty()) {
    const Outputs one_way = run_small(1);
    const Outputs other_way = run_small(-1);
    for (auto& [name, estimate] : estimates_)
      estimate.add_small(one_way.at(name), other_way.at(name));
    for (const std::uint64_t stream : {1, 2}) {
      const Outputs moved =
          run_with(stream, std::bind_front(&Perturbation::perturb_further, perturbation));
      for (auto& [name, estimate] : estimates_) estimate.add_large(moved.at(name));
    }
  }
  context_.announce_stage(JobStage::none);
  rounds_ = inputs.empty() ? max_rounds : rounds_ + 1;
  return true;
}

std::vector<double> ComputedReference::allowances_of(const std::string& argument) const {
  const auto found = estimates_.find(argument);
  return found == estimates_.end() ? std::vector<double>() : found->second.allowances();
}

}  // namespace clproof::kernels

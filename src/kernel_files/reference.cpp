#include "kernel_files/reference.hpp"

#include "base/text.hpp"
#include "kernel_files/binding.hpp"
#include "kernel_files/compile.hpp"
#include "kernel_files/space.hpp"
#include "npy/npy.hpp"

#include <fmt/core.h>

namespace clproof {

ComputedReference::ComputedReference(const KernelFile& file, std::optional<DeviceAddress> device,
                                     TestContext& context, std::filesystem::path shared_folder)
    : file_(file), device_(device), context_(context), shared_folder_(std::move(shared_folder)) {}

std::string ComputedReference::name() const {
  const std::string text =
      file_.reference ? "the kernel " + file_.reference->kernel : "the same kernel";
  if (device_) return text + " on " + printable(device_->open().info().name);
  return (file_.reference ? "" : "an unoptimised build of ") + text;
}

Macros ComputedReference::launchable_macros(const KernelCall& call,
                                            const DeviceInfo& device) const {
  constexpr std::size_t most_tried = 10'000;
  const Space space(file_, {}, most_tried);
  Calculator calculator(file_);
  for (const Space::Point point : space.points()) {
    try {
      calculator.set(space.macros_of(point));
      calculator.range(call, device);
      return space.macros_of(point);
    } catch (const InvalidCandidate&) {
      // If none will do, binding the first says why.
    }
  }
  return default_macros(file_);
}

std::map<std::string, Array> ComputedReference::compute(Fillers fillers) {
  std::optional<TestContext> elsewhere;
  if (device_) elsewhere.emplace(context_.on(Context(device_->open())));
  TestContext& context = elsewhere ? *elsewhere : context_;
  const KernelCall& call = file_.reference ? *file_.reference : file_.call;
  const Macros macros = launchable_macros(call, context.device().info());
  TestPlan plan = source_plan(file_, macros);
  if (!file_.reference && !device_) plan.options += " -cl-opt-disable";
  context_.announce_stage("in the reference, which is " + name());
  const auto [program, signature] = compile(file_, call, plan, context);
  context_.announce(Phase::host);
  try {
    Binder(file_, context.device(), context.seed(), {})
        .bind(plan, call, program->kernel(call.kernel), signature, macros);
  } catch (const InvalidCandidate& error) {
    throw InputError(fmt::format(
        "{}; that is in the reference, which takes the parameters' first values", error.what()));
  }
  plan = with_fillers(plan, fillers);
  Execution execution(*program, plan);
  context.announce(plan);
  execution.run();
  context_.announce(Phase::host);
  // The same kernel's stray writes are found when it is tested.
  if (const PlanResult result = file_.reference ? execution.verify() : PlanResult();
      !result.passed()) {
    const bool input = result.location.symptom == "changed input";
    call.place.refuse(fmt::format("in this reference, {}{}", result.verdict.worst,
                                  input ? "; if it is an output, give it output = true" : ""));
  }
  std::map<std::string, Array> values;
  for (std::size_t index = 0; index < plan.buffers.size(); ++index) {
    if (plan.buffers[index].use != PlanBuffer::Use::input)
      values[plan.buffers[index].name] = execution.read_values(index);
  }
  context_.announce_stage("");
  return values;
}

Array ComputedReference::values_of(const std::string& argument) {
  if (first_.contains(argument)) return first_.at(argument);
  if (!shared_folder_.empty() && exists(shared_folder_ / argument)) {
    NpyArray saved = read_npy(shared_folder_ / argument);
    return first_[argument] = Array(std::move(saved.bytes), saved.type.value());
  }
  first_ = compute(reference_fillers[0]);
  if (!first_.contains(argument)) {
    file_.arguments.at(argument).place.refuse(
        "it has no 'expect', and the reference does not write it; if it is not a result, give it "
        "scratch = true");
  }
  for (const auto& [name, values] : first_) {
    if (!shared_folder_.empty()) write_npy(shared_folder_ / name, values.type(), values.bytes());
  }
  return first_.at(argument);
}

Array ComputedReference::second_values_of(const std::string& argument) {
  if (second_.empty()) second_ = compute(reference_fillers[1]);
  return second_.at(argument);
}

}  // namespace clproof

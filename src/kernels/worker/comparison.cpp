#include "kernels/worker/comparison.hpp"

#include "kernels/comparing/comparer.hpp"
#include "kernels/worker/reference.hpp"

namespace clproof::kernels {
namespace {

// With the tested launch as its own reference.
bool makes_forbidden_write(KernelRequest request, const KernelSource& source,
                           TestContext& context) {
  request.description.reference.reset();
  for (Parameter& parameter : request.description.parameters)
    parameter.values = {request.macros.at(parameter.name)};
  request.reference_points = {0};
  return ComputedReference(request, source, context, {}).makes_forbidden_write();
}

// Every build starts from the same bytes, so that what a kernel leaves unwritten is equal too.
TestPlan comparable_plan(const BuiltKernel& built, const std::string& flags) {
  TestPlan plan = built.plan;
  plan.options.insert(0, flags + ' ');
  for (std::size_t index = 0; index < plan.buffers.size(); ++index) {
    PlanBuffer& buffer = plan.buffers[index];
    if (built.buffers[index]->is_unjudged_result) buffer.use = PlanBuffer::Use::result;
    if (!buffer.initial.empty()) continue;
    buffer.initial = make_array(buffer.type, buffer.count, [](std::size_t /*index*/) { return 0; });
    buffer.starts_undefined = true;
  }
  return plan;
}

}  // namespace

BuildComparison compare_builds(KernelRequest request, const OtherBuild& other,
                               TestContext& context) {
  using enum BuildComparison::Outcome;
  std::optional<DeviceAddress> elsewhere;
  if (!other.is_on_reference_device) request.reference_device.reset();
  if (request.reference_device) elsewhere = DeviceAddress::of(*request.reference_device);
  if (other.is_on_reference_device &&
      (!elsewhere || elsewhere == DeviceAddress::of(context.device())))
    return {absent};
  const KernelSource source(request.description, context.flags());
  BuiltKernel built{compile(request.description, source, request.macros, context)};
  if (other.is_about_writes && makes_forbidden_write(request, source, context)) return {agrees};
  ArgumentBinder(request.description, context).bind(built);
  const TestPlan plan = comparable_plan(built, context.flags());
  Sanitizer sanitizer(context);
  BuildComparer comparer(sanitizer, elsewhere);
  if (other.is_about_writes)
    return comparer.freedom_of(plan, other).value_or(BuildComparison{differs});
  const Contents theirs = comparer.run(plan, other);
  return comparer.compare(plan, other, comparer.run(plan, {}), theirs);
}

}  // namespace clproof::kernels

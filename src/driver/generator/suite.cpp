#include "core/base/patterns.hpp"
#include "core/base/text.hpp"
#include "driver/catalogue.hpp"
#include "driver/generator/passes.hpp"
#include "driver/rules.hpp"

#include <fmt/core.h>

namespace clproof::driver::generator {
namespace {

const Family& family_of(const std::string& name) {
  return item_named(families, split(name, "/").at(1));
}

KernelTree kernel_named(const std::string& name, std::uint64_t seed) {
  return generate(family_of(name), seed, std::stoull(split(name, "/").at(2)));
}

Requirements requirements_of(const Mix& mix) {
  Requirements requirements{
      .int64 = true, .newer_language = mix.sub_groups > 0, .sub_groups = mix.sub_groups > 0};
  require_type(requirements, mix.other_float);
  return requirements;
}

ShrunkCase shrink_kernel(const ShrinkRequest& request) {
  return shrink(kernel_named(request.name, request.seed), request);
}

std::size_t local_bytes_of(const KernelTree& tree) {
  std::size_t bytes = 0;
  for (const Node& node : tree.kernel().children.back().children) {
    if (node.kind == Kind::declare && node.children.empty()) bytes += node.type.size();
  }
  return bytes;
}

PlanResult run_kernel(const std::string& name, TestContext& context) {
  const KernelTree tree = kernel_named(name, context.seed());
  TestPlan plan = plan_of(tree);
  if (family_of(name).mix.sub_groups > 0)
    plan.options += ' ' + newer_language_option(context.device().info());
  const Extent& size = tree.range.local;
  const DeviceInfo& device = context.device().info();
  // A name must mean one kernel everywhere, so its launch is not fitted to the device.
  if (volume_of(size) > device.max_work_group_size ||
      !std::equal(size.begin(), size.end(), device.max_work_item_sizes.begin(),
                  std::less_equal()) ||
      local_bytes_of(tree) > device.local_memory_bytes ||
      volume_of(size) > context.kernel(plan, tree.kernel().name).work_group_info().max_size)
    return PlanResult::skip("the device cannot run that kernel in so large a work-group");
  return context.execute(plan);
}

class GeneratedSuite : public Suite {
 public:
  std::vector<CaseInfo> cases() const override {
    std::vector<CaseInfo> all;
    for (const Family& family : families) {
      const std::string stem = fmt::format("generated/{}", family.name);
      for (std::size_t number = 1; number <= family.kernels; ++number) {
        const std::string name = fmt::format("{}/{}", stem, number);
        all.push_back({.name = name,
                       .batch = name,
                       .requirements = requirements_of(family.mix),
                       .cost = 40,
                       .quick = number == 1,
                       .brief = true,
                       .family = stem,
                       .upsets_driver = true,
                       .numbered = true,
                       .shrink = shrink_kernel});
      }
    }
    return all;
  }

  RunCase build(const std::vector<std::string>& /*names*/, TestContext& context) override {
    return [&context](const std::string& name) { return run_kernel(name, context); };
  }
};

}  // namespace

TestPlan plan_of(const KernelTree& tree) {
  // Random code draws warnings, and PoCL prints their count.
  TestPlan plan{.source = source_of(tree), .options = std::string(trim("-w " + tree.options))};
  Launch launch{tree.kernel().name, tree.range};
  for (const std::vector<std::uint32_t>& words : interpret(tree)) {
    const Node& parameter = tree.kernel()[plan.buffers.size()];
    PlanBuffer buffer =
        PlanBuffer::input(parameter.name, Array(words, parameter.type.parts[0].scalar));
    if (!parameter.type.read_only) {
      buffer.expected = {buffer.initial};
      buffer.initial = std::vector(words.size(), initial_word);
    }
    launch.arguments.push_back(plan.add(buffer));
  }
  plan.launches = {launch};
  return plan;
}

}  // namespace clproof::driver::generator

std::unique_ptr<clproof::Suite> clproof::driver::make_generated_suite() {
  return std::make_unique<generator::GeneratedSuite>();
}

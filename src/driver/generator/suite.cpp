#include "core/base/text.hpp"
#include "driver/generator/kernel_plan.hpp"
#include "driver/generator/passes.hpp"
#include "driver/generator/shrink.hpp"
#include "driver/suites.hpp"
#include "harness/check/shrinking.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof::driver {
namespace {

generator::KernelTree kernel_named(const std::string& name, std::uint64_t seed) {
  const std::vector<std::string> parts = split(name, "/");
  const std::span families = generator::families();
  const auto family = std::find_if(families.begin(), families.end(),
                                   [&](const auto& each) { return each.name == parts.at(1); });
  return generate(*family, seed, parse_number<std::uint64_t>(parts.at(2)).value());
}

ShrunkCase shrink_kernel(const ShrinkRequest& request) {
  return shrink(kernel_named(request.name, request.seed), request);
}

std::size_t local_bytes_of(const generator::KernelTree& tree) {
  std::size_t bytes = 0;
  for (const generator::Node& node : tree.kernel().children.back().children) {
    if (node.kind == generator::Kind::declare && node.children.empty()) bytes += node.type.size();
  }
  return bytes;
}

PlanResult run_kernel(const std::string& name, TestContext& context) {
  const generator::KernelTree tree = kernel_named(name, context.seed());
  const TestPlan plan = plan_of(tree);
  const Launch& launch = plan.launches[0];
  const Extent& size = launch.range.local;
  // A name must mean one kernel everywhere, so its launch is not fitted to the device.
  const auto fits = [&](std::size_t most) {
    return generator::volume_of(size) <= most &&
           std::equal(size.begin(), size.end(), context.device().info().max_work_item_sizes.begin(),
                      std::less_equal());
  };
  constexpr const char* too_large = "the device cannot run that kernel in so large a work-group";
  const DeviceInfo& device = context.device().info();
  if (!fits(device.max_work_group_size) || local_bytes_of(tree) > device.local_memory_bytes)
    return PlanResult::skip(too_large);
  if (!fits(context.kernel(plan, launch.kernel).work_group_info().max_size))
    return PlanResult::skip(too_large);
  return context.execute(plan);
}

class GeneratedSuite : public Suite {
 public:
  std::vector<CaseInfo> cases() const override {
    std::vector<CaseInfo> all;
    for (const generator::Family& family : generator::families()) {
      const std::string stem = fmt::format("generated/{}", family.name);
      for (std::size_t number = 1; number <= family.kernels; ++number) {
        const std::string name = fmt::format("{}/{}", stem, number);
        all.push_back({.name = name,
                       .batch = name,
                       .requirements = {.int64 = true},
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

std::unique_ptr<Suite> make_generated_suite() { return std::make_unique<GeneratedSuite>(); }

}  // namespace clproof::driver

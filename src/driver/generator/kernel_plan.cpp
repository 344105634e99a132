#include "driver/generator/kernel_plan.hpp"

#include "core/base/text.hpp"
#include "driver/generator/interpreter.hpp"
#include "driver/generator/source.hpp"

namespace clproof::driver::generator {

TestPlan plan_of(const KernelTree& tree) {
  // Random code draws warnings, and PoCL prints their count.
  TestPlan plan{.source = source_of(tree), .options = std::string(trim("-w " + tree.options))};
  Launch launch{tree.kernel().name, tree.range};
  for (const std::vector<std::uint32_t>& words : interpret(tree)) {
    const Node& parameter = tree.kernel()[plan.buffers.size()];
    PlanBuffer buffer = PlanBuffer::input(parameter.name, words);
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

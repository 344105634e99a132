#include "kernels/worker/undeclared_scratch.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof::kernels {

void UndeclaredScratch::observe(const std::vector<std::shared_ptr<const BoundBuffer>>& buffers,
                                const TestPlan& plan, Execution& execution) {
  for (std::size_t buffer = 0; buffer < buffers.size(); ++buffer) {
    if (!buffers[buffer]->is_undeclared_scratch) continue;
    const Array values = execution.read_values(buffer);
    const auto is_changed = [filler = std::byte(plan.buffers[buffer].filler.value_or(0))](
                                std::byte each) { return each != filler; };
    // A struct's padding is never written, so any write will do for a buffer of structs.
    const std::size_t count = buffers[buffer]->holds_structs ? 1 : values.size();
    const std::size_t length = values.bytes().size() / count;
    std::vector<bool>& written = written_.try_emplace(buffer, count).first->second;
    for (std::size_t index = 0; index < count; ++index) {
      const std::span<const std::byte> bytes = values.bytes().subspan(index * length, length);
      if (std::any_of(bytes.begin(), bytes.end(), is_changed)) written[index] = true;
    }
  }
}

std::optional<PlanResult> UndeclaredScratch::failure(const TestPlan& plan) const {
  for (const auto& [buffer, written] : written_) {
    const std::size_t index = std::find(written.begin(), written.end(), false) - written.begin();
    if (index == written.size()) continue;
    const std::string text =
        fmt::format("{}[{}] was never written; if it is not an output, give it scratch = true",
                    plan.buffers[buffer].name, index);
    return PlanResult{.verdict = Verdict::of(false, text),
                      .location = {buffer, index, Symptom::missing_write}};
  }
  return std::nullopt;
}

}  // namespace clproof::kernels

#include "kernels/worker/sanitizing.hpp"

#include "kernels/sanitizer/sanitizer.hpp"
#include "kernels/worker/binding.hpp"

#include <stdexcept>

namespace clproof::kernels {

Sanitization sanitize_compiled(const CompiledKernel& kernel, const KernelDescription& description,
                               TestContext& context) {
  BuiltKernel built{kernel};
  ArgumentBinder(description, context).bind(built);
  for (std::size_t index = 0; index < built.buffers.size(); ++index) {
    if (built.buffers[index]->is_unjudged_result)
      built.plan.buffers[index].use = PlanBuffer::Use::result;
  }

  context.announce_stage(JobStage::optional, "in the sanitizer");
  Sanitization found;
  try {
    found = Sanitizer(context).sanitize(built.plan, description.code);
  } catch (const std::exception& error) {
    // The arguments have been bound, so not even a lack of memory is the user's mistake.
    throw std::runtime_error(error.what());
  }
  context.announce_stage(JobStage::none);

  const std::vector<std::string>& unread = found.unread_arguments;
  for (const auto& bound : built.buffers) {
    const std::string& name = bound->buffer.name;
    if (bound->is_undeclared_scratch &&
        std::find(unread.begin(), unread.end(), name) != unread.end())
      found.unverified_outputs.push_back(name);
  }
  return found;
}

}  // namespace clproof::kernels

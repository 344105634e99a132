#include "kernels/sanitizer/launcher.hpp"

#include <fmt/format.h>

namespace clproof::kernels::sanitizer {

Launcher::Launcher(const Instrumented& kernel, LoadedLaunch& loaded, const Range& range,
                   bool is_compact)
    : instrumented_(kernel),
      plan_(loaded.plan),
      launch_(loaded.launch),
      context_(loaded.context),
      queue_(loaded.queue),
      memory_(loaded.memory),
      range_(range),
      shadows_(kernel, plan_, range, context_.device().info()),
      layout_{.cells = shadows_.cells_at_once,
              .local_words = static_cast<unsigned>(shadows_.local_words)},
      kernel_(loaded.build(fmt::format("{}#define CLP_IS_COMPACT {:d}\n{}", shadows_.macros,
                                       is_compact, kernel.source))) {
  context_.announce(Phase::host);
  add_arguments();
}

void Launcher::add_arguments() {
  const Context& context = context_.context();
  memory_.set_arguments(kernel_, launch_);
  const auto index = static_cast<unsigned>(launch_.arguments.size());
  device_layout_ = {context, 1};
  shadows_.arguments.emplace_back();  // A buffer cannot be empty.
  device_arguments_ = {context, shadows_.arguments};
  sink_ = {context, std::vector<std::byte>(2 * instrumented_.sink_bytes)};
  global_shadow_ = {context, layout_.cells * shadows_.words_per_cell};
  kernel_.set_argument(index, device_layout_);
  kernel_.set_argument(index + 1, device_arguments_);
  kernel_.set_argument(index + 4, sink_);
  kernel_.set_argument(index + 5, global_shadow_);
  const std::size_t words = std::max(layout_.local_words, 1U);
  if (shadows_.groups_at_once == 0)
    return kernel_.set_argument(index + 6, LocalMemory{words * sizeof(cl_uint)});
  local_shadow_ = {context, shadows_.groups_at_once * words};
  kernel_.set_argument(index + 6, local_shadow_);
}

void Launcher::restore_buffers(bool all) {
  std::set<std::size_t> chosen;
  for (const PointerArgument& pointer : instrumented_.arguments) {
    const Argument& given = launch_.arguments.at(pointer.index);
    if (given.kind == Argument::Kind::buffer && pointer.grain != 0) chosen.insert(given.number);
  }
  for (std::size_t index = 0; index < plan_.buffers.size(); ++index) {
    const PlanBuffer& buffer = plan_.buffers[index];
    if (!all && !buffer.image && !chosen.contains(index)) continue;
    if (!buffer.initial.empty()) {
      memory_.write(index, buffer.initial.bytes());
    } else if (buffer.image) {
      memory_.write(index, std::vector<std::byte>(buffer.bytes()));
    } else {
      queue_.fill(memory_.whole(index), std::byte{0}).wait();
    }
  }
}

void Launcher::launch_in_parts() {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    layout_.groups[axis] = static_cast<unsigned>(
        axis < range_.global.size() ? range_.global[axis] / range_.local[axis] : 1);
    layout_.offset[axis] =
        static_cast<unsigned>(axis < range_.offset.size() ? range_.offset[axis] : 0);
  }
  for (std::size_t first = 0; first < shadows_.all_groups; first += shadows_.groups_at_once) {
    layout_.first_group = static_cast<unsigned>(first);
    queue_.write(device_layout_, std::span(&layout_, 1));
    Range part{range_.local, range_.local};
    part.global[0] *= std::min(shadows_.groups_at_once, shadows_.all_groups - first);
    seconds_ += queue_.launch(kernel_, part).seconds();
  }
}

clp_summary Launcher::run(unsigned pass, const std::vector<clp_moment>& watched,
                          std::vector<clp_example>& examples) {
  const Buffer<clp_summary> summary(context_.context(), std::vector<clp_summary>(1));
  const Buffer<clp_example> device_examples =
      examples.empty() ? Buffer<clp_example>() : Buffer<clp_example>(context_.context(), examples);
  const auto first = static_cast<unsigned>(launch_.arguments.size());
  kernel_.set_argument(first + 2, summary);
  kernel_.set_argument(first + 3, device_examples);
  layout_.pass = pass;
  layout_.watches = static_cast<unsigned>(watched.size());
  std::ranges::copy(watched, layout_.watched);
  seconds_ = 0;
  for (layout_.first_cell = 0; layout_.first_cell < std::max<std::size_t>(shadows_.all_cells, 1);
       layout_.first_cell += layout_.cells) {
    context_.announce(Phase::host);
    restore_buffers(!has_run_);
    context_.announce(std::exchange(has_run_, true) ? Phase::launch : Phase::first_launch);
    seconds_ += queue_.fill(global_shadow_, 0U).seconds();
    if (shadows_.groups_at_once != 0) {
      launch_in_parts();
      continue;
    }
    queue_.write(device_layout_, std::span(&layout_, 1));
    seconds_ += queue_.launch(kernel_, range_).seconds();
  }
  context_.announce(Phase::host);
  if (!examples.empty()) queue_.read(device_examples, examples);
  return queue_.read(summary)[0];
}

}  // namespace clproof::kernels::sanitizer

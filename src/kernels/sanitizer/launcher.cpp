#include "kernels/sanitizer/launcher.hpp"

#include "harness/plan/guarded_buffer.hpp"
#include "kernels/sanitizer/parsing/clang.hpp"

#include <fmt/format.h>

#include <numeric>

namespace clproof::kernels::sanitizer {
namespace {

// Small launches are not worth splitting.
constexpr std::size_t min_shadow_bytes = 16 << 20;
constexpr std::size_t shadow_bytes_per_byte = 3;

std::size_t product_of(const Extent& extent) {
  return std::accumulate(extent.begin(), extent.end(), std::size_t{1}, std::multiplies<>());
}

std::size_t bytes_in(const PlanBuffer& buffer) { return buffer.size() * size_of(buffer.type); }

}  // namespace

Launcher::Launcher(const Instrumented& kernel, const std::string& options, const TestPlan& plan,
                   TestContext& context, bool is_compact)
    : instrumented_(kernel),
      plan_(plan),
      launch_(plan.launches.at(0)),
      context_(context),
      queue_(context.context()),
      range_(launch_.range),
      kernel_(build(options, is_compact)) {
  context.announce(Phase::host);
  add_arguments();
}

Kernel Launcher::build(const std::string& options, bool is_compact) {
  const std::string macros = lay_out() + fmt::format("#define CLP_IS_COMPACT {:d}\n", is_compact);
  context_.announce(Phase::build);
  return {Program(context_.context(), macros + instrumented_.source,
                  {.flags = options, .cache_directory = {}, .check_arguments = false}),
          instrumented_kernel_name};
}

std::string Launcher::lay_out() {
  const DeviceInfo& device = context_.device().info();
  const std::size_t items = product_of(range_.global);
  if (items >= UINT32_MAX) throw Obstacle("it has 2^32 work-items or more");
  all_cells_ = instrumented_.global_cells;
  std::size_t local_cells = instrumented_.local_cells;
  std::size_t local_bytes = instrumented_.local_bytes;
  for (const PointerArgument& pointer : instrumented_.arguments) {
    const Argument& given = launch_.arguments.at(pointer.index);
    std::size_t& cells = pointer.space == clp_local ? local_cells : all_cells_;
    clp_argument& argument = arguments_.emplace_back(clp_argument{.first_cell = cells});
    if (given.kind == Argument::Kind::local_memory) local_bytes += argument.bytes = given.number;
    if (given.kind == Argument::Kind::buffer) {
      const PlanBuffer& buffer = plan_.buffers.at(given.number);
      argument.bytes = bytes_in(buffer);
      argument.flags = (buffer.initial.empty() ? 0 : clp_starts_defined) |
                       (buffer.use == PlanBuffer::Use::scratch ? clp_is_scratch : 0);
    }
    if (pointer.grain != 0) cells += (argument.bytes + pointer.grain - 1) / pointer.grain;
  }
  if (local_bytes > device.local_memory_bytes)
    throw Obstacle(
        fmt::format("it leaves too little local memory for the checks, which need {} bytes more",
                    local_bytes - device.local_memory_bytes));

  const bool by_group = instrumented_.orders_global_memory || items > 1U << clp_owner_bits;
  const std::size_t levels = instrumented_.has_sub_group_barriers ? 2 : 1;
  const std::size_t local_words = levels + (instrumented_.reports ? 1 : 0);
  global_words_ = local_words + 1 - (by_group ? 0 : levels);
  layout_.local_words = static_cast<unsigned>(local_cells * local_words);
  const std::size_t local_shadow_bytes = layout_.local_words * sizeof(cl_uint);
  // Drivers pad each argument in local memory.
  const std::size_t padding = 128 * (arguments_.size() + 1);
  const bool in_parts = local_bytes + local_shadow_bytes + padding > device.local_memory_bytes;

  std::size_t budget = 0;
  for (const PlanBuffer& buffer : plan_.buffers) budget += shadow_bytes_per_byte * bytes_in(buffer);
  const std::size_t spare =
      device.global_memory_bytes -
      std::min<std::size_t>(device.global_memory_bytes, budget / shadow_bytes_per_byte);
  budget = std::max(std::min<std::size_t>({budget, spare / 2, device.max_buffer_bytes}),
                    min_shadow_bytes) /
           (in_parts ? 2 : 1);
  layout_.cells = std::clamp<std::size_t>(all_cells_, 1, budget / sizeof(cl_uint) / global_words_);
  if (in_parts) {
    if (range_.local.empty()) {
      range_.local.assign(range_.global.size(), 1);
      range_.local[0] = std::gcd(range_.global[0], 256);
    }
    groups_at_once_ =
        std::max<std::size_t>(budget / std::max<std::size_t>(local_shadow_bytes, 1), 1);
  }
  Extent group = range_.local;
  group.resize(3, 1);
  all_groups_ = items / product_of(group);
  if (!range_.local.empty() && all_groups_ > 1U << (clp_owner_bits - 1))
    throw Obstacle("it has over 2^25 work-groups");
  return fmt::format(
      "#define CLP_IN_PARTS {:d}\n#define CLP_BY_GROUP {:d}\n#define CLP_LOCAL_WORDS {}\n"
      "#define CLP_GLOBAL_WORDS {}\n#define CLP_ON_CPU {:d}\n{}\n",
      in_parts, by_group, local_words, global_words_, device.type == DeviceType::cpu,
      range_.local.empty() ? "" : fmt::format("#define CLP_LOCAL_SIZE {}", fmt::join(group, ", ")));
}

void Launcher::add_arguments() {
  const Context& context = context_.context();
  for (const PlanBuffer& buffer : plan_.buffers) buffers_.emplace_back(context, bytes_in(buffer));
  unsigned index = 0;
  for (const Argument& argument : launch_.arguments) {
    if (argument.kind == Argument::Kind::buffer) {
      kernel_.set_argument(index++, buffers_.at(argument.number));
    } else {
      set_unless_buffer(kernel_, index++, argument, plan_);
    }
  }
  device_layout_ = {context, 1};
  arguments_.emplace_back();  // A buffer cannot be empty.
  device_arguments_ = {context, arguments_};
  sink_ = {context, std::vector<std::byte>(2 * instrumented_.sink_bytes)};
  global_shadow_ = {context, layout_.cells * global_words_};
  kernel_.set_argument(index, device_layout_);
  kernel_.set_argument(index + 1, device_arguments_);
  kernel_.set_argument(index + 4, sink_);
  kernel_.set_argument(index + 5, global_shadow_);
  const std::size_t words = std::max(layout_.local_words, 1U);
  if (groups_at_once_ == 0)
    return kernel_.set_argument(index + 6, LocalMemory{words * sizeof(cl_uint)});
  local_shadow_ = {context, std::min(groups_at_once_, all_groups_) * words};
  kernel_.set_argument(index + 6, local_shadow_);
}

void Launcher::restore_buffers(bool all) {
  for (const PointerArgument& pointer : instrumented_.arguments) {
    const Argument& given = launch_.arguments.at(pointer.index);
    if (given.kind != Argument::Kind::buffer || (!all && pointer.grain == 0)) continue;
    const PlanBuffer& buffer = plan_.buffers.at(given.number);
    if (buffer.initial.empty()) {
      queue_.fill(buffers_[given.number], std::byte{0}).wait();
    } else if (buffer.size() == buffer.count) {
      queue_.write(buffers_[given.number], buffer.initial.bytes());
    } else {
      queue_.write(buffers_[given.number], GuardedBuffer(buffer, 0).bytes());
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
  for (std::size_t first = 0; first < all_groups_; first += groups_at_once_) {
    layout_.first_group = static_cast<unsigned>(first);
    queue_.write(device_layout_, std::span(&layout_, 1));
    Range part{range_.local, range_.local};
    part.global[0] *= std::min(groups_at_once_, all_groups_ - first);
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
  for (layout_.first_cell = 0; layout_.first_cell < std::max<std::size_t>(all_cells_, 1);
       layout_.first_cell += layout_.cells) {
    context_.announce(Phase::host);
    restore_buffers(!has_run_);
    context_.announce(std::exchange(has_run_, true) ? Phase::launch : Phase::first_launch);
    seconds_ += queue_.fill(global_shadow_, 0U).seconds();
    if (groups_at_once_ != 0) {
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

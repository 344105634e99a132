#include "harness/plan/executor.hpp"

#include "core/base/temporary_folder.hpp"
#include "core/runtime/calls.hpp"
#include "core/runtime/features.hpp"
#include "core/runtime/includes.hpp"
#include "core/runtime/program_file.hpp"

namespace clproof {
namespace {

Program build_program(const Context& context, const TestPlan& plan, BuildOptions options) {
  options.check_arguments = false;  // The plan has all the options, so that a reproducer does.
  if (!plan.options.empty()) options.flags += ' ' + plan.options;
  const NoCurrentHeaders confined(plan.source);
  Program program(context, plan.source, options);
  if (!plan.through_binary) return program;
  const TemporaryFolder folder;
  options.binary = folder.path() / "program.bin";
  program.save(options.binary);
  return {context, plan.source, options};
}

}  // namespace

PlanProgram::PlanProgram(const Context& context, const TestPlan& plan, const BuildOptions& options)
    : identity_{plan.source, plan.options, plan.through_binary},
      program_(build_program(context, plan, options)),
      queue_(context) {}

bool PlanProgram::serves(const TestPlan& plan) const {
  return plan.source == identity_.source && plan.options == identity_.options &&
         plan.through_binary == identity_.through_binary;
}

Kernel& PlanProgram::kernel(const std::string& name) {
  return kernels_.try_emplace(name, program_, name).first->second;
}

Execution::Execution(PlanProgram& program, const TestPlan& plan) : program_(program), plan_(plan) {
  allocations_.reserve(plan.buffers.size());
  for (const PlanBuffer& buffer : plan.buffers) allocations_.push_back(allocate(buffer));
}

Execution::Allocation Execution::allocate(const PlanBuffer& buffer) const {
  const Context& context = program_.queue().context();
  // No larger than it must be, so that a checking driver sees any read past its end.
  const std::size_t bytes = buffer.bytes();
  Allocation allocation;
  if (buffer.initial.empty() && !buffer.is_output()) {
    allocation.whole = Buffer<std::byte>(context, bytes);
    return allocation;
  }
  const std::size_t guard = guard_bytes(plan_, buffer, buffer_alignment_of(context.device()));
  GuardedBuffer guarded(buffer, guard);
  if (guard == 0) {
    allocation.whole = Buffer<std::byte>(context, guarded.bytes());
  } else {
    // Given at its creation, the guards' contents may not reach an NVIDIA GPU before a kernel that
    // takes only the sub-buffer.
    allocation.whole = Buffer<std::byte>(context, guarded.bytes().size());
    program_.queue().write(allocation.whole, guarded.bytes());
  }
  if (buffer.is_output()) allocation.expected.emplace(std::move(guarded)).set_expected();
  if (guard == 0) return allocation;
  const cl_buffer_region region{guard, bytes};
  cl_int status = CL_SUCCESS;
  cl_mem inner = clCreateSubBuffer(allocation.whole.handle(), 0, CL_BUFFER_CREATE_TYPE_REGION,
                                   &region, &status);
  check(status, "clCreateSubBuffer", context.device());
  allocation.inner.reset(inner, clReleaseMemObject);
  return allocation;
}

void set_unless_buffer(Kernel& kernel, unsigned index, const Argument& argument,
                       const TestPlan& plan) {
  switch (argument.kind) {
    case Argument::Kind::value:
      return kernel.set_bytes(index, argument.value.bytes().size(), argument.value.bytes().data());
    case Argument::Kind::null:
      return kernel.set_argument(index, Memory());
    case Argument::Kind::local_memory:
      return kernel.set_argument(index, LocalMemory{argument.number});
    case Argument::Kind::item_count:
      return kernel.set_argument(index, static_cast<cl_uint>(plan.items * argument.number));
    case Argument::Kind::buffer:
      return;
  }
}

void Execution::set_argument(Kernel& kernel, unsigned index, const Argument& argument) const {
  if (argument.kind != Argument::Kind::buffer)
    return set_unless_buffer(kernel, index, argument, plan_);
  const Allocation& allocation = allocations_.at(argument.number);
  const std::array<cl_mem, 1> handle{allocation.inner ? allocation.inner.get()
                                                      : allocation.whole.handle()};
  kernel.set_bytes(index, sizeof handle, handle.data());
}

double Execution::run(PlanProgram& program, const std::vector<Launch>& launches) {
  has_run_ = true;
  double seconds = 0;
  for (const Launch& launch : launches) {
    Kernel& kernel = program.kernel(launch.kernel);
    for (unsigned index = 0; index < launch.arguments.size(); ++index) {
      set_argument(kernel, index, launch.arguments[index]);
    }
    seconds += program.queue().launch(kernel, launch.range).seconds();
  }
  return seconds;
}

void Execution::restore(Restore which) {
  Queue& queue = program_.queue();
  for (std::size_t index = 0; has_run_ && index < allocations_.size(); ++index) {
    const PlanBuffer& buffer = plan_.buffers[index];
    if (!buffer.is_output() || buffer.use == PlanBuffer::Use::input ||
        (which == Restore::initial_values && buffer.initial.empty()))
      continue;
    Allocation& allocation = allocations_[index];
    if (allocation.pristine.size() == 0) {
      const std::size_t guard =
          guard_bytes(plan_, buffer, buffer_alignment_of(queue.context().device()));
      allocation.pristine = {queue.context(), GuardedBuffer(buffer, guard).bytes()};
    }
    queue.copy(allocation.pristine, allocation.whole).wait();
  }
}

PlanResult Execution::verify(std::string* digest) {
  PlanResult result;
  for (std::size_t buffer = 0; buffer < allocations_.size(); ++buffer) {
    const Allocation& allocation = allocations_[buffer];
    if (!allocation.expected) continue;
    const auto memory = std::make_unique_for_overwrite<std::byte[]>(allocation.whole.size());
    const std::span actual(memory.get(), allocation.whole.size());
    // Otherwise a read that did nothing could leave an earlier plan's right answers here.
    actual.front() = ~allocation.expected->bytes().front();
    program_.queue().read(allocation.whole, actual);
    if (digest != nullptr && plan_.buffers[buffer].use == PlanBuffer::Use::result) {
      *digest += clproof::digest({reinterpret_cast<const char*>(actual.data()), actual.size()});
    }
    result += judge(plan_, buffer, *allocation.expected, actual);
  }
  return result;
}

Array Execution::read(std::size_t buffer) {
  const PlanBuffer& described = plan_.buffers.at(buffer);
  const Array whole(program_.queue().read(allocations_[buffer].whole), described.type);
  return whole.slice((whole.size() - described.size()) / 2, described.size());
}

Array Execution::read_values(std::size_t buffer) {
  const PlanBuffer& described = plan_.buffers.at(buffer);
  const Layout& layout = described.layout;
  Array all = read(buffer);
  if (all.size() == described.count) return all;
  std::vector<std::byte> values;
  for (std::size_t start = layout.offset; start < all.size(); start += layout.stride) {
    const std::span<const std::byte> run = all.slice(start, layout.length).bytes();
    values.insert(values.end(), run.begin(), run.end());
  }
  return {std::move(values), described.type};
}

}  // namespace clproof

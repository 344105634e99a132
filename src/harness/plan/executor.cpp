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

Execution::Execution(PlanProgram& program, const TestPlan& plan)
    : program_(program), plan_(plan), memory_(program.queue(), plan) {
  allocations_.reserve(plan.buffers.size());
  for (const PlanBuffer& buffer : plan.buffers) {
    Allocation& allocation = allocations_.emplace_back();
    if (buffer.initial.empty() && !buffer.is_output()) {
      memory_.add();
      continue;
    }
    const std::size_t guard = guard_of(buffer);
    GuardedBuffer guarded(buffer, guard);
    memory_.add(guarded.bytes(), guard);
    if (buffer.is_output()) allocation.expected.emplace(std::move(guarded)).set_expected();
  }
}

std::size_t Execution::guard_of(const PlanBuffer& buffer) const {
  return guard_bytes(plan_, buffer, buffer_alignment_of(program_.queue().context().device()));
}

double Execution::run(PlanProgram& program, const std::vector<Launch>& launches) {
  has_run_ = true;
  double seconds = 0;
  for (const Launch& launch : launches) {
    Kernel& kernel = program.kernel(launch.kernel);
    memory_.set_arguments(kernel, launch);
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
    if (buffer.image) {
      memory_.write(index, GuardedBuffer(buffer, 0).bytes());
      continue;
    }
    Buffer<std::byte>& pristine = allocations_[index].pristine;
    if (pristine.size() == 0)
      pristine = {queue.context(), GuardedBuffer(buffer, guard_of(buffer)).bytes()};
    queue.copy(pristine, memory_.whole(index)).wait();
  }
}

PlanResult Execution::verify(std::string* digest) {
  PlanResult result;
  for (std::size_t buffer = 0; buffer < allocations_.size(); ++buffer) {
    const Allocation& allocation = allocations_[buffer];
    if (!allocation.expected) continue;
    const PlanBuffer& output = plan_.buffers[buffer];
    const std::size_t bytes = allocation.expected->bytes().size();
    const auto memory = std::make_unique_for_overwrite<std::byte[]>(bytes);
    const std::span actual(memory.get(), bytes);
    // Otherwise a read that did nothing could leave an earlier plan's right answers here.
    actual.front() = ~allocation.expected->bytes().front();
    memory_.read(buffer, actual);
    if (output.unordered != 0)
      std::ranges::copy(read_values(buffer).bytes(), &actual[guard_of(output)]);
    if (digest != nullptr && output.use == PlanBuffer::Use::result) {
      *digest += clproof::digest({reinterpret_cast<const char*>(actual.data()), actual.size()});
    }
    result += judge(plan_, buffer, *allocation.expected, actual);
  }
  return result;
}

}  // namespace clproof

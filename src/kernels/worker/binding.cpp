#include "kernels/worker/binding.hpp"

#include "core/runtime/features.hpp"
#include "core/runtime/group_size.hpp"

#include <cmath>

namespace clproof::kernels {
namespace {

using Use = PlanBuffer::Use;

bool is_buffer(const DeclaredArgument& declared) {
  return declared.space == AddressSpace::global || declared.space == AddressSpace::constant ||
         declared.is_image();
}

std::string owner_of(const KernelDescription& description, const std::string& entry) {
  const std::string& shared = description.arguments.at(entry).buffer;
  return shared.empty() ? entry : shared;
}

Argument sampler_for(const ArgumentDescription& entry) {
  if (!entry.sampler)
    entry.location.refuse("the kernel takes a sampler, such as { addressing = \"clamp\" }");
  return {.kind = Argument::Kind::sampler, .sampler = entry.sampler.value()};
}

// The entries that need memory, each declared as by the first argument that takes it whole, or
// else a part of it. One is const only if all those arguments are.
Signature owners_in(const KernelDescription& description, const CompiledKernel& kernel) {
  const std::vector<const KernelCall*> calls = description.calls(kernel.is_reference);
  Signature owners;
  std::set<std::string> taken_whole;
  for (std::size_t launch = 0; launch < calls.size(); ++launch) {
    for (DeclaredArgument declared : kernel.kernels[launch].signature) {
      const std::string entry = calls[launch]->entry_for(declared.name);
      if (!is_buffer(declared) || description.arguments.at(entry).is_null) continue;
      declared.name = owner_of(description, entry);
      auto owner = std::ranges::find(owners, declared.name, &DeclaredArgument::name);
      if (owner == owners.end()) owner = owners.insert(owner, declared);
      declared.is_const = owner->is_const &= declared.is_const;
      if (declared.name == entry && taken_whole.insert(entry).second) *owner = declared;
    }
  }
  return owners;
}

// An entry with only a size is an output unless another has expected values and there is no
// reference kernel. If that leaves none, the kernel must work in place.
std::vector<Use> uses_of(const KernelDescription& description, const Signature& signature) {
  const bool has_expectations =
      !description.reference &&
      std::any_of(description.arguments.begin(), description.arguments.end(),
                  [](const auto& each) { return each.second.expect.has_value(); });
  std::vector<Use> uses(signature.size(), Use::input);
  std::vector<std::size_t> writable;
  for (std::size_t index = 0; index < uses.size(); ++index) {
    const DeclaredArgument& declared = signature[index];
    const ArgumentDescription& entry = description.arguments.at(declared.name);
    if (!entry.has_memory()) continue;
    if (declared.is_const && (entry.output || !entry.has_contents())) {
      entry.location.refuse(
          fmt::format("the kernel takes {}, which it cannot write; give it file, values, fill or "
                      "random, and no expectation",
                      declared.text()));
    }
    if (!entry.has_contents()) uses[index] = has_expectations ? Use::scratch : Use::result;
    if (entry.scratch) uses[index] = Use::scratch;
    if (entry.output) uses[index] = Use::result;
    if (uses[index] == Use::input && !declared.is_const) writable.push_back(index);
  }
  if (std::find(uses.begin(), uses.end(), Use::result) != uses.end()) return uses;
  if (writable.empty())
    description.arguments_location.refuse(
        "no argument is an output, so there is nothing to verify");
  for (const std::size_t index : writable) uses[index] = Use::result;
  return uses;
}

}  // namespace

Argument ArgumentBinder::value_for(const ArgumentDescription& entry,
                                   const DeclaredArgument& declared) {
  const ElementType type = element_type_of(entry, declared);
  if (entry.lanes.empty()) {
    Array value =
        entry.initial && !entry.output ? initial_values(*entry.initial, type, 1) : Array();
    const bool is_vector = declared.width > 1 && value.size() == declared.width;
    if (value.empty() || (declared.scalar && !is_vector)) {
      entry.location.refuse(
          fmt::format("the kernel takes {}, not a buffer; give it {}", type.declaration,
                      declared.scalar ? "a number" : "one record in a .npy file"));
    }
    if (declared.width != 3) return {.value = value};
    return {.value = make_array(value.type(), 4,
                                [&](std::size_t lane) { return value.bits(lane % 3); })};
  }
  if (entry.lanes.size() != 1 && entry.lanes.size() != type.width) {
    entry.location.refuse(
        fmt::format("the kernel takes {}, not a list of {}", type.declaration, entry.lanes.size()));
  }
  std::vector<GivenNumber> lanes(type.width == 3 ? 4 : type.width);
  for (std::size_t lane = 0; lane < type.width; ++lane) {
    const Formula& formula = entry.lanes[lane % entry.lanes.size()];
    const Number number = evaluator_.value(formula);
    // A fraction has no negative zero.
    lanes[lane] = formula.number.value_or(number.rounded());
    const long double value = lanes[lane].value;
    // Rounding to a double could make a large fraction whole, or a huge number infinite.
    const bool is_lost = type.scalar && is_float(*type.scalar)
                             ? number.is_whole() && std::isinf(value)
                             : !number.is_whole() && value == std::floor(value);
    if (is_lost)
      entry.location.refuse(fmt::format("the kernel takes {}, which cannot hold {}",
                                        type.declaration,
                                        std::isinf(value) ? "so large a number" : number.text()));
  }
  return {.value = numbers_as(lanes, type, entry.location)};
}

Argument ArgumentBinder::local_memory_for(const ArgumentDescription& entry,
                                          const DeclaredArgument& declared) {
  const ElementType type = element_type_of(entry, declared);
  if (!entry.size || entry.has_contents() || entry.output || !type.scalar) {
    entry.location.refuse(fmt::format("the kernel takes {}, which needs a size{} and nothing else",
                                      type.declaration, type.scalar ? "" : ", a type"));
  }
  const std::size_t count = evaluator_.count(*entry.size);
  return Argument::local_memory((type.width == 3 ? (count + 2) / 3 * 4 : count) *
                                size_of(*type.scalar));
}

Argument ArgumentBinder::memory_for(const std::string& name, const DeclaredArgument& declared,
                                    const TestPlan& plan) {
  const ArgumentDescription& entry = description_.arguments.at(name);
  if (entry.is_null && !declared.is_image()) return Argument::null();
  const auto owner =
      std::ranges::find(plan.buffers, owner_of(description_, name), &PlanBuffer::name);
  const bool is_part = !entry.buffer.empty() && (entry.start || entry.size);
  if (entry.is_null || owner->image.has_value() != declared.is_image() || (is_part && owner->image))
    entry.location.refuse(
        fmt::format("the kernel takes {}, which this cannot be", declared.text()));
  Argument argument{.kind = Argument::Kind::buffer,
                    .number = static_cast<std::size_t>(owner - plan.buffers.begin())};
  if (!is_part) return argument;
  const std::size_t start = entry.start ? evaluator_.count(*entry.start, 0) : 0;
  const std::size_t end = entry.size ? start + evaluator_.count(*entry.size) : owner->size();
  if (start >= end || end > owner->size()) {
    throw entry.location.invalid(fmt::format("it does not lie within {}, which has {}", owner->name,
                                             count_of(owner->size(), "value")));
  }
  argument.part_origin = start * size_of(owner->type);
  argument.part_bytes = (end - start) * size_of(owner->type);
  if (const std::size_t step = buffer_alignment_of(context_.device());
      argument.part_origin % step != 0) {
    throw entry.location.invalid(
        fmt::format("it starts at byte {}, but this device needs a multiple of {}",
                    argument.part_origin, step));
  }
  return argument;
}

Range ArgumentBinder::range_for(const KernelCall& call, const DeclaredKernel& kernel) {
  const DeviceInfo& device = context_.device().info();
  Range range = evaluator_.range(call, device);
  // NVIDIA's driver gives 256 as every kernel's limit, yet launches more, so the launch decides.
  WorkGroupInfo limits = kernel_->program->kernel(kernel.name).work_group_info();
  limits.max_size = std::max(limits.max_size, device.max_work_group_size);
  if (call.local.empty() && limits.required_size[0] != 0) {
    range.local.assign(limits.required_size.begin(),
                       limits.required_size.begin() + std::ssize(call.global));
  }
  if (const std::string problem = group_size_problem(range, device, &limits); !problem.empty()) {
    throw(call.local.empty() ? call.global : call.local)[0].location.invalid(problem);
  }
  return range;
}

std::vector<Argument> ArgumentBinder::arguments_for(const KernelCall& call,
                                                    const DeclaredKernel& kernel,
                                                    const TestPlan& plan) {
  const DeviceInfo& device = context_.device().info();
  std::vector<Argument> arguments;
  std::uint64_t local_bytes =
      kernel_->program->kernel(kernel.name).work_group_info().local_memory_bytes;
  for (const DeclaredArgument& declared : kernel.signature) {
    const std::string name = call.entry_for(declared.name);
    const ArgumentDescription& entry = description_.arguments.at(name);
    if (is_buffer(declared)) {
      arguments.push_back(memory_for(name, declared, plan));
    } else if (declared.space == AddressSpace::local) {
      local_bytes += arguments.emplace_back(local_memory_for(entry, declared)).number;
    } else if (declared.is_sampler()) {
      arguments.push_back(sampler_for(entry));
    } else {
      arguments.push_back(value_for(entry, declared));
    }
  }
  if (local_bytes > device.local_memory_bytes) {
    throw call.location.invalid(
        fmt::format("it needs {} bytes of local memory, but the device has {}", local_bytes,
                    device.local_memory_bytes));
  }
  return arguments;
}

void ArgumentBinder::bind(BuiltKernel& built) {
  context_.announce(Phase::host);
  kernel_ = &built.kernel;
  evaluator_.set(kernel_->macros);
  const std::vector<const KernelCall*> calls = description_.calls(kernel_->is_reference);
  // An impossible launch is refused before any buffer costs a run of the reference.
  std::vector<Range> ranges;
  ranges.reserve(calls.size());
  for (std::size_t launch = 0; launch < calls.size(); ++launch)
    ranges.push_back(range_for(*calls[launch], kernel_->kernels[launch]));
  const Signature owners = owners_in(description_, *kernel_);
  const std::vector<Use> uses = uses_of(description_, owners);
  built.plan = kernel_->source;
  built.buffers.clear();
  for (std::size_t index = 0; index < owners.size(); ++index) {
    const DeclaredArgument& declared = owners[index];
    built.buffers.push_back(
        buffer_for(description_.arguments.at(declared.name), declared, uses[index]));
    built.plan.add(built.buffers.back()->buffer);
  }
  for (std::size_t launch = 0; launch < calls.size(); ++launch) {
    const DeclaredKernel& kernel = kernel_->kernels[launch];
    built.plan.launches.push_back(
        {kernel.name, ranges[launch], arguments_for(*calls[launch], kernel, built.plan)});
  }
}

}  // namespace clproof::kernels

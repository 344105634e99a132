#include "kernels/worker/binding.hpp"

#include "core/runtime/features.hpp"
#include "core/runtime/group_size.hpp"
#include "core/runtime/program_file.hpp"
#include "kernels/worker/bounds.hpp"
#include "kernels/worker/reference.hpp"

#include <cmath>

namespace clproof::kernels {
namespace {

using Use = PlanBuffer::Use;

// A guard is long enough for a stray work-group or row.
constexpr std::size_t min_guard_bytes = 16 << 10;
constexpr std::size_t max_guard_bytes = 256 << 10;

bool is_buffer(const DeclaredArgument& declared) {
  return declared.space == AddressSpace::global || declared.space == AddressSpace::constant ||
         declared.is_image();
}

bool is_bytes(const DeclaredArgument& declared) {
  return declared.space != AddressSpace::value && declared.scalar && size_of(*declared.scalar) == 1;
}

const std::string& owner_of(const KernelDescription& description, const std::string& entry) {
  const std::string& shared = description.arguments.at(entry).buffer;
  return shared.empty() ? entry : shared;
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

TestPlan with_fill_pattern(TestPlan plan, FillPattern pattern) {
  // Nearby buffers differ, so that a copy from one's guard to another's shows.
  unsigned index = 0;
  for (PlanBuffer& buffer : plan.buffers) {
    buffer.filler = static_cast<std::uint8_t>(
        (buffer.use == PlanBuffer::Use::input ? pattern.inputs : pattern.others) + index++ % 8);
  }
  return plan;
}

ElementType ArgumentBinder::element_type_of(const ArgumentDescription& entry,
                                            const DeclaredArgument& declared) {
  ElementType type{declared.scalar, declared.width, declared.text()};
  if (declared.is_image())
    return {image_for(entry, declared).format().type.storage, 1, "an image of " + entry.format};
  if (!declared.scalar && declared.type_name != "void" && !kernel_->is_reference) {
    type.struct_bytes = [this, name = declared.type_name] {
      if (!struct_bytes_.contains(name))
        struct_bytes_[name] = size_of_type(name, *kernel_, context_);
      return struct_bytes_.at(name);
    };
  }
  if (entry.type.empty()) return type;
  const std::optional<ScalarType> named = scalar_type_named(entry.type);
  if (!named)
    entry.location.refuse(
        fmt::format("its type must be one such as float or uint, not {}", quote(entry.type)));
  if (type.scalar && named != type.scalar) {
    // Bytes can hold anything, and anything can be given as bytes.
    if (!is_bytes(declared) &&
        (named != ScalarType::uint8 || declared.space == AddressSpace::value))
      entry.location.refuse(
          fmt::format("the kernel takes {}, not {}", type.declaration, entry.type));
    type = {named, 1, fmt::format("{} as {}", type.declaration, entry.type)};
  }
  type.scalar = named;
  return type;
}

ImageShape ArgumentBinder::image_for(const ArgumentDescription& entry,
                                     const DeclaredArgument& declared) {
  const auto* kind = std::ranges::find(image_kinds, declared.type_name, &ImageKind::name);
  if (kind == image_kinds.end())
    entry.location.refuse(fmt::format("clproof cannot give a kernel {}", declared.text()));
  if (entry.image.size() != kind->dimensions) {
    entry.location.refuse(
        fmt::format("the kernel takes {}, so give it a format, and an image of {}", declared.text(),
                    count_of(kind->dimensions, "size")));
  }
  const std::vector<ImageFormat> formats = all_image_formats();
  const ImageFormat& format = *std::ranges::find(formats, entry.format, &ImageFormat::name);
  ImageShape shape{kind->value, format.order.value, format.type.value};
  double pixels = 1;
  for (std::size_t axis = 0; axis < kind->dimensions; ++axis)
    pixels *= static_cast<double>(shape.region.at(axis) = evaluator_.count(entry.image[axis]));
  if (pixels > 0x1p48) throw entry.location.invalid("that is over 2^48 pixels");
  return shape;
}

Argument ArgumentBinder::value_for(const ArgumentDescription& entry,
                                   const DeclaredArgument& declared) {
  if (declared.is_sampler()) {
    if (!entry.sampler)
      entry.location.refuse("the kernel takes a sampler, such as { addressing = \"clamp\" }");
    return {.kind = Argument::Kind::sampler, .sampler = *entry.sampler};
  }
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

BoundBuffer ArgumentBinder::make_buffer(const ArgumentDescription& entry,
                                        const DeclaredArgument& declared, Use use,
                                        std::size_t size) {
  ElementType type = element_type_of(entry, declared);
  BoundBuffer bound{.buffer = {.name = declared.name, .use = use},
                    .is_undeclared_scratch = use == Use::scratch && !entry.scratch,
                    .holds_structs = !declared.scalar && !declared.is_image()};
  PlanBuffer& buffer = bound.buffer;
  // Whatever has a length of its own comes first, because a repeated value needs one.
  const auto load = [&](const std::optional<ValueSource>& source, bool repeated,
                        const auto& values_of, Array& values) {
    if (!source || source->repeated != repeated) return;
    values = values_of(*source, type, size);
    if (size != 0 && values.size() != size) {
      source->location.refuse(
          fmt::format("it has {}, but the argument has {}{}", count_of(values.size(), "value"),
                      size, type.width > 1 ? "; a size counts numbers, not vectors" : ""));
    }
    size = values.size();
    type.scalar = type.scalar.value_or(values.type());
  };
  for (const bool repeated : {false, true}) {
    load(entry.initial, repeated, initial_values, buffer.initial);
    load(entry.expect, repeated, expected_values, bound.reference);
  }
  const std::uint64_t stream = std::stoull(digest(declared.name).substr(0, 16), nullptr, 16);
  if (entry.random)
    buffer.initial = random_array(*entry.random, type, size, context_.seed() ^ stream);
  buffer.type = numbers_as({}, type, entry.location).type();
  buffer.count = size;
  if (bound.holds_structs && entry.type.empty() && buffer.type == ScalarType::uint8 &&
      entry.bounds && !entry.bounds->is_exact()) {
    entry.location.refuse(
        "its records are compared as bytes, so a tolerance needs a type, such as type = \"float\"");
  }
  if (size % type.width != 0) {
    entry.location.refuse(fmt::format(
        "the kernel takes {}, but {} is not a multiple of {}; a size counts numbers, not vectors",
        type.declaration, size, type.width));
  }
  buffer.layout = layout_for(entry, type, size);
  buffer.unordered = entry.unordered;
  if (buffer.unordered != 0 && (buffer.size() != size || size % buffer.unordered != 0))
    entry.location.refuse("to be unordered, it must be whole records with no padding");
  if (buffer.unordered != 0 && entry.expect)
    bound.reference = sorted_records(bound.reference, buffer.unordered);
  if (declared.is_image()) buffer.image = image_for(entry, declared);
  // A struct that is taken as floats may hold integers too, whose errors would look tiny.
  bound.holds_plain_numbers = entry.type.empty() || is_bytes(declared);
  return bound;
}

Layout ArgumentBinder::layout_for(const ArgumentDescription& entry, const ElementType& type,
                                  std::size_t count) {
  if (!entry.row || !entry.pitch)
    return type.width == 3 ? Layout{.length = 3, .stride = 4, .slack = 1} : Layout();
  if (type.width == 3) entry.location.refuse("3-component vectors cannot have a pitch too");
  const std::size_t row = evaluator_.count(*entry.row);
  const std::size_t pitch = evaluator_.count(*entry.pitch);
  if (pitch < row || count % row != 0 || pitch > SIZE_MAX / 8 / (count / row)) {
    throw entry.location.invalid(fmt::format(
        "its {} cannot be rows of {} with a pitch of {}; give the values without their padding",
        count_of(count, "value"), row, pitch));
  }
  return {.length = row, .stride = pitch, .slack = pitch - row};
}

void ArgumentBinder::add_expectation(BoundBuffer& bound, const ArgumentDescription& entry) const {
  PlanBuffer& buffer = bound.buffer;
  if (buffer.use == Use::input) buffer.expected = {buffer.initial};
  if (buffer.use != Use::result) return;
  if (reference_ == nullptr) {
    buffer.use = Use::scratch;
    bound.is_unjudged_result = true;
    return;
  }
  bound.computed = !entry.expect;
  if (bound.computed) bound.reference = reference_->values_of(buffer.name);
  const ScalarType given = bound.reference.type();
  if (bound.reference.size() != buffer.count ||
      (given != buffer.type && !(is_float(given) && is_float(buffer.type)))) {
    throw entry.location.invalid(fmt::format("it is {} of {}, but its reference is {} of {}",
                                             buffer.count, name_of(buffer.type),
                                             bound.reference.size(), name_of(given)));
  }
  bound.has_default_bounds =
      bound.computed && is_float(buffer.type) && bound.holds_plain_numbers && !entry.bounds;
  if (bound.has_default_bounds) {
    bound.bounds = default_bounds(buffer.type);
    buffer.expected = allowed_by(bound.reference, bound.bounds, buffer.type,
                                 reference_->allowances_of(buffer.name));
  } else {
    const bool is_rounded = bound.computed && buffer.image;
    bound.bounds =
        entry.bounds.value_or(is_rounded ? bounds_between_builds(buffer) : ErrorBounds());
    buffer.expected = allowed_by(bound.reference, bound.bounds, buffer.type);
  }
}

void ArgumentBinder::forget_default_bounds() {
  std::erase_if(cache_, [](const auto& each) {
    return each.second.buffer && each.second.buffer->has_default_bounds;
  });
}

std::shared_ptr<const BoundBuffer> ArgumentBinder::buffer_for(const ArgumentDescription& entry,
                                                              const DeclaredArgument& declared,
                                                              Use use) {
  if (!entry.lanes.empty() && !entry.initial) {
    entry.location.refuse(
        fmt::format("the kernel takes {}, not a number or an expression; give it a list of "
                    "numbers, or an array",
                    declared.text()));
  }
  if (entry.sampler || (!entry.image.empty() && !declared.is_image()))
    entry.location.refuse(fmt::format("the kernel takes {}, which is a buffer", declared.text()));
  std::size_t size = entry.size ? evaluator_.count(*entry.size) : 0;
  // All else that a parameter can change.
  Extent extent;
  for (const Formula& each : entry.image) extent.push_back(evaluator_.count(each));
  if (entry.row && entry.pitch)
    extent = {evaluator_.count(*entry.row), evaluator_.count(*entry.pitch)};
  if (declared.is_image()) {
    const ImageShape image = image_for(entry, declared);
    size = image.pixels() * image.format().elements();
  }
  const ElementType type = element_type_of(entry, declared);
  const ScalarType scalar = type.scalar.value_or(ScalarType::uint8);
  const std::uint64_t limit = context_.device().info().max_buffer_bytes - 2 * max_guard_bytes;
  const auto require_room = [&](std::size_t bytes) {
    if (bytes > limit)
      throw entry.location.invalid(
          fmt::format("it needs {} bytes, but a buffer on this device can have {}", bytes, limit));
  };
  require_room(size * size_of(scalar));
  // A vector's width changes only which sizes are legal, unless it brings padding.
  const std::string shape = fmt::format("{} {} {} {} {}", name_of(scalar), declared.width == 3,
                                        size, static_cast<int>(use), fmt::join(extent, " "));
  CachedBuffer& cached = cache_[declared.name];
  if (cached.buffer && cached.shape == shape && cached.buffer->buffer.count % type.width == 0)
    return cached.buffer;

  BoundBuffer bound = make_buffer(entry, declared, use, size);
  const std::size_t bytes = bound.buffer.bytes();
  require_room(bytes);
  bound.buffer.starts_as_nan = true;
  bound.buffer.min_guard_bytes =
      std::clamp(std::bit_floor(bytes), min_guard_bytes, max_guard_bytes);
  add_expectation(bound, entry);
  cached = {shape, std::make_shared<const BoundBuffer>(std::move(bound))};
  return cached.buffer;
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
    const std::string& name = call.entry_for(declared.name);
    const ArgumentDescription& entry = description_.arguments.at(name);
    if (is_buffer(declared)) {
      arguments.push_back(memory_for(name, declared, plan));
    } else if (declared.space == AddressSpace::local) {
      local_bytes += arguments.emplace_back(local_memory_for(entry, declared)).number;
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

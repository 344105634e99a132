#include "kernels/worker/binding.hpp"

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
  return declared.space == AddressSpace::global || declared.space == AddressSpace::constant;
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
    if (!is_buffer(declared) || (!entry.lanes.empty() && !entry.initial)) continue;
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
  if (type.scalar && named != type.scalar)
    entry.location.refuse(fmt::format("the kernel takes {}, not {}", type.declaration, entry.type));
  type.scalar = named;
  return type;
}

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

BoundBuffer ArgumentBinder::make_buffer(const ArgumentDescription& entry,
                                        const DeclaredArgument& declared, Use use,
                                        std::size_t size) {
  ElementType type = element_type_of(entry, declared);
  BoundBuffer bound{.buffer = {.name = declared.name, .use = use},
                    .is_undeclared_scratch = use == Use::scratch && !entry.scratch,
                    .holds_structs = !declared.scalar};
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
  if (!declared.scalar && entry.type.empty() && buffer.type == ScalarType::uint8 && entry.bounds &&
      !entry.bounds->is_exact()) {
    entry.location.refuse(
        "its records are compared as bytes, so a tolerance needs a type, such as type = \"float\"");
  }
  if (size % type.width != 0) {
    entry.location.refuse(fmt::format(
        "the kernel takes {}, but {} is not a multiple of {}; a size counts numbers, not vectors",
        type.declaration, size, type.width));
  }
  if (type.width == 3) buffer.layout = {.length = 3, .stride = 4, .slack = 1};
  return bound;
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
  // A struct that is taken as floats may hold integers too, whose errors would look tiny.
  bound.has_default_bounds =
      bound.computed && is_float(buffer.type) && entry.type.empty() && !entry.bounds;
  if (bound.has_default_bounds) {
    bound.bounds = default_bounds(buffer.type);
    buffer.expected = allowed_by(bound.reference, bound.bounds, buffer.type,
                                 reference_->allowances_of(buffer.name));
  } else {
    bound.bounds = entry.bounds.value_or(ErrorBounds());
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
  const std::size_t size = entry.size ? evaluator_.count(*entry.size) : 0;
  const ScalarType scalar = element_type_of(entry, declared).scalar.value_or(ScalarType::uint8);
  const std::uint64_t limit = context_.device().info().max_buffer_bytes - 2 * max_guard_bytes;
  const auto require_room = [&](std::size_t bytes) {
    if (bytes > limit)
      throw entry.location.invalid(
          fmt::format("it needs {} bytes, but a buffer on this device can have {}", bytes, limit));
  };
  require_room(size * size_of(scalar));
  // A vector's width changes only which sizes are legal, unless it brings padding.
  const std::string shape =
      fmt::format("{} {} {} {}", name_of(scalar), declared.width == 3, size, static_cast<int>(use));
  CachedBuffer& cached = cache_[declared.name];
  if (cached.buffer && cached.shape == shape && cached.buffer->buffer.count % declared.width == 0)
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

void ArgumentBinder::bind(BuiltKernel& built, const KernelCall& call) {
  context_.announce(Phase::host);
  const CompiledKernel& kernel = built.kernel;
  kernel_ = &kernel;
  const Signature& signature = kernel.signature;
  evaluator_.set(kernel.macros);
  const DeviceInfo& device = context_.device().info();
  Launch launch{kernel.name, evaluator_.range(call, device)};
  // NVIDIA's driver gives 256 as every kernel's limit, yet launches more, so the launch decides.
  WorkGroupInfo limits = kernel.program->kernel(kernel.name).work_group_info();
  limits.max_size = std::max(limits.max_size, device.max_work_group_size);
  if (call.local.empty() && limits.required_size[0] != 0) {
    launch.range.local.assign(limits.required_size.begin(),
                              limits.required_size.begin() + std::ssize(call.global));
  }
  if (const std::string problem = group_size_problem(launch.range, device, &limits);
      !problem.empty()) {
    throw(call.local.empty() ? call.global : call.local)[0].location.invalid(problem);
  }
  const std::vector<Use> uses = uses_of(description_, signature);
  built.plan = kernel.source;
  built.buffers.clear();
  std::uint64_t local_bytes = limits.local_memory_bytes;
  for (std::size_t index = 0; index < signature.size(); ++index) {
    const DeclaredArgument& declared = signature[index];
    const ArgumentDescription& entry = description_.arguments.at(declared.name);
    if (is_buffer(declared)) {
      built.buffers.push_back(buffer_for(entry, declared, uses[index]));
      launch.arguments.push_back(built.plan.add(built.buffers.back()->buffer));
    } else if (declared.space == AddressSpace::local) {
      local_bytes += launch.arguments.emplace_back(local_memory_for(entry, declared)).number;
    } else {
      launch.arguments.push_back(value_for(entry, declared));
    }
  }
  if (local_bytes > device.local_memory_bytes) {
    throw call.location.invalid(
        fmt::format("it needs {} bytes of local memory, but the device has {}", local_bytes,
                    device.local_memory_bytes));
  }
  built.plan.launches.push_back(std::move(launch));
}

}  // namespace clproof::kernels

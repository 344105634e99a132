// The binder's buffers and images: their types, their values and what they must end as.

#include "core/runtime/program_file.hpp"
#include "kernels/worker/binding.hpp"
#include "kernels/worker/bounds.hpp"
#include "kernels/worker/reference.hpp"

namespace clproof::kernels {
namespace {

using Use = PlanBuffer::Use;

// A guard is long enough for a stray work-group or row.
constexpr std::size_t min_guard_bytes = 16 << 10;
constexpr std::size_t max_guard_bytes = 256 << 10;

bool is_bytes(const DeclaredArgument& declared) {
  return declared.space != AddressSpace::value && declared.scalar && size_of(*declared.scalar) == 1;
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
  if (!entry.padding.empty() && (buffer.type != ScalarType::uint8 || buffer.unordered != 0))
    entry.location.refuse("padding is only for bytes that are in order; give it type = \"uchar\"");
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
    buffer.expected =
        with_padding(allowed_by(bound.reference, bound.bounds, buffer.type), entry.padding);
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

}  // namespace clproof::kernels

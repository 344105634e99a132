#include "kernels/worker/values.hpp"

#include <clproof/fill.hpp>
#include "core/formats/npy.hpp"

#include <cmath>
#include <numeric>

namespace clproof::kernels {
namespace {

ScalarType scalar_of(const ElementType& type, const KeyLocation& location) {
  if (type.scalar) return *type.scalar;
  location.refuse(
      fmt::format("the kernel takes {}, which is not of numbers; give a .npy file, or say how to "
                  "take its memory, such as type = \"float\"",
                  type.declaration));
}

std::uint64_t checked_bits(long double value, const ElementType& type,
                           const KeyLocation& location) {
  const ScalarType scalar = scalar_of(type, location);
  const bool fits =
      is_float(scalar)
          ? !std::isfinite(value) || std::isfinite(value_of(nearest_bits(value, scalar), scalar))
          : value >= lowest_of(scalar) && value <= highest_of(scalar) && value == std::floor(value);
  if (fits) return nearest_bits(value, scalar);
  const bool whole = value == std::floor(value) && std::abs(value) <= UINT64_MAX;
  location.refuse(fmt::format("the kernel takes {}, which cannot hold the {}", type.declaration,
                              whole ? fmt::format("integer {:.0f}", value)
                                    : fmt::format("float {}", static_cast<double>(value))));
}

// What messages call a source's file.
std::string file_name_of(const ValueSource& source) {
  return source.is_temporary ? "the array" : quote(source.file.filename().string());
}

[[noreturn]] void refuse_file_type(const ValueSource& source, const ElementType& type,
                                   ScalarType held) {
  source.location.refuse(fmt::format("the kernel takes {}, but {} holds {} ({}); convert it to {}",
                                     type.declaration, file_name_of(source), name_of(held),
                                     numpy_name_of(held),
                                     numpy_name_of(scalar_of(type, source.location))));
}

void require_same_layout(const ValueSource& source, const ElementType& type, const NpyArray& file) {
  const std::optional<std::size_t> struct_bytes = type.struct_bytes();
  const std::size_t record_bytes =
      file.bytes.size() /
      std::reduce(file.shape.begin(), file.shape.end(), std::uint64_t{1}, std::multiplies());
  if (!struct_bytes || *struct_bytes == record_bytes) return;
  source.location.refuse(fmt::format(
      "the kernel takes {}, whose struct has {}, but {} holds records of {}; give the dtype the "
      "struct's padding, as numpy.dtype(fields, align=True) does for scalars",
      type.declaration, count_of(*struct_bytes, "byte"), file_name_of(source),
      count_of(record_bytes, "byte")));
}

Array file_values(const ValueSource& source, const ElementType& type) {
  NpyArray file;
  try {
    file =
        source.is_temporary ? read_npy(source.file, file_name_of(source)) : read_npy(source.file);
  } catch (const InputError& error) {
    source.location.refuse(error.what());
  }
  if (file.bytes.empty()) source.location.refuse(file_name_of(source) + " holds no values");
  if (type.width == 3 && file.shape.size() > 1 && file.shape.back() == 4) {
    source.location.refuse(
        fmt::format("the kernel takes {}, but {} has rows of 4 values; leave out the padding",
                    type.declaration, file_name_of(source)));
  }
  if (!file.type && type.struct_bytes) require_same_layout(source, type, file);
  // C has no half, so programs keep its bits in a ushort.
  if (type.scalar == ScalarType::half && file.type == ScalarType::uint16)
    file.type = ScalarType::half;
  // Records, such as PyOpenCL's vectors, are taken as whatever the kernel says they are.
  const ScalarType scalar = file.type.value_or(type.scalar.value_or(ScalarType::uint8));
  if (!file.type && (type.width == 3 || file.bytes.size() % size_of(scalar) != 0)) {
    source.location.refuse(
        fmt::format("the kernel takes {}, but {} holds records; give plain numbers",
                    type.declaration, file_name_of(source)));
  }
  return {std::move(file.bytes), scalar};
}

Array converted(const Array& values, const ElementType& type, const KeyLocation& location) {
  if (values.type() == type.scalar) return values;
  return make_array(scalar_of(type, location), values.size(), [&](std::size_t index) {
    return checked_bits(value_at(values, index), type, location);
  });
}

Array listed_values(const ValueSource& source, const ElementType& type, std::size_t count) {
  Array list = numbers_as(source.list, type, source.location);
  if (!source.repeated) return list;
  return make_array(list.type(), count, [bits = list.bits(0)](std::size_t) { return bits; });
}

}  // namespace

Array numbers_as(std::span<const GivenNumber> numbers, const ElementType& type,
                 const KeyLocation& location) {
  return make_array(scalar_of(type, location), numbers.size(), [&](std::size_t index) {
    return checked_bits(numbers[index].value, type, location);
  });
}

Array initial_values(const ValueSource& source, const ElementType& type, std::size_t count) {
  if (source.file.empty()) return listed_values(source, type, count);
  Array values = file_values(source, type);
  const ScalarType held = values.type();
  if (!type.scalar || held == type.scalar) return values;
  if (is_float(held) || is_float(*type.scalar) || size_of(held) != size_of(*type.scalar))
    refuse_file_type(source, type, held);
  return converted(values, type, source.location);
}

Array expected_values(const ValueSource& source, const ElementType& type, std::size_t count) {
  const bool floats = type.scalar && is_float(*type.scalar);
  const ElementType wanted =
      floats ? ElementType{ScalarType::float64, type.width, type.declaration} : type;
  if (source.file.empty()) return listed_values(source, wanted, count);
  Array values = file_values(source, type);
  if (!type.scalar || (floats && is_float(values.type()))) return values;
  if (is_float(values.type())) refuse_file_type(source, type, values.type());
  return converted(values, wanted, source.location);
}

Array random_array(const RandomValues& random, const ElementType& type, std::size_t count,
                   std::uint64_t seed) {
  const ScalarType scalar = scalar_of(type, random.location);
  const long double low = random.low.value_or(0).value;
  const long double high = random.high.value_or(is_float(scalar) ? 1 : 100).value;
  for (const long double end : {low, high}) checked_bits(end, type, random.location);
  if (!std::isfinite(high - low) || low > high)
    random.location.refuse("low and high must be finite, and low must not be above high");
  const long double choices = high - low + 1;
  return make_array(scalar, count, [&](std::size_t index) {
    const long double fraction = random_bits(seed, index) * 0x1p-64L;
    return nearest_bits(is_float(scalar) ? low + fraction * (high - low)
                                         : std::min(low + std::floor(fraction * choices), high),
                        scalar);
  });
}

}  // namespace clproof::kernels

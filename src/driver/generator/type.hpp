#pragma once

#include "core/base/integers.hpp"
#include "driver/numbers.hpp"

#include <cstddef>
#include <stdexcept>
#include <vector>

namespace clproof::driver::generator {

/// A kernel has no single right answer, or runs for too long. Reducing makes many such kernels;
/// from the generator, it is a bug.
class Undefined : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

/// A floating-point result is not one that every device must give exactly.
class Inexact : public Undefined {
 public:
  Inexact() : Undefined("a floating-point result is not exact") {}
};

/// The limit on the size of a type whose values are copied.
inline constexpr std::size_t max_value_bytes = 256;

/// A type of OpenCL C. The default is void.
struct Type {
  enum class Kind { none, number, array, structure, union_of, pointer };

  static Type number(ScalarType scalar, std::size_t lanes = 1) {
    return {.kind = Kind::number, .scalar = scalar, .count = lanes};
  }
  static Type array(const Type& element, std::size_t count) {
    return {.kind = Kind::array, .count = count, .parts = {element}};
  }
  static Type pointer(const Type& target, Space space, std::size_t count, bool read_only = false) {
    return {.kind = Kind::pointer,
            .count = count,
            .space = space,
            .read_only = read_only,
            .parts = {target}};
  }

  bool operator==(const Type&) const = default;

  bool is_number() const { return kind == Kind::number; }
  bool is_float() const { return is_number() && clproof::is_float(scalar); }
  bool is_integer() const { return is_number() && !is_float(); }
  bool holds_pointer() const {
    return kind == Kind::pointer || std::ranges::any_of(parts, &Type::holds_pointer);
  }
  bool is_vector() const { return is_number() && count > 1; }
  bool is_record() const { return kind == Kind::structure || kind == Kind::union_of; }
  bool is_indexed() const { return kind == Kind::array || kind == Kind::pointer; }
  /// Whether C's operators would turn it into an int.
  bool is_promoted() const { return is_integer() && count == 1 && size_of(scalar) < 4; }

  std::size_t size() const {
    switch (kind) {
      case Kind::none:
        return 0;
      case Kind::number:
        return size_of(scalar) * std::bit_ceil(count);
      case Kind::array:
        return count * parts[0].size();
      case Kind::structure:
        return round_up(offset_of(parts.size() - 1) + parts.back().size(), alignment());
      case Kind::union_of:
        return parts[0]
            .size();  // Its members are of one size, so no write leaves bytes unspecified.
      case Kind::pointer:
        break;
    }
    return sizeof(std::uint64_t);
  }

  std::size_t alignment() const {
    if (kind == Kind::number || kind == Kind::pointer) return size();
    std::size_t largest = 1;
    for (const Type& part : parts) largest = std::max(largest, part.alignment());
    return largest;
  }

  std::size_t offset_of(std::size_t member) const {
    std::size_t offset = 0;
    for (std::size_t at = 0; kind == Kind::structure && at < member; ++at)
      offset = round_up(offset + parts[at].size(), parts[at + 1].alignment());
    return offset;
  }

  Kind kind = Kind::none;
  ScalarType scalar = ScalarType::uint32;
  /// A vector's lanes, an array's elements, or the elements that a pointer may reach.
  std::size_t count = 1;
  Space space = Space::in_private;
  bool read_only = false;
  /// Whether a struct has that attribute. Nothing sees its bytes, so its layout here need not
  /// change.
  bool is_packed = false;
  /// A struct's or union's name.
  std::string name;
  /// The members, the element, or the pointer's target.
  std::vector<Type> parts;
};

inline Type int_type() { return Type::number(ScalarType::int32); }
inline Type uint_type() { return Type::number(ScalarType::uint32); }

}  // namespace clproof::driver::generator

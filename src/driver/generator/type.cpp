#include "driver/generator/type.hpp"

#include "core/base/integers.hpp"

#include <algorithm>
#include <bit>

namespace clproof::driver::generator {

std::size_t Type::size() const {
  switch (kind) {
    case Kind::none:
      return 0;
    case Kind::integer:
      return size_of(scalar) * std::bit_ceil(count);
    case Kind::array:
      return count * parts[0].size();
    case Kind::structure:
      return round_up(offset_of(parts.size() - 1) + parts.back().size(), alignment());
    case Kind::union_of:
      return parts[0].size();  // Its members are of one size, so no write leaves bytes unspecified.
    case Kind::pointer:
      break;
  }
  return sizeof(std::uint64_t);
}

std::size_t Type::alignment() const {
  if (kind == Kind::integer || kind == Kind::pointer) return size();
  std::size_t largest = 1;
  for (const Type& part : parts) largest = std::max(largest, part.alignment());
  return largest;
}

std::size_t Type::offset_of(std::size_t member) const {
  std::size_t offset = 0;
  for (std::size_t at = 0; kind == Kind::structure && at < member; ++at)
    offset = round_up(offset + parts[at].size(), parts[at + 1].alignment());
  return offset;
}

}  // namespace clproof::driver::generator

#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <optional>
#include <string_view>
#include <type_traits>

namespace clproof {

enum class ScalarType {
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  half,
  float32,
  float64
};

struct ScalarInfo {
  /// The name in OpenCL C.
  std::string_view name;
  std::size_t bytes;
};

inline constexpr auto scalar_infos = std::to_array<ScalarInfo>({{"char", 1},
                                                                {"short", 2},
                                                                {"int", 4},
                                                                {"long", 8},
                                                                {"uchar", 1},
                                                                {"ushort", 2},
                                                                {"uint", 4},
                                                                {"ulong", 8},
                                                                {"half", 2},
                                                                {"float", 4},
                                                                {"double", 8}});

inline constexpr auto all_scalar_types = [] {
  std::array<ScalarType, scalar_infos.size()> all{};
  for (std::size_t index = 0; index < all.size(); ++index)
    all.at(index) = static_cast<ScalarType>(index);
  return all;
}();

constexpr std::size_t size_of(ScalarType type) {
  return scalar_infos.at(static_cast<std::size_t>(type)).bytes;
}
constexpr std::string_view name_of(ScalarType type) {
  return scalar_infos.at(static_cast<std::size_t>(type)).name;
}
constexpr bool is_float(ScalarType type) { return type >= ScalarType::half; }
constexpr bool is_signed_integer(ScalarType type) { return type <= ScalarType::int64; }

inline std::optional<ScalarType> scalar_type_named(std::string_view name) {
  for (const ScalarType type : all_scalar_types) {
    if (name_of(type) == name) return type;
  }
  return std::nullopt;
}

template <class T>
constexpr ScalarType scalar_type() {
  static_assert(std::is_arithmetic_v<T>);
  if (std::is_floating_point_v<T>)
    return sizeof(T) == 4 ? ScalarType::float32 : ScalarType::float64;
  return static_cast<ScalarType>(std::countr_zero(sizeof(T)) + (std::is_signed_v<T> ? 0 : 4));
}

}  // namespace clproof

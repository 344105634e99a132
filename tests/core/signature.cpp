#include "core/runtime/signature.hpp"

#include <gtest/gtest.h>

namespace clproof {
namespace {

using Role = HostType::Role;
using enum ScalarType;

struct Pair {
  int first;
  float second;
};

template <class T>
bool fits(Role role, AddressSpace space, std::optional<ScalarType> scalar, std::size_t width,
          bool is_zero) {
  HostType given = HostType::of<T>(role);
  given.is_zero = is_zero;
  return mismatch({.name = "x", .space = space, .scalar = scalar, .width = width}, given).empty();
}

template <class T>
bool takes_value(std::optional<ScalarType> scalar, std::size_t width = 1, bool is_zero = false) {
  return fits<T>(Role::value, AddressSpace::value, scalar, width, is_zero);
}

template <class T>
bool takes_buffer(std::optional<ScalarType> scalar, std::size_t width = 1) {
  return fits<T>(Role::buffer, AddressSpace::global, scalar, width, false);
}

TEST(Mismatch, AValueNeedsTheSameSizeAndKind) {
  EXPECT_TRUE(takes_value<int>(uint32));
  EXPECT_TRUE(takes_value<cl_half>(half));
  EXPECT_TRUE(takes_value<cl_float4>(float32, 3));
  EXPECT_TRUE(takes_value<int>(float32, 1, /*is_zero=*/true));
  EXPECT_TRUE(takes_value<Pair>(float64));
  EXPECT_TRUE(takes_value<int>(std::nullopt));
  EXPECT_FALSE(takes_value<int>(int64));
  EXPECT_FALSE(takes_value<int>(float32));
  EXPECT_FALSE(takes_value<float>(int32));
  EXPECT_FALSE(takes_value<int>(half, 2));
  EXPECT_FALSE(takes_value<double>(float32, 2));
  EXPECT_FALSE(takes_value<int>(float64, 1, /*is_zero=*/true));
}

TEST(Mismatch, ABufferMayBeReinterpretedInTheUsualWays) {
  EXPECT_TRUE(takes_buffer<cl_float4>(float32));
  EXPECT_TRUE(takes_buffer<char>(float64));
  EXPECT_TRUE(takes_buffer<double>(int8));
  EXPECT_TRUE(takes_buffer<double>(uint16));
  EXPECT_TRUE(takes_buffer<float>(int32));
  EXPECT_TRUE(takes_buffer<cl_long>(int32, 2));
  EXPECT_TRUE(takes_buffer<cl_uint>(float32));
  EXPECT_TRUE(takes_buffer<short>(half));
  EXPECT_TRUE(takes_buffer<Pair>(float64));
  EXPECT_FALSE(takes_buffer<double>(float32));
  EXPECT_FALSE(takes_buffer<double>(int32, 2));
  EXPECT_FALSE(takes_buffer<cl_long>(int32));
  EXPECT_FALSE(takes_buffer<int>(float32));
  EXPECT_FALSE(takes_buffer<cl_ulong>(float32));
}

TEST(Mismatch, OnlyAZeroOrAStructMayStandForABuffer) {
  EXPECT_TRUE(fits<cl_long>(Role::value, AddressSpace::global, int32, 1, true));
  EXPECT_TRUE(fits<Pair>(Role::value, AddressSpace::constant, int32, 1, false));
  EXPECT_FALSE(fits<cl_long>(Role::value, AddressSpace::global, int32, 1, false));
  EXPECT_FALSE(fits<cl_long>(Role::value, AddressSpace::local, int32, 1, true));
  EXPECT_FALSE(fits<int>(Role::buffer, AddressSpace::value, int32, 1, false));
}

}  // namespace
}  // namespace clproof

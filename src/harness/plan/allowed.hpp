#pragma once

#include "harness/plan/plan.hpp"

#include <array>
#include <cstdint>
#include <span>

namespace clproof {

/// The bit patterns that one value of an output may have. The executor and the printed C program
/// both judge by these, so they cannot disagree.
class AllowedBits {
 public:
  /// A range of unsigned integers that includes both ends.
  struct Interval {
    std::uint64_t low = 0;
    std::uint64_t high = 0;

    bool operator==(const Interval&) const = default;
  };

  AllowedBits(const Expected& expected, std::size_t index);

  bool contains(std::uint64_t bits) const;
  /// The first is the right value alone.
  std::span<const Interval> intervals() const { return std::span(intervals_).first(count_); }

 private:
  void add(std::uint64_t low, std::uint64_t high) { intervals_.at(count_++) = {low, high}; }
  void add_value(std::uint64_t bits);
  void add_range(std::uint64_t low, std::uint64_t high);

  ScalarType type_;
  std::uint64_t sign_;
  std::array<Interval, 7> intervals_;
  std::size_t count_ = 0;
};

/// An error divided by what is allowed on its side of the right value. Over 1 means wrong.
double error_ratio(const Expected& expected, std::size_t index, std::uint64_t actual);

/// Poison: for each value, one that is not allowed, if there is any. With `nans`, that is a
/// signalling NaN where it can be, which arithmetic turns into another NaN.
Array poison_for(const Expected& expected, bool nans = false);

}  // namespace clproof

#pragma once

#include "plan/plan.hpp"

#include <cstdint>
#include <vector>

// A sum that cancels is only as exact as its terms are, but a value that is merely small is as
// exact as any other. Running the reference again on moved inputs tells them apart: only the first
// moves by much more than its own size would suggest.

namespace clproof {

/// How far inputs are moved, at most, as a share of their size.
struct InputMoves {
  /// For inputs of which `type` is the least precise.
  static InputMoves of(ScalarType type);

  /// A few ULPs, which shows the rounding errors of a long sum.
  double small = 0;
  /// Enough to show how steeply an output depends on the inputs.
  double large = 0;
};

/// Each finite float moves toward zero, so that it stays in a range such as 0 to 1.
Array moved_values(const Array& values, double share, std::uint64_t seed);

/// The error that rounding can explain in each element of one output.
class RoundingEstimate {
 public:
  /// `type` is the output's own, which may be less precise than its reference.
  RoundingEstimate(Array reference, ScalarType type, InputMoves moves);

  void add(const Array& after_small_move, const Array& after_large_move);
  std::vector<double> allowances() const;

 private:
  Array reference_;
  ScalarType type_;
  InputMoves moves_;
  /// For each element, the most that it has changed.
  std::vector<double> small_changes_;
  std::vector<double> large_changes_;
};

}  // namespace clproof

#pragma once

#include "harness/plan/array.hpp"

// A sum that cancels is only as exact as its terms are, but a value that is merely small is as
// exact as any other. Running the reference again on perturbed inputs tells them apart: only the
// first changes by much more than its own size would suggest.

namespace clproof::kernels {

/// How far a kernel's inputs are moved, at most, as a share of their size.
struct Perturbation {
  /// The inputs must be all floats, or all integers.
  static Perturbation of(const std::vector<Array>& inputs);

  /// Moves the values by a few ULPs or units, which shows the rounding errors of a long sum. With
  /// one seed, a `direction` of 1 and one of -1 move floats by opposite amounts.
  Array perturb_slightly(const Array& values, std::uint64_t seed, int direction) const;
  /// Moves them far enough to show how steeply an output depends on them. They move toward zero, so
  /// that they stay in a range such as 0 to 1.
  Array perturb_further(const Array& values, std::uint64_t seed) const;

  double small = 0;
  double large = 0;
  bool are_integers = false;
};

/// The error that rounding can explain in each element of one output.
class RoundingEstimate {
 public:
  /// `type` is the output's own, which may be less precise than its reference.
  RoundingEstimate(Array reference, ScalarType type, Perturbation perturbation);

  /// Takes the outputs after small perturbations in opposite directions.
  void add_small(const Array& one_way, const Array& other_way);
  void add_large(const Array& perturbed);
  /// A kernel with no inputs to perturb uses this instead. Where its output changes sign, terms
  /// have cancelled, and the neighbours show how large they were.
  void add_zero_crossings() { uses_crossings_ = true; }

  std::vector<double> allowances() const;

 private:
  void cap_allowances(std::vector<double>& allowances) const;

  Array reference_;
  ScalarType type_;
  Perturbation perturbation_;
  /// The most that each element has changed.
  std::vector<double> small_changes_;
  std::vector<double> large_changes_;
  /// The most that opposite perturbations have failed to cancel, which is the reference's own
  /// rounding.
  std::vector<double> own_errors_;
  bool uses_crossings_ = false;
};

/// The greatest finite magnitude, or 0.
double max_magnitude(const Array& values);

}  // namespace clproof::kernels

#pragma once

#include "kernels/sanitizer/sanitizer.hpp"

namespace clproof::kernels {

/// Where two runs of a plan differ by more than the default tolerances. Padding and scratch memory
/// are left out.
class Differences {
 public:
  Differences(const TestPlan& plan, const sanitizer::Outline& outline, const Contents& own,
              const Contents& other);

  bool is_empty() const { return series_.empty(); }
  /// The first buffer that differs.
  std::size_t buffer() const { return series_.begin()->first.first; }
  /// Such as "y[3] is 0, not 1; 2 of 8 values wrong".
  const std::string& text() const { return text_; }

  /// The largest error in a buffer. It is 0 if there is none, and infinite if the buffer's own type
  /// has no number for it.
  double largest_in(std::size_t buffer, ScalarType type) const;

  /// Whether hardly any are large beside the buffer's other values.
  bool are_slight() const;
  /// Whether they are not many more, and not much larger, than those that `noise` has.
  bool are_within(const Differences& noise) const;

 private:
  /// The errors in the numbers of one type in one buffer. Each list has its largest first.
  struct Series {
    std::size_t count = 0;
    std::size_t gross = 0;
    std::vector<double> absolute;
    std::vector<double> relative;
  };

  void compare(const PlanBuffer& buffer, std::size_t index,
               const sanitizer::Outline::Parameter& element, const Array& own, const Array& other);

  std::map<std::pair<std::size_t, ScalarType>, Series> series_;
  std::string text_;
};

/// The first parameter that is given a buffer.
const sanitizer::Outline::Parameter& parameter_for(std::size_t buffer, const TestPlan& plan,
                                                   const sanitizer::Outline& outline);

}  // namespace clproof::kernels

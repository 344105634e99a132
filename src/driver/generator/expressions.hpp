#pragma once

#include "driver/generator/places.hpp"

#include <functional>
#include <optional>

namespace clproof::driver::generator {

/// Makes expressions that are defined for all values, and have no side effects. A `uniform` one has
/// the same value throughout a work-group.
class Expressions {
 public:
  /// `call` makes a call of a pure function, if it can.
  Expressions(Draft& draft, std::function<std::optional<Node>(const Type&)> call);
  Expressions(const Expressions&) = delete;
  Expressions& operator=(const Expressions&) = delete;

  Node value(const Type& type, int depth, bool uniform = false);
  Node value(const Type& type, bool uniform = false) {
    return value(type, draft_.mix.depth, uniform);
  }
  /// An int that is 0 or 1.
  Node condition(int depth, bool uniform);
  /// A uint that is less than `count`.
  Node below(std::size_t count, bool uniform);
  /// The next value of some state: each integer in it changes by another, or by any value.
  Node successor(const Node& state) { return successor(state, state); }
  /// Converts any integer to any other, taking random lanes.
  Node adapt(Node value, const Type& type);
  /// A swizzle with no lane twice.
  Node distinct_lanes(const Node& vector);

  Places places;

 private:
  Node successor(const Node& state, const Node& part);
  Node leaf(const Type& type, bool uniform);
  Node aggregate(const Type& type, int depth, bool uniform);
  Node vector(const Type& type, int depth, bool uniform);
  Node choice(const Type& type, int depth, bool uniform);
  Node operator_on(const Type& type, int depth, bool uniform);
  Node built_in(const Type& type, int depth, bool uniform);
  Node comparison(const Type& type, int depth, bool uniform);
  Type promoted_type();

  Draft& draft_;
  std::function<std::optional<Node>(const Type&)> call_;
  /// Number of enclosing subscripts.
  int nesting_ = 0;
};

}  // namespace clproof::driver::generator

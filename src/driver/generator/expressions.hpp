#pragma once

#include "driver/generator/draft.hpp"

#include <functional>
#include <optional>

namespace clproof::driver::generator {

/// Memory that an expression may name. For a pointer, all this describes its target.
struct Place {
  Node node;
  Space space = Space::in_private;
  bool is_writable = false;
  /// Whether it has one value throughout a work-group. Only such values may be written to it.
  bool is_uniform = false;
  bool is_addressable = false;
};

using TypeTest = std::function<bool(const Type&)>;
using PlaceTest = std::function<bool(const Place&)>;

/// Makes expressions that have no side effects, and are defined for all integers. `make_exact` sees
/// to floats. A `uniform` expression has the same value throughout a work-group.
class Expressions {
 public:
  /// `call` makes a call of a pure function, if it can.
  Expressions(Draft& draft, std::function<std::optional<Node>(const Type&)> call)
      : draft_(draft), call_(std::move(call)) {}

  Node value(const Type& type, int depth, bool uniform = false);
  Node value(const Type& type, bool uniform = false) {
    return value(type, draft_.mix.depth, uniform);
  }
  /// An int that is 0 or 1.
  Node condition(int depth, bool uniform);
  /// A uint that is less than `count`.
  Node below(std::size_t count, bool uniform);
  /// The next value of some state: each number in it changes by another, or by any value.
  Node successor(const Node& state) { return successor(state, state); }
  /// Converts any scalar or vector to any other, taking random lanes.
  Node adapt(Node value, const Type& type);
  /// A swizzle with no lane twice.
  Node distinct_lanes(const Node& vector);

  /// A part of a variable that passes `usable`, if any has one of a `wanted` type.
  std::optional<Place> find_place(const PlaceTest& usable, const TypeTest& wanted,
                                  bool uniform = false);
  Place part_of(Place place, const TypeTest& wanted, bool uniform = false);
  /// A pointer to some part of the first `among` variables, which has that type if one is given.
  std::optional<Node> pointer(const std::optional<Type>& type = {}, std::size_t among = SIZE_MAX);

  /// The variables in scope, in the order of their declarations.
  std::vector<Place> variables;
  /// The work-item's own floats in global memory, where they are in scope.
  Nodes float_inputs;

 private:
  Node successor(const Node& state, const Node& part);
  Node leaf(const Type& type, bool uniform);
  Node aggregate(const Type& type, int depth, bool uniform);
  Node vector(const Type& type, int depth, bool uniform);
  Node choice(const Type& type, int depth, bool uniform);
  Node operator_on(const Type& type, int depth, bool uniform);
  Node built_in(const Type& type, int depth, bool uniform);
  Nodes float_operands(std::size_t count, const Type& type, int depth, bool uniform);
  Node float_operator(const Type& type, int depth, bool uniform);
  Node float_built_in(const Type& type, int depth, bool uniform);
  Node comparison(const Type& type, int depth, bool uniform);
  Type promoted_type();

  Draft& draft_;
  std::function<std::optional<Node>(const Type&)> call_;
  /// Number of enclosing subscripts.
  int nesting_ = 0;
};

/// The place that a declared pointer points to.
Place place_behind(const Node& pointer);

/// The members or elements that make up a place. A union's first member fills it.
Nodes parts_of(const Node& place);

/// A uint that depends on every number in a place.
Node checksum_of(const Node& place);

}  // namespace clproof::driver::generator

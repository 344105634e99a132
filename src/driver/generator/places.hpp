#pragma once

#include "driver/generator/draft.hpp"

#include <functional>
#include <optional>
#include <vector>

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

/// The variables in scope, and random paths into them.
class Places {
 public:
  /// `index` makes a uint below a count, which is uniform if that is asked.
  Places(Draft& draft, std::function<Node(std::size_t count, bool uniform)> index)
      : draft_(draft), index_(std::move(index)) {}

  /// A part of a variable that passes `usable`, if any has one of a `wanted` type.
  std::optional<Place> find(const PlaceTest& usable, const TypeTest& wanted, bool uniform = false);
  Place part_of(Place place, const TypeTest& wanted, bool uniform = false);

  /// A pointer to some part of the first `among` variables, which has that type if one is given.
  std::optional<Node> pointer(const std::optional<Type>& type = {}, std::size_t among = SIZE_MAX);

  /// The variables, in the order of their declarations.
  std::vector<Place> variables;

 private:
  Draft& draft_;
  std::function<Node(std::size_t, bool)> index_;
};

/// The place that a declared pointer points to.
Place place_behind(const Node& pointer);

/// The members or elements that make up a place. A union's first member fills it.
Nodes parts_of(const Node& place);

/// A uint that depends on every integer in a place.
Node checksum_of(const Node& place);

}  // namespace clproof::driver::generator

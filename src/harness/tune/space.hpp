#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace clproof {

struct Parameter {
  bool is_numeric() const;

  std::string name;
  /// Each is the text that its macro gets.
  std::vector<std::string> values;
};

/// A value for each parameter.
using Macros = std::map<std::string, std::string>;

/// The combinations of some parameters' values that meet a constraint. Each is a number whose
/// digits choose the values, with the last parameter's changing fastest.
class Space {
 public:
  using Point = std::uint32_t;
  /// It gets the index of each parameter's value.
  using Constraint = std::function<bool(std::span<const std::size_t>)>;

  Space() = default;
  /// Throws InputError if there are too many combinations. It keeps at most `max_points`.
  explicit Space(std::vector<Parameter> parameters, const Constraint& allows = {},
                 std::size_t max_points = SIZE_MAX);

  const std::vector<Parameter>& parameters() const { return parameters_; }
  /// The combinations, in rising order.
  const std::vector<Point>& points() const { return points_; }

  /// The index of each parameter's value.
  std::vector<std::size_t> digits_of(Point point) const;
  Macros macros_of(Point point) const;
  /// Nothing if they are not one of the points.
  std::optional<Point> point_of(const Macros& macros) const;
  /// The points that differ from it in one parameter alone, in rising order.
  std::vector<Point> neighbours_of(Point point, std::size_t parameter) const;

 private:
  std::vector<Parameter> parameters_;
  std::vector<Point> points_;
};

/// Such as "TILE=16,WIDTH=4", in the parameters' order.
std::string text_of(const Macros& macros, const std::vector<Parameter>& order);

}  // namespace clproof

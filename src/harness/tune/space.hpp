#pragma once

#include "kernels/calculator.hpp"
#include "kernels/kernel_file.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace clproof {

/// The combinations of a file's parameters that meet its constraints. Each is a number whose digits
/// choose the values, with the last parameter's changing fastest.
class Space {
 public:
  using Point = std::uint32_t;

  /// Parameters that are in `fixed` keep that value. It finds at most `most` points, and throws
  /// InputError if there is none. The file must outlive it.
  Space(const KernelFile& file, const Macros& fixed, std::size_t most = SIZE_MAX);

  const std::vector<Parameter>& parameters() const { return parameters_; }
  /// In rising order. The first is the default.
  const std::vector<Point>& points() const { return points_; }

  /// The index of each parameter's value.
  std::vector<std::size_t> digits_of(Point point) const;
  Macros macros_of(Point point) const;
  /// Nothing if they are not one of the points.
  std::optional<Point> point_of(const Macros& macros) const;
  /// Those that differ from it in one parameter.
  std::vector<Point> neighbours_of(Point point) const;
  /// Throws InvalidCandidate if the device cannot launch it.
  Range range_of(Point point, const DeviceInfo& device);

 private:
  void find_points(std::size_t most);

  const KernelFile& file_;
  Calculator calculator_;
  std::vector<Parameter> parameters_;
  std::vector<Point> points_;
};

/// The first combination that meets the constraints.
Macros default_macros(const KernelFile& file, const Macros& fixed = {});

/// Such as "TILE=16,WIDTH=4", in the file's order.
std::string text_of(const Macros& macros, const std::vector<Parameter>& order);

}  // namespace clproof

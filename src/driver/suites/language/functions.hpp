#pragma once

#include <string_view>
#include <vector>

namespace clproof::driver::language {

/// Statements that call a function in each of its forms. As in a shell, `a{b,c}` in the text stands
/// for both `ab` and `ac`, but a comma with a space after it is only text. For each of the types:
///
///   $T, $N  are the type, and a vector's number of lanes
///   $x, $y  are variables of that type, or for an image type its int and float coordinates
///   $n      is a uint
///   $r, $w  are images of that type, for reading and for writing
///   $g, $l  are pointers to global and local memory, to be cast
struct Calls {
  std::string_view text;
  /// Their names with spaces between them, which may have braces too. Those that a device lacks
  /// are left out.
  std::string_view types = "uint";
  /// Optional: a macro that must be defined for it.
  std::string_view feature;
  /// Optional: the first version of OpenCL C to have it, if that is later than its set's.
  std::string_view since;
};

/// An extension's functions, or those of images.
struct FunctionSet {
  bool is_extension() const { return name.starts_with("cl_"); }

  std::string_view name;
  /// The first version of OpenCL C that it can be used in.
  std::string_view since;
  std::vector<Calls> calls;
};

const std::vector<FunctionSet>& function_sets();

}  // namespace clproof::driver::language

#pragma once

#include <cmath>
#include <numbers>

// Functions of a float, to about the precision of a double, where the C library has none or a slow
// one.
namespace clproof::driver::builtins::estimate {

double sin(double x);
double cos(double x);
inline double tan(double x) { return sin(x) / cos(x); }
double sinpi(double x);
double cospi(double x);
inline double tanpi(double x) { return sinpi(x) / cospi(x); }
inline double acospi(double x) { return std::acos(x) / std::numbers::pi; }
inline double asinpi(double x) { return std::asin(x) / std::numbers::pi; }
inline double atanpi(double x) { return std::atan(x) / std::numbers::pi; }
double lgamma(double x);
inline double recip(double x) { return 1 / x; }
inline double rsqrt(double x) { return 1 / std::sqrt(x); }

}  // namespace clproof::driver::builtins::estimate

#pragma once

// Functions of a float, to about the precision of a double, where the C library has none or a slow
// one.
namespace clproof::driver::builtins::estimate {

double sin(double x);
double cos(double x);
double tan(double x);
double sinpi(double x);
double cospi(double x);
double tanpi(double x);
double acospi(double x);
double asinpi(double x);
double atanpi(double x);
double lgamma(double x);
double recip(double x);
double rsqrt(double x);

}  // namespace clproof::driver::builtins::estimate

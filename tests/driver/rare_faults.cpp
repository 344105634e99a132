#include "driver/builtins/call.hpp"
#include "harness/plan/allowed.hpp"
#include "sanitized.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cfloat>
#include <climits>
#include <cmath>

// The faults are simulated on the host, on the inputs and expected results that a driver would get.

namespace clproof::driver::builtins {
namespace {

/// One work-item's operands, each with all its lanes, and the right result for one lane.
struct Item {
  std::vector<Real> x;
  std::vector<Real> y;
  std::vector<Real> z;
  Real right = 0;
};
using In = const Item&;
using Fault = Real (*)(In);

const Call& call_named(std::string_view name) {
  static const Cases cases = [] {
    Cases all;
    for (const auto add : {add_math_cases, add_convert_cases, add_integer_cases, add_operator_cases,
                           add_geometric_cases})
      add(all);
    return all;
  }();
  const auto found = std::find_if(cases.calls.begin(), cases.calls.end(),
                                  [&](const Call& call) { return call.info.name == name; });
  return cases.calls.at(found - cases.calls.begin());
}

bool is_caught(std::string_view name, Fault fault, const Rules& rules = {}) {
  const Call& call = call_named(name);
  Random random(default_check_seed, call.info.batch);
  const Sample sample = call.make_samples(rules, random).at(call.sample);
  const Expected& expected = sample.outputs[0].expected;
  const ScalarType type = expected.values.type();
  for (std::size_t index = 0; index < expected.values.size(); ++index) {
    const auto operand = [&](std::size_t which) {
      std::vector<Real> lanes(which < call.inputs.size() ? call.inputs[which].width : 0);
      const std::size_t first = index / call.outputs[0].width * lanes.size();
      for (std::size_t lane = 0; lane < lanes.size(); ++lane)
        lanes[lane] = value_of(sample.inputs[which].bits(first + lane), call.inputs[which].type);
      return lanes;
    };
    const Real right = value_of(expected.values.bits(index), type);
    const Real result = fault({operand(0), operand(1), operand(2), right});
    if (!AllowedBits(expected, index).contains(bits_of(result, type))) return true;
  }
  return false;
}

// Each is wrong only for inputs that uniform random bits almost never give.
TEST(BuiltinInputs, FindRareFaults) {
  // clang-format off
  const std::vector<std::pair<std::string_view, Fault>> faults{
      // A small lane beside a huge one.
      {"math/atan/float/4", [](In in) { return in.x[3] > 1e30 && std::abs(in.x[0]) < 1e-9 ? 2 * in.right : in.right; }},
      // Just under overflow.
      {"math/exp/float/1", [](In in) { return in.right > 3.4027e38 ? infinity : in.right; }},
      // A zero of the function.
      {"math/lgamma/double/1", [](In in) { return in.x[0] == 2 ? 1e-17 : in.right; }},
      // Too few digits of pi.
      {"math/cos/double/1", [](In in) { return in.x[0] > 1e200 && std::abs(in.right) < 1e-18 ? 1.01 * in.right : in.right; }},
      // Two special values at once.
      {"math/hypot/float/1", [](In in) { return std::isnan(in.x[0]) && std::isinf(in.y[0]) ? not_a_number : in.right; }},
      // Rounding twice, by way of a double.
      {"math/fma/float/1", [](In in) -> Real { return static_cast<double>(in.x[0] * in.y[0]) + static_cast<double>(in.z[0]); }},
      {"convert/convert_float/long", [](In in) -> Real { return static_cast<double>(in.x[0]); }},
      // Ties go away from zero.
      {"convert/convert_int_rte/double", [](In in) { return std::round(in.x[0]); }},
      // One past the limit.
      {"convert/convert_int_sat/float", [](In in) { return in.x[0] == 0x1p31 ? INT_MIN : in.right; }},
      {"integer/add_sat/long/1", [](In in) { return in.x[0] + in.y[0] == 0x1p63 ? -0x1p63 : in.right; }},
      // A constant divisor.
      {"operator/divide/int/1/y=-8", [](In in) { return in.x[0] == INT_MIN ? -in.right : in.right; }},
      // The squares overflow, though the length does not.
      {"geometric/length/float/2", [](In in) { return in.right * in.right > FLT_MAX ? infinity : in.right; }},
  };
  // clang-format on
  for (const auto& [name, fault] : std::span(faults).last(sanitized ? 3 : faults.size()))
    EXPECT_TRUE(is_caught(name, fault)) << name;
}

TEST(BuiltinInputs, AllowFlushingOnlyInTheTypeThatTheDeviceFlushes) {
  const Rules flushing{.single = {.flush_subnormals = true}};
  const Fault flush_floats = [](In in) { return in.right < FLT_MIN ? 0 : in.right; };
  const Fault flush_doubles = [](In in) { return in.right < DBL_MIN ? 0 : in.right; };
  EXPECT_FALSE(is_caught("math/exp2/float/1", flush_floats, flushing));
  EXPECT_TRUE(is_caught("math/exp2/double/1", flush_doubles, flushing));
}

}  // namespace
}  // namespace clproof::driver::builtins

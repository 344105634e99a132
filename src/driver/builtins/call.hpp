#pragma once

#include "driver/builtins/allowed_set.hpp"
#include "driver/random.hpp"
#include "driver/rules.hpp"
#include "harness/check/suite.hpp"

#include <functional>
#include <memory>

namespace clproof::driver::builtins {

inline constexpr std::array<std::size_t, 5> vector_widths{2, 3, 4, 8, 16};
inline constexpr std::array<std::size_t, 1> scalar_width{1};
/// The largest work-group, and so the length of a local array with a place for each.
inline constexpr std::size_t call_group_size = 32;

/// A pointer to vectors of `width`. Each work-item has `count` of them.
struct Parameter {
  std::size_t values() const { return width * count; }
  /// A vector of three takes the room of four.
  Layout layout() const {
    if (width == 3) return {.length = 3, .stride = 4, .slack = 1};
    return {.length = width, .stride = width};
  }

  std::string name;
  ScalarType type = ScalarType::uint8;
  std::size_t width = 1;
  std::size_t count = 1;
  /// Whether it is in constant memory, not global.
  bool constant = false;
};

/// The contents of a call's parameters, in their order.
struct Sample {
  std::vector<Array> inputs;
  std::vector<Output> outputs;
};

/// A case in which each work-item, by itself, makes some outputs from some inputs.
struct Call {
  CaseInfo info;
  std::vector<Parameter> outputs;
  std::vector<Parameter> inputs;
  /// Statements for the work-item `i`, a line each.
  std::string code;
  /// A declaration at kernel scope, and its size.
  std::string local_array;
  std::size_t local_bytes = 0;
  std::string options;
  /// Whether each lane's result depends on that lane alone.
  bool lanewise = false;
  /// Whether it needs a kernel to itself, so that a driver can vectorise it across work-items.
  bool alone = false;
  /// Makes inputs and their expected results once, for all the calls of its batch. With the run's
  /// seed, the batch's name decides the random inputs.
  std::function<std::vector<Sample>(const Rules&, Random&)> make_samples;
  /// The index of its own sample among those.
  std::size_t sample = 0;
  /// If not empty, the last sample has results that are only recommended, as this says.
  std::string_view recommendation;
};

/// The bits that one work-item has of each input.
using ItemInputs = std::span<const std::span<const Bits>>;
/// The bits of one of a work-item's results.
using BitwiseReference = std::function<Bits(ItemInputs inputs, std::size_t index)>;

/// Gives a call with one output random bits as its inputs, and exact results from `reference`.
/// A call whose inputs are signed integers gets some items with one sign in almost every lane.
Call with_bitwise_reference(Call call, BitwiseReference reference);

/// A case with kernels of its own, whose names have `$k` in them.
struct KernelCase {
  CaseInfo info;
  std::string source;
  /// It gets the program as a plan with no launches, and what `$k` became.
  std::function<PlanResult(TestContext&, const TestPlan& program, const std::string& name)> run;
};

struct Cases {
  std::vector<Call> calls;
  std::vector<KernelCase> kernels;
};

// The tables, each of which is a file in tables/.
void add_math_cases(Cases& cases);
void add_convert_cases(Cases& cases);
void add_integer_cases(Cases& cases);
void add_common_cases(Cases& cases);
void add_geometric_cases(Cases& cases);
void add_relational_cases(Cases& cases);
void add_vector_cases(Cases& cases);
void add_operator_cases(Cases& cases);
void add_atomic_cases(Cases& cases);
void add_collective_cases(Cases& cases);

/// It adds to each call what its types require, and the pool that it can be built in.
std::unique_ptr<Suite> make_suite(Cases cases);

/// Those kernels, with the pragmas and the options that the cases require.
TestPlan program_of(const std::vector<const CaseInfo*>& cases, const std::string& kernels,
                    const std::string& options, const Device& device);
/// Builds one program for some calls.
RunCase build_calls(const std::vector<const Call*>& calls, TestContext& context);

/// A hash that is the same on every machine.
std::uint32_t hash_of(std::string_view text);

/// True for about one in `period` names.
inline bool is_sampled(std::string_view name, std::size_t period) {
  return hash_of(name) % period == 0;
}

}  // namespace clproof::driver::builtins

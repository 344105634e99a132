#pragma once

#include <clproof/kernel.hpp>
#include "core/runtime/image_formats.hpp"
#include "harness/plan/api_call.hpp"
#include "harness/plan/array.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace clproof {

/// What each value of an output may be. Wherever a NaN is allowed, any NaN is.
struct Expected {
  Array values;
  /// Optional: the ends of a range that is also allowed.
  Array low;
  Array high;
  /// Optional: a second right answer, such as a flushed one, or else the value again. As a second
  /// answer, a zero may have either sign.
  Array alternatives;
};

/// Where a buffer's values lie, in elements: in runs of `length` that start `stride` apart. The
/// elements before and between the runs must not change, except the `slack` just after each run.
struct Layout {
  std::size_t offset = 0;
  std::size_t length = 1;
  std::size_t stride = 1;
  std::size_t slack = 0;
};

/// An input has `initial` values, and an output has `expected` ones. With both it is updated in
/// place, and with neither it is scratch memory.
struct PlanBuffer {
  /// Only a user's kernel needs the last two, whose buffers are read back too: an `input` expects
  /// its initial values, and `scratch` has its guards judged but not its values.
  enum class Use { result, input, scratch };

  static PlanBuffer input(std::string name, const Array& values, Layout layout = {}) {
    return {.name = std::move(name),
            .type = values.type(),
            .count = values.size(),
            .layout = layout,
            .initial = values};
  }
  static PlanBuffer output(std::string name, const Expected& expected, Layout layout = {}) {
    return {.name = std::move(name),
            .type = expected.values.type(),
            .count = expected.values.size(),
            .layout = layout,
            .expected = expected};
  }
  static PlanBuffer scratch(std::string name, ScalarType type, std::size_t count) {
    return {.name = std::move(name), .type = type, .count = count};
  }

  /// Whether it is read back and judged.
  bool is_output() const { return !expected.values.empty() || use == Use::scratch; }
  /// Number of elements, including the gaps.
  std::size_t size() const { return layout.offset + count / layout.length * layout.stride; }
  std::size_t bytes() const { return size() * size_of(type); }

  /// A C identifier.
  std::string name;
  ScalarType type = ScalarType::uint8;
  /// Number of values, without the gaps.
  std::size_t count = 0;
  Layout layout;
  Array initial;
  Expected expected;
  /// How many of the plan's launches an output needs, if not all.
  std::optional<std::size_t> launches_needed;
  Use use = Use::result;
  /// The byte in its guards and gaps, and the bytes of each guard, if not the usual ones.
  std::optional<std::uint8_t> filler;
  std::size_t min_guard_bytes = 0;
  /// Whether an output of floats starts as NaNs, which spoil a result that is added to them.
  bool starts_as_nan = false;
  /// Whether its `initial` values are only what happened to be in new memory.
  bool starts_undefined = false;
  /// If not 0, an output is records of this many values, in any order. Those expected are sorted.
  std::size_t unordered = 0;
  /// An image has no guards, and no gaps between its rows.
  std::optional<ImageShape> image;
};

struct Argument {
  enum class Kind { value, buffer, null, local_memory, item_count, sampler };

  template <class T>
  static Argument of(T value) {
    return {.kind = Kind::value, .value = std::vector{value}};
  }
  static Argument null() { return {.kind = Kind::null}; }
  static Argument local_memory(std::size_t bytes) {
    return {.kind = Kind::local_memory, .number = bytes};
  }
  /// A uint: the plan's `items`, times `factor`.
  static Argument item_count(std::size_t factor = 1) {
    return {.kind = Kind::item_count, .number = factor};
  }

  Kind kind = Kind::value;
  Array value;
  /// The buffer's index, the bytes of local memory, or the factor.
  std::size_t number = 0;
  /// A sub-buffer's origin and size. The size is 0 for the whole buffer.
  std::size_t part_origin = 0;
  std::size_t part_bytes = 0;
  SamplerModes sampler;
};

struct Launch {
  std::string kernel;
  Range range;
  std::vector<Argument> arguments;
};

/// A test as data. The executor runs it, the reducer shrinks it, and the printer writes it in C.
/// With no launches or calls, it tests only the build.
struct TestPlan {
  Argument add(PlanBuffer buffer) {
    buffers.push_back(std::move(buffer));
    return {.kind = Argument::Kind::buffer, .number = buffers.size() - 1};
  }
  std::size_t buffer_bytes() const {
    std::size_t total = 0;
    for (const PlanBuffer& buffer : buffers) total += buffer.bytes();
    return total;
  }

  std::string source;
  std::string options;
  /// Whether to run the program as rebuilt from its own binary.
  bool through_binary = false;
  std::vector<PlanBuffer> buffers;
  std::vector<Launch> launches;
  /// If not 0, the plan is this many independent items, any of which can be run without the rest.
  /// Each has an equal part of every buffer, and one index in the last dimension of every launch.
  /// Work-groups of one work-item must give the same results.
  std::size_t items = 0;
  /// Whether outputs lie between guard cells, which catch writes outside them.
  bool guarded = true;
  /// Added to the description of a wrong result.
  std::string note;
  /// What the launches must write to standard output, if that is judged.
  std::optional<std::string> printed;
  /// Calls replace the launches. The buffers are then the host's own memory, and the source is
  /// optional.
  std::vector<ApiCall> calls;
};

}  // namespace clproof

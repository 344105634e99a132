#pragma once

#include "driver/rules.hpp"
#include "harness/check/test_context.hpp"

#include <fmt/core.h>

#include <cstddef>
#include <map>
#include <tuple>
#include <vector>

namespace clproof::driver::half {

using clproof::half::narrow;
using clproof::half::widen;

/// The code around the built-in. docs/driver/checking.md says what each is meant to catch.
enum class KernelShape {
  plain,
  shifted,
  adjacent,
  invariant,
  invariant_shifted,
  arithmetic,
  round_trip,
  tiny,
  exhaustive,
};

struct Case {
  bool store = false;
  bool aligned = false;
  std::size_t width = 1;
  Rounding rounding = Rounding::standard;
  Space space = Space::in_global;
  /// What a store converts from.
  ScalarType source = ScalarType::float32;
  KernelShape shape = KernelShape::plain;

  std::string function() const {
    return fmt::format("v{}{}_half{}{}", store ? "store" : "load", aligned ? "a" : "",
                       width_suffix(width), rounding_suffix(rounding));
  }

  std::string name() const {
    constexpr std::array shapes{"",
                                "/shifted",
                                "/adjacent",
                                "/invariant",
                                "/invariant-shifted",
                                "/arithmetic",
                                "/round-trip",
                                "/tiny",
                                "/exhaustive"};
    const char* type = source == ScalarType::float64 ? "/double" : "/float";
    return fmt::format("half/{}/{}{}{}", function(), space_name(space), store ? type : "",
                       shapes.at(static_cast<std::size_t>(shape)));
  }

  /// Number of halves from one vector to the next.
  std::size_t pitch() const { return aligned && width == 3 ? 4 : width; }
  ScalarType input() const {
    return !store || shape == KernelShape::round_trip ? ScalarType::half : source;
  }
  ScalarType output() const { return store ? ScalarType::half : ScalarType::float32; }
  Rounding rounding_under(const Rules& rules) const {
    return rounding == Rounding::standard ? rules.rounding(ScalarType::float32) : rounding;
  }
  bool invariant() const {
    return shape == KernelShape::invariant || shape == KernelShape::invariant_shifted;
  }
};

std::vector<Case> all_cases();

/// The arguments of the arithmetic shapes. Both have bits that a half could not hold.
inline constexpr float factor = 1.3333334F;
inline constexpr float term = 0x1.0002p-20F;

/// What a case's function may give for each input.
Expected results_of(const Case& test, const Rules& rules, const Array& inputs);

/// A case's inputs and their right results. Both go on from the start again for two more vectors,
/// so that a vector can begin at any of the `size` places.
struct Stream {
  std::size_t size = 0;
  Array inputs;
  Expected results;
};

/// Makes each stream once, for one device and seed.
class Streams {
 public:
  Streams(const Device& device, std::uint64_t seed) : rules_(Rules::of(device)), seed_(seed) {}

  const Stream& of(const Case& test);

 private:
  Rules rules_;
  std::uint64_t seed_;
  std::map<std::pair<ScalarType, bool>, Array> inputs_;
  std::map<std::tuple<bool, ScalarType, Rounding, bool>, Stream> made_;
};

/// One kernel, `probe`, for cases of one batch.
struct Probe {
  Probe(std::span<const Case> cases, const DeviceInfo& device);

  std::string source;
  /// The value of the kernel's `which` for each case's name.
  std::map<std::string, unsigned> selectors;
  /// The work-group size of its launches. The built kernel may need a smaller one.
  std::size_t group_size = 1;
};

/// All of a case's plans, each one launch. Together they bring each input to each lane.
std::vector<TestPlan> plans_of(const Case& test, const Probe& probe, const Stream& stream,
                               const DeviceInfo& device);

/// A launch that does nothing.
TestPlan idle_plan(const Case& test, const Probe& probe);

/// Stores every float with a case's function.
PlanResult sweep(const Case& test, TestContext& context);

}  // namespace clproof::driver::half

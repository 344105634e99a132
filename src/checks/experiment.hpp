#pragma once

#include <clproof/context.hpp>
#include <clproof/kernel.hpp>
#include <clproof/program.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace clproof {

/// One launch and what it must give, as data: it can be run here, or printed as a C program.
struct Experiment {
  struct Argument {
    enum class Kind { value, buffer, local };
    Kind kind = Kind::value;
    /// The value, or the part of a buffer that is not zero.
    std::vector<std::byte> bytes;
    /// A buffer's or local memory's size, and where `bytes` go in it. A buffer of 0 is null.
    std::size_t size = 0;
    std::size_t offset = 0;
  };

  /// An unsigned element of a buffer that, once masked, must be from `low` to `high`.
  struct Requirement {
    std::size_t argument = 0;
    std::size_t element_bytes = 4;
    std::size_t index = 0;
    std::uint64_t low = 0;
    std::uint64_t high = 0;
    std::uint64_t mask = ~std::uint64_t{0};
  };

  template <class T>
  void add_value(const T& value) {
    const auto bytes = std::as_bytes(std::span(&value, 1));
    arguments.push_back({Argument::Kind::value, {bytes.begin(), bytes.end()}});
  }

  /// A buffer of `size` elements that has `known` from element `first`.
  template <class T>
  void add_buffer(std::size_t size, std::span<const T> known = {}, std::size_t first = 0) {
    const auto bytes = std::as_bytes(known);
    arguments.push_back({Argument::Kind::buffer,
                         {bytes.begin(), bytes.end()},
                         size * sizeof(T),
                         first * sizeof(T)});
  }

  std::string source;
  std::string kernel;
  /// Whether to run the program as rebuilt from its own binary.
  bool through_binary = false;
  Range range;
  std::vector<Argument> arguments;
  std::vector<Requirement> requirements;
};

/// Runs it from a built program, and describes the first requirement that is not met.
std::optional<std::string> run_experiment(const Experiment& experiment, const Program& program);

}  // namespace clproof

#pragma once

#include <clproof/context.hpp>
#include <clproof/program.hpp>
#include "core/runtime/features.hpp"
#include "soak/results.hpp"

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clproof::soak {

struct LoadContext {
  const DeviceInfo& device() const { return context.device().info(); }

  Context context;
  BuildOptions build;
  std::uint64_t seed = 0;
  /// How much the memory load covers, if it can allocate that much.
  std::uint64_t memory_bytes = 0;
  std::function<void()> heartbeat = [] {};
};

/// Work that keeps one part of a device busy, in passes that are each verified.
class Load {
 public:
  struct Pass {
    /// The work done, in the load's unit. It is 0 if the pass was too short to show a rate.
    double amount = 0;
    std::optional<Finding> finding;
  };

  virtual ~Load() = default;

  /// Runs a pass with new inputs.
  virtual Pass run() = 0;
  /// Runs the last pass again.
  virtual std::optional<Finding> repeat() = 0;
  /// Verifies again what the last pass left on the device, after other loads have run.
  virtual std::optional<Finding> recheck() { return std::nullopt; }
  virtual std::uint64_t covered_bytes() const { return 0; }
};

struct LoadInfo {
  std::string name;
  std::string unit;
  Requirements requirements;
  std::function<std::unique_ptr<Load>(const LoadContext&)> make;
};

/// The loads that match any pattern, or all with none, in the order of their turns. A pattern that
/// matches nothing throws InputError.
std::vector<LoadInfo> select_loads(const std::vector<std::string>& patterns);

std::unique_ptr<Load> make_memory_load(const LoadContext& context);

/// The largest power of two up to `limit` that the device allows in a work-group.
std::size_t group_size_up_to(std::size_t limit, const DeviceInfo& device);

/// Most of a card's memory, and a modest part of memory that the host also needs.
std::uint64_t default_memory_bytes(const DeviceInfo& device);

}  // namespace clproof::soak

#pragma once

#include <clproof/device.hpp>
#include "harness/observer.hpp"
#include "harness/workers/device_worker.hpp"
#include "soak/loads.hpp"
#include "soak/results.hpp"

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace clproof::soak {

struct SoakRequest {
  static constexpr double max_duration = 1e7;

  /// Seconds to run for, after the loads have been prepared.
  double duration = 0;
  std::vector<LoadInfo> loads = select_loads({});
  std::uint64_t seed = std::random_device()();
  /// How much the memory load covers. With neither, it is `default_memory_bytes`.
  std::optional<double> memory_fraction;
  std::optional<std::uint64_t> memory_bytes;
  /// Optional: the number of devices that each host must have.
  std::optional<std::size_t> expected_devices;
  /// Optional: a load fails if its rate is under the fraction `floor` of its model's median here.
  std::optional<ModelRates> baseline;
  double floor = 0.9;

  /// A program and its arguments, which must call `serve`. Only a soak of this host needs it.
  std::vector<std::string> worker_command;
  /// Compiler options for every program.
  std::string flags;
  bool use_cache = true;
  /// Seconds for which a worker may be silent.
  double timeout = 60;
  /// Optional. It gets the results so far, several times a second.
  std::function<void(const SoakResults&)> on_update;
};

/// The rates in the saved output of `soak --json`. Throws InputError for any other file.
ModelRates read_baseline(const std::filesystem::path& path);

/// The devices to soak, on any number of hosts.
struct Cluster {
  struct Member {
    DeviceWorker* worker = nullptr;
    DeviceInfo device;
    std::optional<int> rank;
  };

  std::vector<Member> members;
  /// The number of devices on each host, by its name.
  std::map<std::string, std::size_t> device_counts;
  /// As in SoakResults.
  std::vector<Fault> absences;
};

/// Runs the loads on all the devices at once, and verifies every pass. Each error is also a warning
/// to the observer when it is found. It never throws for what a device or its driver does.
SoakResults soak(const SoakRequest& request, const Cluster& cluster, const Observer& observer = {});

/// Soaks the chosen devices of this host. Only workers load the driver, because on a host with a
/// bad card even listing the devices can crash or hang.
SoakResults soak(const SoakRequest& request, const DeviceChoice& choice,
                 const Observer& observer = {});

}  // namespace clproof::soak

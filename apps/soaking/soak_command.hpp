#pragma once

#include "common/report.hpp"
#include "common/signals.hpp"
#include "soak/baseline.hpp"
#include "soak/device_soak.hpp"
#include "soak/outcome.hpp"

#include <filesystem>
#include <optional>
#include <stop_token>
#include <vector>

namespace clproof {

/// `soak`, for one host or a fleet. Its caller finds the devices, and gives each a worker.
class SoakCommand {
 public:
  /// All but --timeout and the device's flags.
  void declare(Arguments& arguments);
  /// Throws for bad flags, and for outputs that cannot be written.
  void prepare(const DeviceFlags& flags, double timeout);
  bool takes_stdout() const;

  void add_host(const std::string& host, std::size_t devices);
  /// The worker must outlive `run`.
  void add_device(DeviceWorker& worker, const DeviceInfo& device, std::optional<int> rank = {});
  void add_absence(Fault::Kind kind, const std::string& line) {
    outcome_.absences.push_back({kind, line});
  }

  /// Soaks every device at once.
  void run(const std::stop_token& stop);
  /// In the order of `add_device`.
  const std::vector<SoakRecord>& records() const { return outcome_.records; }
  /// Writes the files, and finishes the report.
  Exit conclude(Report& report);

 private:
  void write_prometheus();

  std::vector<std::string> patterns_;
  SoakSettings settings_;
  bool quiet_ = false;
  std::optional<std::uint64_t> seed_;
  std::optional<std::size_t> expected_devices_;
  std::optional<SoakBaseline> baseline_;
  std::optional<double> floor_;
  std::filesystem::path junit_path_;
  std::filesystem::path prometheus_path_;
  std::optional<GuardedFile> junit_;
  std::optional<GuardedFile> prometheus_;
  std::vector<DeviceWorker*> workers_;
  SoakOutcome outcome_;
};

/// Seconds for which a worker that soaks may be silent.
inline constexpr double default_soak_timeout = 60;

}  // namespace clproof

#pragma once

#include <clproof/device.hpp>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace clproof {

struct JunitCase {
  enum class Outcome { passed, failure, error, skipped };

  /// Its class is the part before the first slash.
  std::string name;
  double seconds = 0;
  Outcome outcome = Outcome::passed;
  std::string message;
  /// Further lines. Those of a case that passed become its output.
  std::vector<std::string> remarks;
};

struct JunitSuite {
  /// Tells its cases from those of other suites, such as "device-0-1". A file's only suite needs
  /// none.
  std::string key;
  std::optional<DeviceInfo> device;
  std::vector<JunitCase> cases;
};

/// Such as "device-0-1" and "rank-3".
std::string device_key(const DeviceInfo& device);
std::string rank_key(int rank);

std::string junit_xml(std::string_view command, std::span<const JunitSuite> suites);

}  // namespace clproof

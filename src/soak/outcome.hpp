#pragma once

#include "core/formats/junit_xml.hpp"
#include "soak/record.hpp"

#include <string>
#include <vector>

namespace clproof {

/// A whole soak, of one host or a fleet, as it stands.
struct SoakOutcome {
  /// Whether nothing has failed so far.
  bool is_sound() const;
  bool passed() const { return is_sound() && !running && !interrupted; }

  std::vector<SoakRecord> records;
  std::vector<HostCount> hosts;
  /// Each rank or host that gave no device to soak. The detail is a whole line, with its name.
  std::vector<Fault> absences;
  bool running = true;
  bool interrupted = false;
};

/// A suite for each device with a case for each load, and one for what concerns no device.
std::vector<JunitSuite> junit_suites(const SoakOutcome& outcome);

/// In Prometheus's text format.
std::string prometheus_text(const SoakOutcome& outcome);

}  // namespace clproof
